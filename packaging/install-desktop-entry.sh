#!/bin/sh
# Put ECT Labeller in this user's Linux applications menu: install-desktop-entry.sh [PATH-OF-ect-gui]
set -eu
here=$(cd "$(dirname "$0")" && pwd)
program=$(realpath -s "${1:-$here/ect-gui}")
[ -x "$program" ] || { echo "There is no program $program; name the ect-gui to start." >&2; exit 1; }
icon=$here/ect-labeller.svg
[ -f "$icon" ] || icon=$here/../resources/icons/ect-labeller.svg

data=${XDG_DATA_HOME:-$HOME/.local/share}
install -D -m 644 "$icon" "$data/icons/hicolor/scalable/apps/ect-labeller.svg"
mkdir -p "$data/applications"
# Escaped once for the quoted argument, and once more for the entry's value.
quoted=$(printf %s "$program" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/ect-labeller.desktop"
    printf 'Exec="%s" %%f\n' "$quoted"
} >"$data/applications/ect-labeller.desktop"
