"""One reader for each kind of file. A format's library is imported only when such a file is read."""

from implicata.text.readers.files import SUFFIXES
from implicata.text.readers.tables import read_sheets_of, read_table

__all__ = ["SUFFIXES", "read_sheets_of", "read_table"]
