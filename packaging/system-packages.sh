#!/bin/sh
# Install what pip cannot: Qt's libraries for `run`, and also the tests' tools for `test`.
set -eu

qt="libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4
    libxcb-keysyms1 libxcb-shape0"
tools="ffmpeg xvfb xauth xdotool"

if ! command -v apt-get >/dev/null; then
    if [ "$1" = test ] && ! command -v ffmpeg >/dev/null; then
        if command -v brew >/dev/null; then
            brew install ffmpeg
        else
            echo "Install ffmpeg: the tests that need it will be skipped." >&2
        fi
    fi
    exit 0
fi

wanted=$qt
[ "$1" = test ] && wanted="$qt $tools"
# Debian's own Python makes no environments without this package.
if [ -n "${PYTHON:-}" ] && ! "$PYTHON" -c "import ensurepip" 2>/dev/null; then
    wanted="$wanted python3.$("$PYTHON" -c 'import sys; print(sys.version_info.minor)')-venv"
fi

missing=""
for name in $wanted; do
    # Newer releases have renamed some libraries with this ending.
    dpkg-query -W -f '${Status}\n' "$name" "${name}t64" 2>/dev/null | grep -q "ok installed" ||
        missing="$missing $name"
done
[ -n "$missing" ] || exit 0

install="apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends$missing"
if [ "$(id -u)" = 0 ]; then
    sh -c "$install"
elif sudo -n true 2>/dev/null; then
    sudo sh -c "$install"
else
    echo "Some system packages are missing. Run this, and then make again:" >&2
    echo "    sudo apt-get update && sudo apt-get install --no-install-recommends$missing" >&2
    exit 1
fi
