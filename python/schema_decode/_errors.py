"""The module's exceptions."""

from __future__ import annotations


class Error(Exception):
    """The base of the module's exceptions. A file that cannot be opened raises an `OSError` instead."""

    __module__ = "schema_decode"


class SchemaError(Error):
    """A schema or a query has mistakes, or no schema is known for the data."""

    __module__ = "schema_decode"


class DataError(Error):
    """A value does not fit its schema. The rest of the file can still be read.

    `path` names the value, and its `length` bytes start at `offset`. That counts in the file, unless `within` names
    an unpacked block or a further input.
    """

    __module__ = "schema_decode"

    def __init__(self, message: str, path: str, offset: int, length: int, within: str | None) -> None:
        super().__init__(message, path, offset, length, within)
        self.path, self.offset, self.length, self.within = path, offset, length, within

    def __str__(self) -> str:
        return str(self.args[0])


class EditError(Error):
    """An edit was refused, and nothing has changed."""

    __module__ = "schema_decode"


class EditWarning(UserWarning):
    """An edit was made, but it had a side effect, or the schema cannot tell whether the result is right."""

    __module__ = "schema_decode"
