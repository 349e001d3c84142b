"""The functions behind both `import stammbaum` and the command line."""

from stammbaum.api.arcs import arcs
from stammbaum.api.checking import check
from stammbaum.api.coding import coded, score
from stammbaum.api.comparing import pair
from stammbaum.api.compute import cognates, distances, network, plot, tree
from stammbaum.api.describe import info
from stammbaum.api.drawing import draw
from stammbaum.api.editing import edit
from stammbaum.api.example import example
from stammbaum.api.files import convert, import_into, read
from stammbaum.api.looking import correspondences, search, sets
from stammbaum.api.reconciling import impact, reconcile
from stammbaum.api.report import report
from stammbaum.api.stochastic import beast, group, write_samples
from stammbaum.api.studying import simulate, stability, study
from stammbaum.api.trees import compare, fit, weigh

__all__ = [
    "arcs",
    "beast",
    "check",
    "coded",
    "cognates",
    "compare",
    "convert",
    "correspondences",
    "distances",
    "draw",
    "edit",
    "example",
    "fit",
    "group",
    "impact",
    "import_into",
    "info",
    "network",
    "pair",
    "plot",
    "read",
    "reconcile",
    "report",
    "score",
    "search",
    "sets",
    "simulate",
    "stability",
    "study",
    "tree",
    "weigh",
    "write_samples",
]
