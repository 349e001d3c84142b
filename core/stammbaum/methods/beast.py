"""A dated Bayesian analysis as an XML file for BEAST 2.7, which needs no extra package."""

from __future__ import annotations

import math
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from stammbaum.io import newick
from stammbaum.io.names import escaped
from stammbaum.kernels import priors as laws
from stammbaum.kernels.shapes import AGE, PARENT, State
from stammbaum.methods.bayes import analysis, started
from stammbaum.methods.stochastic import BayesSettings
from stammbaum.model.dataset import Dataset
from stammbaum.model.errors import StammbaumError
from stammbaum.model.posterior import tree_of
from stammbaum.model.run import Run
from stammbaum.phylo.stochastic.patterns import PARAMETERS, Patterns, natural
from stammbaum.phylo.stochastic.timing import Group, Timing, priors_of

_PACKAGES = (
    "core inference inference.parameter inference.distribution inference.operator "
    "evolution.alignment evolution.tree evolution.tree.coalescent evolution.speciation "
    "evolution.operator evolution.sitemodel evolution.substitutionmodel evolution.likelihood "
    "evolution.branchratemodel evolution.datatype evolution"
)
_STEPS = 10_000_000


def _add(parent: Element, tag: str, spec: str = "", /, **attributes: object) -> Element:
    """An underscore in a name stands for a full stop."""
    given = {name.replace("_", "."): str(value) for name, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, ({"spec": spec} if spec else {}) | given)


def _require_possible(patterns: Patterns, timing: Timing, settings: BayesSettings) -> None:
    ancient = sum(len(group.languages) == 1 for group in timing.groups)
    for impossible, what in (
        (not timing.dated, "trees without a clock"),
        (patterns.model.name not in ("binary", "covarion"), f"the {patterns.model.name} model"),
        (
            timing.tree_prior not in ("yule", "coalescent"),
            f"the {timing.tree_prior} prior (choose Yule or the coalescent)",
        ),
        (settings.rates == "meaning", "this model of rates for meanings"),
        (ancient == len(patterns.languages), "ages without a living language"),
    ):
        if impossible:
            raise StammbaumError(f"Without extra packages, BEAST 2 cannot run {what}.")


def _alignments(root: Element, patterns: Patterns) -> list[str]:
    """One for each correction, led by its dummy columns."""
    how, names = patterns.model.ascertainment, []
    dummies = {"none": [], "variable": [0, 1]}.get(how, [0])
    for part in np.unique(patterns.correction[patterns.pattern]).tolist():
        table = patterns.codes[patterns.pattern[patterns.correction[patterns.pattern] == part]]
        known = (table[0] != 2) | (how != "meaning")
        table = np.vstack([*(np.where(known, state, 2) for state in dummies), table])
        names.append(f"part:{part + 1}")
        data = _add(
            root,
            "data",
            "Alignment",
            id=names[-1],
            ascertained=str(bool(dummies)).lower(),
            excludeto=len(dummies),
        )
        _add(
            data,
            "userDataType",
            "TwoStateCovarion" if patterns.model.name == "covarion" else "Binary",
        )
        for language, row in zip(
            patterns.languages, np.array(list("01?"))[table.T].tolist(), strict=True
        ):
            _add(data, "sequence", "Sequence", taxon=escaped(language), value="".join(row))
    return names


def _tree(holder: Element, state: State, patterns: Patterns, data: str) -> None:
    parents, ages = state.link[PARENT, :-1], state.real[AGE]
    text = newick.write(
        tree_of(parents, ages[parents] - ages[:-1], patterns.languages, True), escaped
    )
    tree = _add(
        holder,
        "stateNode",
        "TreeParser",
        id=":tree",
        IsLabelledNewick="true",
        adjustTipHeights="false",
        newick=text,
    )
    _add(tree, "taxonset", "TaxonSet", alignment=f"@{data}")


def _group(prior: Element, run: Element, group: Group, number: int, defined: set[str]) -> None:
    alone = len(group.languages) == 1
    if alone and not group.law:
        return
    node = _add(
        prior,
        "distribution",
        "MRCAPrior",
        id=f"group:{number}",
        tree="@:tree",
        **{"tipsonly" if alone else "monophyletic": str(not group.is_loose).lower()},
    )
    taxa = _add(node, "taxonset", "TaxonSet", id=f"taxa:{number}")
    for name in map(escaped, group.languages):
        _add(taxa, "taxon", idref=name) if name in defined else _add(
            taxa, "taxon", "Taxon", id=name
        )
        defined.add(name)
    first, second, offset = (*group.values, 0, 0, 0)[:3]
    if group.law == "uniform":
        _add(node, "distr", "beast.base.inference.distribution.Uniform", lower=first, upper=second)
    elif group.law == "normal":
        _add(node, "distr", "Normal", mean=first, sigma=second)
    elif group.law:
        _add(
            node, "distr", "LogNormalDistributionModel", M=math.log(first), S=second, offset=offset
        )
    if alone:
        _add(
            run,
            "operator",
            "TipDatesRandomWalker",
            tree="@:tree",
            taxonset=f"@taxa:{number}",
            windowSize=0.05,
            weight=0.5,
        )


def _parameters(
    holder: Element, prior: Element, run: Element, state: State, table: np.ndarray
) -> dict[str, str]:
    """For each name, a reference or the fixed value."""
    found = {}
    for (name, is_share), value, (law, first, second) in zip(
        PARAMETERS, natural(state.theta).tolist(), table.tolist(), strict=True
    ):
        text = f"{1 - value!r} {value!r}" if name == "frequency" else repr(value)
        found[name] = text if law == laws.FIXED else f"@:{name}"
        if law == laws.FIXED:
            continue
        _add(
            holder,
            "stateNode",
            "RealParameter",
            id=f":{name}",
            value=text,
            lower=0,
            upper=1 if is_share else "Infinity",
        )
        if name == "frequency":
            _add(
                run,
                "operator",
                "DeltaExchangeOperator",
                parameter=found[name],
                delta=0.002,
                weight=2,
            )
        else:
            _add(
                run, "operator", "ScaleOperator", parameter=found[name], scaleFactor=0.75, weight=2
            )
        if law == laws.EXPONENTIAL:
            _add(
                _add(prior, "distribution", "Prior", x=found[name]),
                "distr",
                "Exponential",
                mean=first,
            )
        elif law == laws.NORMAL:
            _add(
                _add(prior, "distribution", "Prior", x=found[name]),
                "distr",
                "LogNormalDistributionModel",
                M=first,
                S=second,
            )
    return found


def _likelihoods(
    likelihood: Element, parts: list[str], patterns: Patterns, values: dict[str, str], relaxed: bool
) -> None:
    first, *others = (
        _add(
            likelihood,
            "distribution",
            "TreeLikelihood",
            data=f"@{part}",
            tree="@:tree",
            useAmbiguities="true",
        )
        for part in parts
    )
    categories = patterns.model.categories
    site = _add(
        first,
        "siteModel",
        "SiteModel",
        id=":site",
        **({"gammaCategoryCount": categories, "shape": values["shape"]} if categories > 1 else {}),
    )
    if patterns.model.name == "covarion":
        model = _add(
            site,
            "substModel",
            "BinaryCovarion",
            alpha=values["slow_rate"],
            switchRate=values["switch_rate"],
            vfrequencies=values["frequency"],
            hfrequencies="0.5 0.5",
        )
    else:
        model = _add(site, "substModel", "GeneralSubstitutionModel", rates="1.0 1.0")
        _add(model, "frequencies", "Frequencies", frequencies=values["frequency"])
    if relaxed:
        clock = _add(
            first,
            "branchRateModel",
            "UCRelaxedClockModel",
            id=":clock",
            clock_rate=values["rate"],
            rates="@:paces",
            tree="@:tree",
        )
        _add(
            clock,
            "distr",
            "LogNormalDistributionModel",
            id=":spread",
            meanInRealSpace="true",
            M=1.0,
            S=values["rate_spread"],
        )
    else:
        _add(first, "branchRateModel", "StrictClockModel", id=":clock", clock_rate=values["rate"])
    for other in others:
        other.attrib |= {"siteModel": "@:site", "branchRateModel": "@:clock"}


def beast_xml(data: Dataset, settings: BayesSettings, run: Run) -> bytes:
    """Ages are in millennia. It starts from the same tree and values as our own first run."""
    matrix, model, timing, _ = analysis(data, settings, run)
    patterns = Patterns(matrix, model)
    _require_possible(patterns, timing, settings)
    state, relaxed = (
        started(matrix, patterns, timing, settings, run).chains[0].state,
        timing.clock == "relaxed",
    )
    root = Element(
        "beast",
        version="2.7",
        namespace=":".join(f"beast.base.{name}" for name in _PACKAGES.split()),
    )
    parts = _alignments(root, patterns)
    chain = _add(
        root,
        "run",
        "MCMC",
        id=":mcmc",
        chainLength=_STEPS,
        sampleFromPrior=str(settings.prior_only).lower(),
    )
    holder = _add(chain, "state", "State", storeEvery=_STEPS // 100)
    posterior = _add(chain, "distribution", "CompoundDistribution", id="posterior")
    prior, likelihood = (
        _add(posterior, "distribution", "CompoundDistribution", id=n)
        for n in ("prior", "likelihood")
    )
    _tree(holder, state, patterns, parts[0])
    values = _parameters(holder, prior, chain, state, priors_of(patterns, timing).parameters)
    if timing.tree_prior == "yule":
        _add(prior, "distribution", "YuleModel", tree="@:tree", birthDiffRate=values["growth"])
    else:
        coalescent = _add(prior, "distribution", "Coalescent")
        _add(coalescent, "populationModel", "ConstantPopulation", popSize=values["growth"])
        _add(coalescent, "treeIntervals", "TreeIntervals", tree="@:tree")
    defined: set[str] = set()
    for number, group in enumerate(timing.groups, 1):
        _group(prior, chain, group, number, defined)
    _likelihoods(likelihood, parts, patterns, values, relaxed)
    if relaxed:
        _add(
            holder,
            "stateNode",
            "RealParameter",
            id=":paces",
            value=1.0,
            lower=0,
            dimension=2 * len(patterns.languages) - 2,
        )
        _add(prior, "distribution", "Prior", x="@:paces", distr="@:spread")
        _add(chain, "operator", "ScaleOperator", parameter="@:paces", scaleFactor=0.5, weight=30)
    for spec, weight, more in (
        ("ScaleOperator", 3, {"scaleFactor": 0.9}),
        ("ScaleOperator", 3, {"scaleFactor": 0.9, "rootOnly": "true"}),
        ("beast.base.evolution.operator.Uniform", 30, {}),
        ("SubtreeSlide", 15, {"size": 0.1}),
        ("Exchange", 15, {}),
        ("Exchange", 3, {"isNarrow": "false"}),
        ("WilsonBalding", 3, {}),
    ):
        _add(chain, "operator", spec, tree="@:tree", weight=weight, **more)
    if values["rate"].startswith("@"):
        _add(
            chain,
            "operator",
            "UpDownOperator",
            up=values["rate"],
            down="@:tree",
            scaleFactor=0.9,
            weight=5,
        )
    log = _add(chain, "logger", "Logger", fileName="$(filebase).log", logEvery=1000)
    for name in (
        "posterior",
        "likelihood",
        "prior",
        *(value[1:] for value in values.values() if value[0] == "@"),
    ):
        _add(log, "log", idref=name)
    _add(log, "log", "TreeStatLogger", id="tree:", tree="@:tree")
    _add(
        _add(chain, "logger", "Logger", fileName="$(filebase).trees", logEvery=1000, mode="tree"),
        "log",
        idref=":tree",
    )
    _add(_add(chain, "logger", "Logger", logEvery=10_000), "log", idref="posterior")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
