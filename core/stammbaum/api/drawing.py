"""Drawing a result without a window."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from stammbaum.api.files import Input, Options, PathLike, check_output, read
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError, concerning
from stammbaum.model.network import Descent
from stammbaum.model.points import Points
from stammbaum.model.posterior import Posterior
from stammbaum.model.result import Result, View
from stammbaum.model.splits import SplitSystem
from stammbaum.model.tree import Tree, TreeSample

_TREE_LAYOUTS = ("rectangular", "circular", "unrooted")
_FOR_TREES = (
    "collapse",
    "swap",
    "beside",
    "matrix",
    "character",
    "label_by",
    "colour_by",
    "bar_by",
)


def numbered(data: Dataset, number: int) -> Result:
    if not 1 <= number <= len(data.results):
        raise StammbaumError(f"There is no result {number}; there are {len(data.results)}.")
    return data.results[number - 1]


def view_of(data: Dataset, result: Result) -> View:
    from stammbaum.figures.layout import first_view

    return data.views.get(result.id) or first_view(result)


def unsuited(result: Result) -> set[str]:
    """The settings of a style that do nothing for this result."""
    value = result.value
    found = set(() if isinstance(value, Tree | TreeSample) else _FOR_TREES)
    found |= set(() if isinstance(value, Posterior) else ["overlay"])
    found |= set(() if isinstance(value, SplitSystem) else ["least_weight"])
    found |= set(() if isinstance(value, Tree | TreeSample | SplitSystem) else ["shape"])
    if isinstance(value, Points | Descent):
        found |= {"lengths", "rotate", "flip", "support", "least_support"}
    return found


def layouts(result: Result) -> tuple[str, ...]:
    if isinstance(result.value, SplitSystem):
        return ("auto", "equal-angle", "outline", "convex-hull")
    return ("auto", *_TREE_LAYOUTS)


def _restyled(result: Result, view: View, style: dict[str, Any]) -> View:
    from stammbaum.figures.style import Style

    checked = Style.checked(style, "Figure")
    if wrong := unsuited(result) & checked.model_dump(exclude_defaults=True).keys():
        needs = "a Bayesian result" if "overlay" in wrong else "another kind of result"
        raise StammbaumError(f"‘{min(wrong)}’ needs {needs}, or a project that has one.")
    if checked.shape not in layouts(result):
        raise StammbaumError(f"The shape of this result is one of {', '.join(layouts(result))}.")
    return view.styled(**checked.model_dump(mode="json", exclude_unset=True))


def draw(
    source: Input,
    out: PathLike,
    *,
    result: int | None = None,
    unrooted: bool = False,
    outgroup: list[str] | None = None,
    root: Literal["midpoint", "mad"] | None = None,
    beside: Input | int | None = None,
    reading: Options = None,
    **style: Any,
) -> dict[str, Any]:
    """Draw a result, by default the newest, as a picture. Other keywords are its style."""
    from stammbaum.api.dressing import drawing_of
    from stammbaum.api.painting import write_figure
    from stammbaum.figures.page import Printed

    data = read(source, reading)
    with concerning(data.files[-1].name if data.files else ""):
        among = data.results if result is None else [numbered(data, result)]
        figure = next((found for found in reversed(among) if found.is_drawable), None)
        if figure is None:
            raise StammbaumError(
                "There is no tree or network to draw. Make one with ‘tree’, ‘network’ or ‘plot’."
            )
        view, is_tree = view_of(data, figure), isinstance(figure.value, Tree | TreeSample)
        if outgroup or root:
            if not is_tree:
                raise StammbaumError("A network or plot has no root, so it takes no outgroup.")
            if unknown := set(outgroup or ()) - set(figure.value.languages):
                raise StammbaumError(f"The tree has no language ‘{min(unknown)}’.")
            view = view._replace(
                outgroup=tuple(outgroup or ()), root="" if outgroup else root or "", order=()
            )
        if beside is not None:
            data, style["beside"] = _with_tree(data, beside)
        style = {name: value for name, value in style.items() if value is not None}
        view = _restyled(
            figure, view, style | ({"shape": "unrooted"} if unrooted and is_tree else {})
        )
        drawing = drawing_of(data, figure, view, strict=bool(style))
    check_output(data, Path(out), replace=False)
    warnings = [write_figure(Printed(drawing), Path(out))]
    if not data.is_current(figure) and (data.wordlist or data.characters or data.distances):
        warnings.append("The data have changed since this result was computed.")
    return {
        "output": str(out),
        "title": figure.title,
        "languages": len(drawing.languages),
        "summary": " ".join(filter(None, (figure.summary, drawing.note, drawing.footnote))),
        "warnings": list(filter(None, warnings)),
    }


def _with_tree(data: Dataset, given: Input | int) -> tuple[Dataset, int]:
    """The data with that tree as its last result, and a number that finds it there."""
    if isinstance(given, int) or (isinstance(given, str) and given.isdecimal()):
        other, files = numbered(data, int(given)), data.files
    else:
        holder = read(given)
        if not holder.results:
            raise StammbaumError("There is no tree to put beside this one.")
        other, files = holder.results[-1], (*holder.files, *data.files)
    number = max(len(data.results), *(result.id for result in data.results)) + 1
    return replace(data, results=(*data.results, replace(other, id=number)), files=files), number
