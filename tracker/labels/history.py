"""Undo and redo for any change to the tables.

Triggers copy each row, as it was before a step first touched it, into a temporary table. To undo a step is
to swap those rows with the present ones, which become the step that redoes it. The copies spill to disk,
so a long history does not fill memory.
"""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# The tables that undo covers, with their keys.
_KEYS = {"boxes": ("track", "frame"), "tracks": ("id",), "attributes": ("name",)}


@dataclass(frozen=True)
class Step:
    id: int
    title: str
    # Whether it moves, adds or removes boxes, which outdates any run in progress on their tracks.
    disturbs: bool = True


@dataclass(frozen=True)
class Change:
    """What differs now: the frames of each track, and whether the tracks or the attributes themselves do."""

    boxes: Mapping[int, range] = field(default_factory=dict)
    tracks: bool = False
    by_run: bool = False

    def __bool__(self) -> bool:
        return bool(self.boxes) or self.tracks


class Journal:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        layouts = {table: db.execute(f"PRAGMA project.table_info({table})").fetchall() for table in _KEYS}
        self._columns = {table: [name for _, name, *_ in layout] for table, layout in layouts.items()}
        db.executescript(
            "PRAGMA temp.cache_size = -65536; CREATE TEMP TABLE recording (step);"
            "INSERT INTO recording VALUES (0)"
        )
        for table, keys in _KEYS.items():
            columns = ", ".join(f"{name} {kind}" for _, name, kind, *_ in layouts[table])
            db.execute(
                f"CREATE TEMP TABLE old_{table} (step INTEGER, existed, {columns},"
                f" PRIMARY KEY (step, {', '.join(keys)})) WITHOUT ROWID"
            )
        self.watch()

    def watch(self) -> None:
        """Set the triggers on the attached project. Statements must not change a row's key."""
        for table, keys in _KEYS.items():
            for event in ("INSERT", "UPDATE", "DELETE"):
                existed = event != "INSERT"
                columns = self._columns[table] if existed else keys
                values = ", ".join(f"{'old' if existed else 'new'}.{name}" for name in columns)
                self._db.execute(
                    f"CREATE TEMP TRIGGER {table}_{event} AFTER {event} ON project.{table} BEGIN"
                    f" INSERT INTO old_{table} (step, existed, {', '.join(columns)})"
                    f" VALUES ((SELECT step FROM recording), {existed:d}, {values})"
                    " ON CONFLICT DO NOTHING; END"
                )

    def unwatch(self) -> None:
        triggers = self._db.execute("SELECT name FROM temp.sqlite_master WHERE type = 'trigger'").fetchall()
        for (name,) in triggers:
            self._db.execute(f"DROP TRIGGER temp.{name}")

    def record(self, step: int) -> None:
        self._db.execute("UPDATE recording SET step = ?", (step,))

    def change(self, step: int) -> Change:
        boxes, track = {}, None
        # Hopping from track to track along the key is instant, where GROUP BY would read every row.
        while row := self._db.execute(
            "SELECT track, frame, (SELECT max(frame) FROM old_boxes WHERE step = ?1 AND track = found.track)"
            " FROM old_boxes AS found WHERE step = ?1 AND track > ?2 ORDER BY track, frame LIMIT 1",
            (step, -(2**63) if track is None else track),
        ).fetchone():
            track, first, last = row
            boxes[track] = range(first, last + 1)
        others = (
            "SELECT 1 FROM old_tracks WHERE step = ?1 UNION ALL SELECT 1 FROM old_attributes WHERE step = ?1"
        )
        return Change(boxes, self._db.execute(f"{others} LIMIT 1", (step,)).fetchone() is not None)

    def size(self, step: int, most: int) -> int:
        """How many boxes a step touched, counted no further than `most`."""
        query = "SELECT count(*) FROM (SELECT 1 FROM old_boxes WHERE step = ? LIMIT ?)"
        return self._db.execute(query, (step, most)).fetchone()[0]

    def swap(self, step: int, reverse: int) -> None:
        """Put back what a step changed, keeping what is there now as the step that reverses it."""
        # One statement for all the rows is several times as fast as a trigger for each.
        self.unwatch()
        for table, key_names in _KEYS.items():
            names = self._columns[table]
            keys, columns = ", ".join(key_names), ", ".join(names)
            now = ", ".join(f"{'old' if name in key_names else 'now'}.{name}" for name in names)
            saved = f"FROM old_{table} WHERE step = :step"
            for statement in (
                f"INSERT INTO old_{table} SELECT :reverse, now.{key_names[0]} IS NOT NULL, {now}"
                f" FROM old_{table} AS old LEFT JOIN {table} AS now USING ({keys}) WHERE step = :step",
                f"DELETE FROM {table} WHERE ({keys}) IN (SELECT {keys} {saved} AND NOT existed)",
                f"INSERT OR REPLACE INTO {table} SELECT {columns} {saved} AND existed",
            ):
                self._db.execute(statement, {"step": step, "reverse": reverse})
        self.forget([step])
        self.watch()

    def forget(self, steps: Sequence[int]) -> None:
        for table in _KEYS:
            self._db.executemany(f"DELETE FROM old_{table} WHERE step = ?", [(step,) for step in steps])

    def put_last(self, run: int, edits: Sequence[int]) -> None:
        """Rewrite a run's step as if it had come after the edits that were made while it ran.

        A box that an edit changed stops being the run's own: the edit takes over what lay there before it.
        """
        hand_over = "UPDATE OR REPLACE old_boxes SET step = ?2 WHERE step = ?1 AND"
        for edit in edits:
            self._db.execute(
                f"{hand_over} (track, frame) IN (SELECT track, frame FROM old_boxes WHERE step = ?2)",
                (run, edit),
            )
        if edits:
            self._db.execute(f"{hand_over} track NOT IN (SELECT id FROM tracks)", (run, edits[0]))
