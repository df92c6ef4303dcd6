"""The table of menus and keys. Each inner list is a group of entries. Keys follow CVAT's."""

from functools import partial

from ect_gui.actions import Needs, Row
from ect_gui.commands import editing, files, moving, running
from ect_gui.playback import SPEEDS
from ect_gui.requests import Reach
from ect_gui.views import about, attributes_dialog, keys_dialog, picture_dialog, tracker_dialog

NOTHING, TRACK = Needs.NOTHING, Needs.TRACK
_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_RESIZES = {"Left": "Narrower", "Right": "Wider", "Up": "Shorter", "Down": "Taller"}

# fmt: off
TABLE = [
    [
        Row("File", "open", "Open Video or Project…", files.choose_and_open, ["Ctrl+O"], NOTHING,
            icon="open"),
        Row("File", "open-folder", "Open Image Folder…", files.choose_folder, ["Ctrl+Shift+O"], NOTHING),
        Row("File", "demo", "Open the Demo", files.open_scene, needs=NOTHING),
    ],
    [
        Row("File", "close", "Close", lambda w: w.document.close(), ["Ctrl+W"]),
        Row("File", "quit", "Quit", lambda w: w.close(), ["Ctrl+Q"], NOTHING),
    ],
    [
        Row("Edit", "undo", "Undo", editing.undo, ["Ctrl+Z"], icon="undo"),
        Row("Edit", "redo", "Redo", editing.redo, ["Ctrl+Shift+Z", "Ctrl+Y"], icon="redo"),
    ],
    [
        Row("Edit", "copy", "Copy Box", editing.copy, ["Ctrl+C"], TRACK),
        Row("Edit", "paste", "Paste as New Object", editing.paste, ["Ctrl+V"]),
        Row("Edit", "paste-box", "Paste into Selected Object", editing.paste_box, ["Ctrl+Shift+V"], TRACK),
    ],
    [
        Row("Edit", "delete", "Delete Box or Range", editing.delete, ["Del", "Backspace"], TRACK),
        Row("Edit", "delete-rest", "Delete Rest of Track", editing.delete_rest, ["Shift+Del"], TRACK),
        Row("Edit", "delete-object", "Delete Object", editing.delete_object, ["Ctrl+Del"], TRACK),
    ],
    [
        Row("Edit", "range-start", "Start Range Here", moving.start_range, ["["]),
        Row("Edit", "range-end", "End Range Here", moving.end_range, ["]"]),
        Row("Edit", "range-track", "Select Whole Track", moving.select_track, ["Ctrl+A"], TRACK),
        Row("Edit", "cancel", "Cancel or Deselect", editing.cancel, ["Esc"]),
    ],
    [
        Row("Edit/Nudge", f"nudge-{key.lower()}", key, partial(editing.nudge, by=(*way, 0, 0)),
            [f"Shift+{key}"], TRACK)
        for key, way in _ARROWS.items()
    ] + [
        Row("Edit/Resize", f"resize-{key.lower()}", _RESIZES[key], partial(editing.nudge, by=(0, 0, *way)),
            [f"Ctrl+Shift+{key}"], TRACK)
        for key, way in _ARROWS.items()
    ],
    [
        Row("Object", "new", "New Box", lambda w: w.canvas.arm(not w.canvas.armed), ["N"],
            checked=lambda w: w.canvas.armed, icon="new"),
        Row("Object", "next-object", "Next Object", partial(moving.next_object, way=1), ["Tab"]),
        Row("Object", "previous-object", "Previous Object", partial(moving.next_object, way=-1),
            ["Shift+Tab"]),
        Row("Object", "list-down", "Down the List", partial(moving.next_object, way=1, anywhere=True),
            ["Down"]),
        Row("Object", "list-up", "Up the List", partial(moving.next_object, way=-1, anywhere=True), ["Up"]),
    ],
    [
        Row("Object", "keyframe", "Keyframe", editing.toggle_keyframe, ["K"], TRACK, editing.is_keyframe,
            "keyframe"),
        Row("Object", "occluded", "Occluded", editing.toggle_occluded, ["Q"], TRACK, editing.is_occluded,
            "occluded"),
        Row("Object", "outside", "Outside", editing.toggle_outside, ["O"], TRACK, editing.is_outside,
            "outside"),
        Row("Object", "lock", "Locked", editing.toggle_lock, ["L"], TRACK, lambda w: editing.info(w).locked),
        Row("Object", "hide", "Hidden", editing.toggle_hidden, ["H"], TRACK,
            lambda w: editing.info(w).hidden),
    ],
    [
        Row("Object", "relabel", "Relabel", lambda w: w.objects.start_relabelling(), ["F2"], TRACK),
        Row("Object", "colour", "Colour…", editing.recolour, needs=TRACK),
        Row("Object", "attributes", "Define Attributes…", attributes_dialog.show, icon="attributes"),
    ],
    [
        Row("Object", "merge", "Merge", editing.merge, ["M"], TRACK),
        Row("Object", "split", "Split Here", editing.split, ["Alt+M"], TRACK),
    ],
    [
        Row("Object", "lock-all", "Lock or Unlock All", editing.toggle_all_locks, ["Shift+L"]),
        Row("Object", "hide-others", "Hide or Show the Others", editing.toggle_others_hidden, ["Shift+H"]),
    ],
    [
        Row("Go", "play", "Play or Pause", lambda w: w.playback.toggle(), ["Space"], icon="play"),
        *(
            Row("Go/Speed", f"speed-{speed:g}", f"{speed:g}×", partial(moving.set_speed, speed=speed),
                checked=partial(moving.has_speed, speed=speed))
            for speed in SPEEDS
        ),
    ],
    [
        Row("Go", "next", "Next Frame", partial(moving.step, by=1), ["F", "Right"], icon="next"),
        Row("Go", "previous", "Previous Frame", partial(moving.step, by=-1), ["D", "Left"], icon="previous"),
        Row("Go", "forward", "Forward Ten Frames", partial(moving.step, by=10), ["V", "PgDown"]),
        Row("Go", "back", "Back Ten Frames", partial(moving.step, by=-10), ["C", "PgUp"]),
        Row("Go", "next-keyframe", "Next Keyframe", partial(moving.to_keyframe, way=1), ["R"], TRACK,
            icon="next-keyframe"),
        Row("Go", "previous-keyframe", "Previous Keyframe", partial(moving.to_keyframe, way=-1), ["E"], TRACK,
            icon="previous-keyframe"),
    ],
    [
        Row("Go", "first", "First Frame", lambda w: w.document.go_to(0), ["Home"]),
        Row("Go", "last", "Last Frame", lambda w: w.document.go_to(w.document.frame_count), ["End"]),
        Row("Go", "go-to", "Frame Number…", lambda w: w.toolbar.start_typing_frame(), ["Ctrl+G"]),
    ],
    [
        Row("Track", "track", "Track or Pause", partial(running.follow, way=1), ["T"]),
        Row("Track", "track-backward", "Track Backward", partial(running.follow, way=-1), ["B"],
            icon="track-backward"),
        Row("Track", "track-all", "Track All Objects", partial(running.follow, way=1, every=True),
            ["Shift+T"]),
        Row("Track", "track-all-backward", "Track All Backward", partial(running.follow, way=-1, every=True),
            ["Shift+B"]),
        Row("Track/How Far", "reach-keyframe", "To the Next Keyframe",
            partial(running.set_reach, reach=Reach()), checked=lambda w: w.tracking.reach == Reach()),
        Row("Track/How Far", "reach-end", "To the End", partial(running.set_reach, reach=Reach(True)),
            checked=lambda w: w.tracking.reach == Reach(True)),
        Row("Track/How Far", "reach-frames", "A Number of Frames…", running.ask_reach,
            checked=lambda w: w.tracking.reach.frames is not None),
    ],
    [
        Row("Track", "fill", "Fill Between Keyframes", running.fill, ["G"], icon="fill"),
        Row("Track", "fill-all", "Fill All Objects", partial(running.fill, every=True), ["Shift+G"]),
    ],
    [
        Row("Track", "interpolate", "Interpolate", editing.interpolate, ["I"], TRACK),
        Row("Track", "hold", "Hold Box Still", editing.hold, ["S"], TRACK),
    ],
    [Row("Track", "tracker", "Choose Tracker…", tracker_dialog.show, needs=NOTHING, icon="settings")],
    [
        Row("View", "zoom-in", "Zoom In", lambda w: w.canvas.zoom(1.5), ["+", "="]),
        Row("View", "zoom-out", "Zoom Out", lambda w: w.canvas.zoom(1 / 1.5), ["-"]),
        Row("View", "fit", "Fit Picture", lambda w: w.canvas.fit(), ["0"], icon="fit"),
        Row("View", "zoom-object", "Zoom to Object", lambda w: w.canvas.zoom_to_object(), ["9"], TRACK),
        Row("View", "follow", "Follow Object", lambda w: w.canvas.set_following(not w.canvas.following),
            ["J"], checked=lambda w: w.canvas.following),
        Row("View", "adjust", "Brightness and Contrast…", picture_dialog.show),
    ],
    [
        Row("View", "timeline-in", "Zoom Timeline In", lambda w: w.timeline.zoom(2), ["Ctrl++", "Ctrl+="]),
        Row("View", "timeline-out", "Zoom Timeline Out", lambda w: w.timeline.zoom(0.5), ["Ctrl+-"]),
    ],
    [
        Row("View", "picture-only", "Picture Only", lambda w: w.workspace.toggle_mode("picture"), ["P"],
            checked=lambda w: w.workspace.mode == "picture"),
        Row("View", "reset-layout", "Reset Layout", lambda w: w.workspace.reset_layout()),
        *(
            Row("View/Theme", f"theme-{name}", name.title(), partial(files.set_theme, name=name), (), NOTHING,
                partial(files.has_theme, name=name))
            for name in ("system", "light", "dark")
        ),
    ],
    [
        Row("Help", "keys", "Keys", keys_dialog.show, ["F1"], NOTHING),
        Row("Help", "about", "About", about.show, needs=NOTHING),
    ],
]
# fmt: on
