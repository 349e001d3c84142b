"""What every declared method owes its callers."""

import functools
import re
from dataclasses import replace

import pytest

import stammbaum
from stammbaum.methods import METHODS
from stammbaum.model.errors import Cancelled, StammbaumError
from stammbaum.model.result import Result
from stammbaum.model.run import Run
from stammbaum.model.tree import TreeSample
from stammbaum.project import codec

every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


@functools.cache
def data_for(method):
    """The example, with a sample of trees for the methods that start from one."""
    data = stammbaum.example()
    if method.accepts(data):
        return data
    trees = TreeSample(
        tuple(stammbaum.tree(data, name).value for name in ("nj", "upgma", "parsimony"))
    )
    return replace(data, results=(Result(trees, "Trees", id=1),))


@every_method
def test_one_seed_gives_one_result_at_any_thread_count(method):
    one, two = (method(data_for(method), {}, Run(7, threads)) for threads in (1, 2))
    assert codec.encode("result", one) == codec.encode("result", two)
    assert one.seed == 7 and re.search("100 meanings|3 trees|12 languages", one.summary)


@every_method
def test_it_stops_when_cancelled_midway(method):
    stages = []
    run = Run(
        on_progress=lambda stage, share: stages.append(stage) or (stages[1:] and run.cancel())
    )
    with pytest.raises(Cancelled):
        method(data_for(method), {}, run)


@every_method
def test_its_result_survives_the_project_file_and_can_be_repeated(method, tmp_path):
    result = getattr(stammbaum, method.command)(
        data_for(method), method.name, out=tmp_path / "a.stammbaum"
    )
    data = stammbaum.read(tmp_path / "a.stammbaum")
    stored = data.results[-1]
    assert codec.encode("result", stored.value) == codec.encode("result", result.value)
    assert data.is_current(stored)
    again = method(data, stored.settings, Run(stored.seed))
    assert codec.encode("result", again.value) == codec.encode("result", result.value)


@every_method
def test_its_settings_explain_themselves_and_are_checked(method):
    assert all(field.title and field.description for field in method.settings.model_fields.values())
    with pytest.raises(StammbaumError, match="‘colour’: is not a setting"):
        method(data_for(method), {"colour": 1}, Run())
