"""The words behind the arcs of a minimum message length graph."""

from __future__ import annotations

from typing import Any

from stammbaum.api.files import Input, Options, read
from stammbaum.model.errors import StammbaumError
from stammbaum.model.naming import place_of
from stammbaum.model.network import Descent
from stammbaum.model.run import Run


def arcs(
    source: Input, language: str, graph: Input | None = None, *, reading: Options = None
) -> list[dict[str, Any]]:
    """For each of a language's parents in the newest graph: alignments and correspondences."""
    from stammbaum.methods.messages import Explanation

    data = read(source, reading)
    for result in reversed((data if graph is None else read(graph)).results):
        if isinstance(value := result.value, Descent) and "arcs" in result.facts:
            child, told = (
                place_of(language, value.names, "language"),
                Explanation(data, result, Run()),
            )
            return [told.arc(parent, child) for parent in value.parents()[child]]
    raise StammbaumError("There is no graph here. Make a project with ‘tree --method mml’.")
