import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stammbaum
from stammbaum.cognacy.fitting import alignments, fitted
from stammbaum.model.run import Run
from stammbaum.model.wordlist import Word
from stammbaum.phonetics.alignment import Alignment, Unit, is_stale, morphemes_of
from stammbaum.phonetics.segments import tokens
from stammbaum.project import aligning, edits

STEPS = "insert_gap remove_gap slide_left slide_right join split cut leave_out".split()


def words(*rows):
    """A row with gaps is hand-made."""
    return [
        Word(
            n,
            n,
            1,
            row.replace(" ", "").replace("-", ""),
            " ".join(c for c in row.split() if c not in "-()"),
            sets=(1,),
            alignment=row if "-" in row else "",
        )
        for n, row in enumerate(rows, 1)
    ]


def texts(alignment):
    return [alignment.text(n) for n in range(len(alignment.rows))]


@pytest.mark.parametrize(
    ("step", "chosen", "column", "expected", "cursor"),
    [
        ("insert_gap", [0], 1, ["t - a k -", "tʰ a - k u"], 2),
        ("remove_gap", [1], 3, ["t a k -", "tʰ a k u"], 2),
        ("slide_right", [0], 2, ["t a k -", "tʰ a k u"], 2),
        ("slide_left", [1], 3, ["t a k -", "tʰ a k u"], 2),
        ("slide_left", [0], 0, ["t - a k - -", "- tʰ a - k u"], 0),
        ("join", [1], 3, ["t a k -", "tʰ a - ku"], 3),
        ("split", [1], 0, ["t - a k - -", "t ʰ a - k u"], 0),
        ("cut", [0, 1], 2, ["t a + k - -", "tʰ a + - k u"], 3),
        ("leave_out", [0], 4, ["t a k - ( - )", "tʰ a - k ( u )"], 4),
    ],
)
def test_each_step(step, chosen, column, expected, cursor):
    members = words("t a k - -", "tʰ a - k u")
    edit, moved = aligning.step(
        "", list(map(Unit, members)), fitted(members), getattr(Alignment, step), chosen, column
    )
    assert ([change.after.alignment for change in edit.changes], moved) == (expected, cursor)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(STEPS), st.sets(st.integers(0, 2), min_size=1), st.integers(0, 9)
        ),
        max_size=12,
    ),
    st.booleans(),
)
def test_after_any_steps_the_rows_are_level_and_spell_their_words(steps, by_morpheme):
    members = [
        Word(n, n, 1, text.replace(" ", ""), text, parts=(1, 2))
        for n, text in enumerate(["tʃ a + k u", "tʰ aː n + k", "s a + ŋ g u"])
    ]
    letters = [word.form.replace("+", "") for word in members]
    for step, chosen, column in steps:
        units = [morphemes_of(word)[0] if by_morpheme else Unit(word) for word in members]
        (shown,) = alignments([[unit.as_word() for unit in units]], Run())
        assert len(set(map(len, shown.rows))) == 1
        edit, _ = aligning.step("", units, shown, getattr(Alignment, step), sorted(chosen), column)
        members = [change.after for change in edit.changes] or members
        assert not any(map(is_stale, members))
        assert ["".join(tokens(word)).replace("+", "") for word in members] == letters
        assert all(
            word.parts[0] == 1 and len(word.parts) == len(morphemes_of(word)) for word in members
        )


def without_empty_columns(rows):
    return [
        column
        for column in zip(*(row.split() for row in rows), strict=True)
        if set(column) != {"-"}
    ]


@pytest.mark.parametrize("seed", range(20))
def test_newcomers_only_ever_add_gap_columns_to_hand_made_rows(seed):
    chance = random.Random(seed)
    hand = [
        " ".join(chance.sample([*chance.choices("ptkaiun", k=4), "-", "-"], 6)) for _ in range(3)
    ]
    new = [" ".join(chance.choices("ptkaiun+", k=chance.randint(1, 8))) for _ in range(2)]
    rows = texts(fitted(words(*hand, *new)))
    assert without_empty_columns(rows[:3]) == without_empty_columns(hand)
    assert [row.replace("-", "").split() for row in rows[3:]] == [row.split() for row in new]


def test_a_newcomer_goes_where_its_sounds_belong_and_brackets_stay():
    assert texts(fitted(words("t a - k ( u )", "d a n k ( - )", "a k u"))) == [
        "t a - k ( u )",
        "d a n k ( - )",
        "- a - k ( u )",
    ]


def test_a_corrected_word_keeps_its_morphemes_and_flags_only_its_own_row():
    first, second = words("t a - + k u", "t a n + k -")
    first = edits.respelled(first._replace(form="taku"), "tʰakul")
    assert first.segments == "tʰ a + k u l" and is_stale(first) and not is_stale(second)
    assert without_empty_columns(texts(fitted([first, second]))[1:]) == [(c,) for c in "tan+k"]


def rows_in(path):
    return {word.key: word.alignment for word in stammbaum.read(path).wordlist.words.values()}


def test_hand_made_alignments_survive_recoding_the_project_and_export(shared, tmp_path):
    source, project = shared / "as-saved/turkic.tsv", tmp_path / "t.stammbaum"
    before = rows_in(source)
    stammbaum.convert(source, project)
    wordlist = stammbaum.read(source).wordlist
    sets = [
        [w.key for w in wordlist.words.values() if w.sets == word.sets]
        for word in (wordlist.words[1], wordlist.words[30])
    ]
    assert sets[0] != sets[1]
    with stammbaum.edit(project) as editor:
        editor.merge(sets[0][0], sets[1][0])
    for name in ("out.tsv", "out.zip", "out.xlsx"):
        stammbaum.convert(
            project, tmp_path / name, program="edictor" if name == "out.tsv" else None
        )
        after = rows_in(tmp_path / name)
        assert {key for key in before if before[key] != after[key]} <= {*sets[0], *sets[1]}
        assert len({len(after[key].split()) for key in sets[0] + sets[1]}) == 1
        for keys in sets:
            assert without_empty_columns([after[k] for k in keys]) == without_empty_columns(
                [before[k] for k in keys]
            )
