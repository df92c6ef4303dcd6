"""Reading and writing labels in other tools' formats. Other conventions than ours exist only in here."""

from tracker.formats.output import check_output
from tracker.formats.reading import Imported, read_labels
from tracker.formats.selection import Selection
from tracker.formats.table import FORMATS, Format
from tracker.formats.writing import write_labels

__all__ = ["FORMATS", "Format", "Imported", "Selection", "check_output", "read_labels", "write_labels"]
