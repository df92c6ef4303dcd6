"""Import and export in the window."""

from typing import TYPE_CHECKING

from ect_gui.actions import Row
from ect_gui.exchange.exporting import Exporter
from ect_gui.exchange.importing import choose_and_import

if TYPE_CHECKING:
    from ect_gui.window import Window


def install(window: "Window") -> None:
    exporter = Exporter(window)
    window.add_actions(
        [
            Row("File", "import", "Import Labels…", choose_and_import, ["Ctrl+I"]),
            Row("File", "export", "Export…", lambda _: exporter.ask(), ["Ctrl+E"], icon="export"),
            Row("File", "export-again", "Export Again", lambda _: exporter.again(), ["Ctrl+Shift+E"]),
        ]
    )
