"""Random work on a real project, followed in a model that is only dictionaries."""

import copy
import random

import pytest

import stammbaum
from stammbaum.model.character_rows import row_of
from stammbaum.model.fingerprint import ASPECTS
from stammbaum.model.run import Run
from stammbaum.project import characters, codec, edits
from stammbaum.project.aligning import kept_aligned
from stammbaum.project.project import Project, load
from tests.support.wordlists import long_text, partition, placed, simulate


def seen(project):
    wordlist, matrix = project.wordlist, project.characters
    rows = [row_of(matrix, n) for n in range(len(matrix.characters))] if matrix else []
    return (
        {placed(wordlist, w): w.loan for w in wordlist.words.values()},
        partition(wordlist),
        {r.name: dict(r.cells) for r in rows},
    )


def expected(model):
    sets = {
        frozenset(w for w, own in model["sets"].items() if own == label)
        for label in model["sets"].values()
        if label
    }
    return model["loans"], sets, model["characters"]


def on_disk(project):
    return {
        table: {n: codec.dumps(codec.encode(table, row)) for n, row in rows.items()}
        for table, rows in project.tables.items()
    }


def work(project, model, chance, fresh):
    """One edit, made in both."""
    by_place = {placed(project.wordlist, w): w for w in project.wordlist.words.values()}
    a, b = chance.sample(sorted(by_place), 2)
    sets, kind = model["sets"], chance.randrange(9)
    if kind == 0 and sets[b]:
        sets[a] = sets[b]
        return edits.assign([by_place[a]], by_place[b].sets[0])
    if kind == 1 and sets[a] and sets[b]:
        sets.update(dict.fromkeys([w for w in sets if sets[w] == sets[b]], sets[a]))
        return edits.merge_sets(project, [by_place[a], by_place[b]])
    if kind == 2:
        sets[a], model["loans"][a] = None, False
        return edits.uncode([by_place[a]])
    if kind == 3:
        model["loans"][a] ^= True
        return edits.toggle([by_place[a]], "loan")
    if kind == 4 and len(sets) > 8:
        del sets[a], model["loans"][a]
        return edits.remove_words([by_place[a]])
    if kind == 5:
        model["characters"][fresh] = {}
        return characters.add(project, [fresh])
    if kind == 6 and model["characters"]:
        name = chance.choice(sorted(model["characters"]))
        model["characters"][name][a[0]] = state = chance.choice("123")
        return characters.fill(
            project, {(list(model["characters"]).index(name), ("state", a[0])): state}
        )
    if kind == 7:

        def renamed(place):
            return (fresh, *place[1:]) if place[0] == a[0] else place

        model["sets"], model["loans"] = (
            {renamed(w): v for w, v in model[k].items()} for k in ("sets", "loans")
        )
        for cells in model["characters"].values():
            cells.update({fresh: cells.pop(a[0])} if a[0] in cells else {})
        return edits.rename(project, "language", by_place[a].language, fresh)
    sets[a] = sets[b] = fresh
    return edits.new_set(project, [by_place[a], by_place[b]])


@pytest.mark.parametrize("seed", range(8))
def test_edits_merges_imports_undo_redo_and_reopening_follow_the_model(seed, file, tmp_path):
    chance, path, cells = random.Random(seed), tmp_path / "a.stammbaum", simulate(4, 4, seed)[2]
    stammbaum.convert(
        [file(long_text(cells)), file("Feature,Ardu,Čoka\nf1,1,2\nf2,1,?\n", "m.csv")],
        path,
        align=True,
    )
    sets = {(*place, form): (place[1], code) for place, (form, code) in cells.items()}
    models = [
        {
            "sets": sets,
            "loans": dict.fromkeys(sets, False),
            "characters": {"f1": {"Ardu": "1", "Čoka": "2"}, "f2": {"Ardu": "1"}},
        }
    ]
    project, now = Project(path), 0
    start = on_disk(project)
    for turn in range(70):
        step, model, fresh = (
            chance.choice(["edit"] * 5 + ["undo", "undo", "redo", "reopen", "import"]),
            copy.deepcopy(models[now]),
            f"new{turn}",
        )
        if step in ("reopen", "import"):
            project.close()
            if step == "import":
                words = [(fresh, "hand", "ima"), (fresh, fresh, "ŋa")]
                stammbaum.import_into(
                    path,
                    file(
                        "Language,Concept,Form\n" + "\n".join(map(",".join, words)), f"{fresh}.csv"
                    ),
                )
                model["sets"] |= dict.fromkeys(words)
                model["loans"] |= dict.fromkeys(words, False)
            project = Project(path)
        if step == "undo":
            assert bool(project.undo()) == (now > 0)
            now = max(now - 1, 0)
        elif step == "redo":
            assert bool(project.redo()) == (now < len(models) - 1)
            now = min(now + 1, len(models) - 1)
        elif step == "import" or (
            step == "edit"
            and project.apply(*kept_aligned(project, work(project, model, chance, fresh)))
        ):
            now += 1
            models[now:] = [model]
        assert seen(project) == expected(models[now])
    stored = load(path, Run())
    assert all(project.data.fingerprint(aspect) == stored.fingerprint(aspect) for aspect in ASPECTS)
    while project.undo():
        pass
    project.close()
    with Project(path) as again:
        assert on_disk(again) == start
