"""How a figure looks. The editor's form and the options of `draw` are made from these settings."""

from typing import Literal

from pydantic import Field

from stammbaum.model.declared import Settings

POINTS_PER_MM = 72 / 25.4
_COLUMNS = {"single": 85, "medium": 130, "double": 170, "slide": 250}
_GROUPS = "Subgroups, or languages with commas between. ‘Name=…’ gives a group a name."


class PageStyle(Settings):
    page = "Page"
    column: Literal["double", "single", "medium", "slide"] = Field(
        default="double", title="Column", description="170, 85, 130 or 250 mm wide."
    )
    width: float | None = Field(
        default=None, ge=40, le=5000, title="Width (mm)", description="In place of a column's."
    )
    height: float | None = Field(
        default=None, ge=30, le=5000, title="Height (mm)", description="By default, as needed."
    )
    font: str = Field(default="", title="Font", description="The name of an installed font.")
    font_size: float | None = Field(
        default=None,
        ge=3,
        le=72,
        title="Text (pt)",
        description="By default, the largest that fits, from 9 down to 5.",
    )
    line_width: float = Field(
        default=0.6, ge=0.1, le=10, title="Lines (pt)", description="The width of a branch."
    )
    palette: Literal["colour", "grey"] = Field(
        default="colour", title="Palette", description="In both, groups also differ in shape."
    )
    dpi: int = Field(
        default=300, ge=72, le=2400, title="Resolution (dpi)", description="For PNG and TIFF."
    )
    outlines: bool = Field(
        default=False,
        title="Text as outlines",
        description="It then needs no font, but cannot be edited or searched.",
    )

    @property
    def points_wide(self) -> float:
        return (self.width or _COLUMNS[self.column]) * POINTS_PER_MM


class _Layout(Settings):
    page = "Layout"
    shape: Literal[
        "auto", "rectangular", "circular", "unrooted", "equal-angle", "outline", "convex-hull"
    ] = Field(
        default="auto",
        title="Shape",
        description="Rectangular, circular or unrooted for a tree. The others are for splits.",
    )
    lengths: bool = Field(
        default=True, title="Lengths", description="Draw the branches to scale, or all alike."
    )
    least_weight: float = Field(
        default=0, ge=0, title="Least weight", description="Leave out lighter splits."
    )
    rotate: float = Field(
        default=0, ge=-360, le=360, title="Rotate (°)", description="Clockwise, if it has no root."
    )
    flip: bool = Field(default=False, title="Flip", description="Swap top and bottom.")
    collapse: tuple[str, ...] = Field(default=(), title="Collapse", description=_GROUPS)
    swap: tuple[str, ...] = Field(
        default=(), title="Turn round", description="Groups whose fork is to be turned round."
    )
    beside: int | None = Field(
        default=None,
        ge=1,
        title="Tree beside it",
        description="The number of another tree, which makes a tanglegram.",
    )
    overlay: bool = Field(
        default=False, title="Sampled trees", description="Draw them behind a Bayesian tree."
    )


class _Marks(Settings):
    page = "Marks"
    dots: str = Field(
        default="subgroup",
        title="Dots show",
        description="‘subgroup’, the languages' own ‘colours’, ‘none’, or a meaning or character.",
    )
    shade: tuple[str, ...] = Field(
        default=(), title="Shade", description=_GROUPS + " ‘all’ shades every subgroup."
    )
    matrix: tuple[str, ...] = Field(
        default=(), title="Matrix", description="Meanings or characters to show beside the leaves."
    )
    character: str = Field(
        default="", title="Paint", description="A meaning or character to paint on the branches."
    )
    label_by: str = Field(
        default="", title="Label by", description="An annotation of the tree, to write on it."
    )
    colour_by: str = Field(
        default="", title="Colour by", description="An annotation to colour the branches by."
    )
    bar_by: str = Field(
        default="", title="Bars from", description="An annotation to draw as bars, or ‘none’."
    )


class _Lettering(Settings):
    page = "Text"
    names: Literal["auto", "numbers", "none"] = Field(
        default="auto",
        title="Names",
        description="Numbers come with a key. ‘auto’ takes them where names cannot fit.",
    )
    support: bool = Field(default=True, title="Support", description="Write support values.")
    least_support: float = Field(
        default=0, ge=0, title="Least support", description="Leave out lower values."
    )
    scale_bar: bool = Field(default=True, title="Scale bar", description="Or the time axis.")
    legend: bool = Field(default=True, title="Legend", description="Explain colours and symbols.")


class Style(_Lettering, _Marks, _Layout, PageStyle):
    pass
