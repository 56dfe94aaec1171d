"""What the records share: they are made from JSON, and shown as tables in a notebook."""

import dataclasses
import html
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Json: TypeAlias = dict[str, Any]
R = TypeVar("R", bound="DataclassInstance")

# A notebook keeps its output, and a night's results would swamp it.
_MOST_ROWS = 256


def build(kind: type[R], data: Json, **converted: object) -> R:
    """Takes each field from the key of its name, unless it is among `converted`."""
    values = data | converted
    given = {
        each.name: values[each.name] for each in dataclasses.fields(kind) if each.name in values
    }
    return kind(**{key: tuple(it) if isinstance(it, list) else it for key, it in given.items()})


def text_of(raw: bytes) -> str:
    return raw.decode(errors="replace").rstrip("\n")


def described(records: tuple[bytes, list[bytes]], key: str) -> Iterator[Json]:
    """Each record under the key, with the text that the command line prints for it."""
    for data, text in zip(json.loads(records[0])[key], records[1], strict=True):
        yield data | {"_text": text_of(text)}


def table(caption: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Everything is escaped: it comes from cases and compilers."""

    def line(tag: str, cells: Sequence[object]) -> str:
        start = f'<{tag} style="text-align:left">'
        return f"<tr>{''.join(f'{start}{html.escape(str(it))}</{tag}>' for it in cells)}</tr>"

    lines = [line("td", row) for row in rows]
    if len(lines) > _MOST_ROWS:
        caption += f" (the first {_MOST_ROWS} of {len(lines)})"
    # Jupyter would take text between two dollar signs for mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{html.escape(caption)}</caption>'
        f"<thead>{line('th', heads)}</thead><tbody>{''.join(lines[:_MOST_ROWS])}</tbody></table>"
    )
