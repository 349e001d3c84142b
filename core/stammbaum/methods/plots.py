"""Languages as points: where they are spoken, and how alike they are."""

from __future__ import annotations

from typing import Literal

import numpy as np
from pydantic import Field

from stammbaum.methods.declare import method
from stammbaum.methods.settings import DistanceSettings
from stammbaum.model import limits
from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.errors import StammbaumError, counted, listing
from stammbaum.model.fingerprint import PLACES
from stammbaum.model.points import Points
from stammbaum.model.run import Run


@method(
    "map",
    command="plot",
    title="Map",
    takes=("language_table",),
    cites=("Wessel & Smith 1996",),
    quick=True,
)
def language_map(data: Dataset, settings: Settings, run: Run) -> Points:
    """Where the languages are spoken, by the coordinates in the language table."""
    run.progress("Reading the coordinates")
    run.aspects.add(PLACES)
    places = data.places
    if not places:
        raise StammbaumError(
            "No language has coordinates. Type a latitude and a longitude in the language table."
        )
    if lacking := [row.name for row in data.language_table if row.name not in places]:
        run.facts["left_out"] = lacking
        run.warnings.append(f"Left out, having no coordinates: {listing(lacking)}.")
    run.sentences.append(f"{counted(len(places), 'language')}. Coastlines from GSHHG.")
    coordinates = np.array(list(places.values()))[:, ::-1]
    return Points(tuple(places), coordinates, ("Longitude", "Latitude"), on_map=True)


class ScalingSettings(DistanceSettings):
    scaling: Literal["classical", "stress"] = Field(
        default="classical",
        title="Scaling",
        description="The two axes that explain most of the variation, or the positions whose "
        "distances are closest to the languages' own.",
    )


@method("scaling", command="plot", title="Scaling plot", cites=("Gower 1966",), quick=True)
def scaling(data: Dataset, settings: ScalingSettings, run: Run) -> Points:
    """Similar languages lie close together. It shows dialect chains, which no tree can."""
    from stammbaum.methods.measure import measure
    from stammbaum.phylo.scaling import between, classical, least_stress

    found = measure(data, settings.distance, settings, run, least=3, informative=True)
    matrix = found.matrix.sorted_by_name()
    limits.require_within(len(matrix.languages), limits.SCALED_LANGUAGES, "languages to plot")
    d, axes = matrix.values, ("Axis 1", "Axis 2")
    if settings.scaling == "stress":
        points = least_stress(d, np.ones_like(d), run)
    else:
        points, shares = classical(d)
        run.facts["explained"] = shares.tolist()
        axes = (f"Axis 1 ({shares[0]:.0%})", f"Axis 2 ({shares[1]:.0%})")
        run.sentences.append(f"The axes explain {shares.sum():.0%} of the variation.")
    stress = float(np.sqrt(np.square(d - between(points)).sum() / np.square(d).sum()))
    run.facts["stress"] = stress
    run.sentences.append(f"Stress {stress:.2f}.")
    return Points(matrix.languages, points, axes)
