"""What Eigenlens raises. Every message is one line, written for the person who owns the data."""

SAVE_AS = "Save the table as CSV, xlsx, ods or Parquet."


class DataError(ValueError):
    """The data cannot be analyzed as asked."""


class ReadError(DataError):
    """The file did not give a table, though another separator, sheet or header line might."""

    def __init__(self, message: str, options: str = "") -> None:
        super().__init__(message)
        self.options = options  # those of the command that get past it, if any do


class FormatError(DataError):
    """The file holds no table, however it is read."""
