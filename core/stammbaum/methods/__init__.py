"""Every method, declared once. Its form, command and Python call come from the declaration."""

from stammbaum.methods import cognates, from_distances
from stammbaum.methods.declare import COMMANDS, METHODS, Method, Settings, find

__all__ = ["COMMANDS", "METHODS", "Method", "Settings", "cognates", "find", "from_distances"]
