"""Every method, declared once. Its form, command and Python call come from the declaration."""

from importlib import import_module

from stammbaum.methods.declare import COMMANDS, METHODS, Method, find

_MODULES = """
cognates from_distances from_characters stochastic mml glottochronology of_trees networks plots
"""
for _module in _MODULES.split():
    import_module(f"{__name__}.{_module}")

__all__ = ["COMMANDS", "METHODS", "Method", "find"]
