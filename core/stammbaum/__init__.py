"""Stammbaum's engine. `docs/scripting.md` describes the functions that it offers."""

from typing import TYPE_CHECKING, Any

from stammbaum.model.errors import Ambiguous, StammbaumError
from stammbaum.model.version import VERSION as __version__

if TYPE_CHECKING:
    from stammbaum.api import (
        arcs,
        beast,
        check,
        coded,
        cognates,
        compare,
        convert,
        correspondences,
        distances,
        draw,
        edit,
        example,
        fit,
        group,
        impact,
        import_into,
        info,
        network,
        pair,
        plot,
        read,
        reconcile,
        report,
        score,
        search,
        sets,
        simulate,
        stability,
        study,
        tree,
        weigh,
        write_samples,
    )

__all__ = [
    "Ambiguous",
    "StammbaumError",
    "__version__",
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


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that importing the package stays instant.
    if name not in __all__:
        raise AttributeError(f"module 'stammbaum' has no attribute '{name}'")
    from stammbaum import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
