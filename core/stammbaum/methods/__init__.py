"""Every method, declared once. Its form, command and Python call come from the declaration."""

# The order of these imports is that of the menus.
from stammbaum.methods import cognates, from_distances  # noqa: I001
from stammbaum.methods import from_characters, stochastic, glottochronology, of_trees
from stammbaum.methods.declare import COMMANDS, METHODS, Method, Settings, find

__all__ = [
    "COMMANDS",
    "METHODS",
    "Method",
    "Settings",
    "cognates",
    "find",
    "from_characters",
    "from_distances",
    "glottochronology",
    "of_trees",
    "stochastic",
]
