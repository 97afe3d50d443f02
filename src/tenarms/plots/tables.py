"""Small tables that show as text in a terminal and as HTML in a notebook."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any


@dataclass(frozen=True, repr=False)
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]

    def __repr__(self) -> str:
        rows = [self.header, *self.rows]
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]
        return "\n".join([self.caption, *lines])

    def _repr_html_(self) -> str:
        header = "".join(f'<th scope="col">{_text(cell)}</th>' for cell in self.header)
        body = "".join(
            f'<tr><th scope="row">{_text(name)}</th>'
            + "".join(f"<td>{_text(cell)}</td>" for cell in cells)
            + "</tr>"
            for name, *cells in self.rows
        )
        return (
            f'<table class="dataframe"><caption>{_text(self.caption)}</caption>'
            f"<thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"
        )


class Named(Mapping[str, Any]):
    """A dictionary of results that shows as a table."""

    _entries: dict[str, Any]

    def table(self) -> Table:
        raise NotImplementedError

    def __getitem__(self, name: str) -> Any:
        if name not in self._entries:
            raise KeyError(f"{name!r} is not one of {list(self._entries)}")
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def _text(cell: str) -> str:
    # A notebook would typeset what stands between two dollar signs in one element.
    return escape(cell).replace("$", "<span>$</span>")
