"""Automatic cognate detection."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from stammbaum.methods.declare import method
from stammbaum.model.dataset import Dataset
from stammbaum.model.declared import Settings
from stammbaum.model.fingerprint import CODING, FORMS
from stammbaum.model.run import Run
from stammbaum.model.suggestions import Suggestions

if TYPE_CHECKING:
    from stammbaum.cognacy.detect import Scorer

_WORDS = ("wordlist",)


class DetectionSettings(Settings):
    complete: bool = Field(
        default=False,
        title="Keep my coding",
        description="Keep the existing judgements and code only the uncoded words. The default "
        "method also learns from them. Otherwise every word is coded afresh, as a second opinion.",
    )
    partial: bool = Field(
        default=False,
        title="Partial cognates",
        description="Code each morpheme, between the + signs of the segments.",
    )
    threshold: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        title="Threshold",
        description="Leave it out for the method's own. It is the greatest distance within a set "
        "for SCA and LexStat, and the least score for the others.",
    )


class SampledSettings(DetectionSettings):
    runs: int = Field(
        default=1000,
        ge=10,
        le=1_000_000,
        title="Random pairs",
        description="How many recombined word pairs show what two languages share by chance.",
    )


class LexStatSettings(SampledSettings):
    clustering: Literal["infomap", "average"] = Field(
        default="infomap", title="Clustering", description="Infomap, or average linkage."
    )


def _detect(
    data: Dataset, scorer: Scorer, settings: DetectionSettings, run: Run, *, distance: bool = False
) -> Suggestions:
    from stammbaum.cognacy.detect import detect

    run.aspects |= {FORMS, CODING} if settings.complete else {FORMS}
    cut = 1 - settings.threshold if distance and settings.threshold else settings.threshold
    return detect(
        data.wordlist,
        scorer,
        run,
        threshold=cut,
        complete=settings.complete,
        partial=settings.partial,
    )


@method("auto", command="cognates", title="Suggested cognates", takes=_WORDS)
def auto(data: Dataset, settings: DetectionSettings, run: Run) -> Suggestions:
    """Our most accurate method. It learns from the family's sounds and from your coding."""
    from stammbaum.cognacy.detect import by_auto
    from stammbaum.cognacy.models import shipped

    return _detect(data, by_auto(shipped()), settings, run)


@method(
    "lexstat",
    command="cognates",
    title="LexStat",
    takes=_WORDS,
    cites=("List 2012", "List, Greenhill & Gray 2017"),
)
def lexstat(data: Dataset, settings: LexStatSettings, run: Run) -> Suggestions:
    """Compares each two languages' sound correspondences with what chance would give."""
    from stammbaum.cognacy.detect import by_lexstat

    return _detect(
        data,
        by_lexstat(settings.runs, settings.clustering == "infomap"),
        settings,
        run,
        distance=True,
    )


@method(
    "svm", command="cognates", title="SVM", takes=_WORDS, cites=("Jäger, List & Sofroniev 2017",)
)
def svm(data: Dataset, settings: SampledSettings, run: Run) -> Suggestions:
    """A linear classifier on five features of each pair of words, followed by Infomap."""
    from stammbaum.cognacy.detect import by_svm
    from stammbaum.cognacy.models import shipped

    return _detect(data, by_svm(shipped(), settings.runs), settings, run)


@method("sca", command="cognates", title="SCA", takes=_WORDS, cites=("List 2014",))
def sca(data: Dataset, settings: DetectionSettings, run: Run) -> Suggestions:
    """Aligns sound classes, and learns nothing from the list. It suits very short lists."""
    from stammbaum.cognacy.detect import by_sca

    return _detect(data, by_sca(), settings, run, distance=True)
