#!/bin/sh
# Track the demo in a Linux bundle's window, under Xvfb and with no Python on the PATH.
# check-bundle.sh [FOLDER [SCREENSHOT.png]]; it needs xvfb, xauth and xdotool, and ffmpeg for a screenshot.
set -eu
[ -n "${ECT_CHECK_DISPLAY:-}" ] || ECT_CHECK_DISPLAY=1 exec xvfb-run -a -s "-screen 0 1366x768x24" sh "$0" "$@"

bundle=$(cd "${1:-dist/ect-labeller}" && pwd)
screenshot=${2:-}
scratch=$(mktemp -d)
window=""
trap '[ -z "$window" ] || { kill "$window"; wait "$window"; } 2>/dev/null; rm -rf "$scratch"' EXIT
unset PYTHONPATH PYTHONHOME QT_QPA_PLATFORM
export XDG_CACHE_HOME="$scratch/cache" XDG_CONFIG_HOME="$scratch/config" XDG_STATE_HOME="$scratch/state"

ect() {
    PATH=/nonexistent "$bundle/ect" "$@"
}

photograph() {
    [ -z "$screenshot" ] || ffmpeg -v error -y -f x11grab -i "$DISPLAY" -frames:v 1 "$screenshot"
}

fail() {
    echo "Failed: $1" >&2
    photograph
    cat "$scratch"/state/ect-labeller/log/* >&2
    exit 1
}

# Run a command until it succeeds, for up to two minutes.
await() {
    limit=$(($(date +%s) + 120))
    until "$@" >/dev/null 2>&1; do
        kill -0 "$window" && [ "$(date +%s)" -lt "$limit" ] || fail "$*"
        sleep 2
    done
}

has_box() {
    ect convert "$scratch"/cache/ect-labeller/scenes-*/demo.mp4.ect "$scratch/boxes.csv" &&
        grep -q "^$1,.*,$2," "$scratch/boxes.csv"
}

ect doctor
PATH=/nonexistent "$bundle/ect-gui" --demo &
window=$!
await has_box 0 manual
xdotool mousemove 400 300 search --onlyvisible --name "ECT Labeller" windowfocus --sync key t
await has_box 200 tracked
photograph
kill "$window"
wait "$window" || fail "the window did not close cleanly"
window=""
! grep -q Traceback "$scratch"/state/ect-labeller/log/* || fail "the log holds an error"

# The parts that the window did not load: other trackers, the formats' pictures and the plots.
mkdir -p "$scratch/clips/demo"
cp "$scratch"/cache/ect-labeller/scenes-*/demo.mp4 "$scratch/clips/demo/video.mp4"
cp "$scratch/boxes.csv" "$scratch/clips/demo/truth.csv"
ect eval "$scratch/clips" --tracker ct elda kcf --step 20 --report "$scratch/report" >/dev/null
ect convert "$scratch/boxes.csv" "$scratch/yolo" --to yolo --every 100 --video "$scratch/clips/demo/video.mp4"
echo "The bundle tracked the demo."
