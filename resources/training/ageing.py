"""Ageing a wordlist by made-up sound laws and affixes. Most training lists are shallow families."""

from __future__ import annotations

import random
from collections import defaultdict

from stammbaum.model.wordlist import Word
from stammbaum.phonetics.classes import TONE, VOWEL, asjp_as_ipa, classify, is_asjp
from stammbaum.phonetics.segments import sounds

# What each ASJP class commonly becomes; a dot is loss.
_OUTCOMES = {
    "p": "f b h w .", "b": "p v w m", "t": "d s ts ʔ r", "d": "t r l z n", "k": "x tʃ ɡ ʔ h .",
    "g": "k ɣ dʒ ŋ .", "s": "h ʃ t z .", "S": "s x tʃ", "C": "ʃ ts t s", "c": "s t", "m": "n b w",
    "n": "ŋ l d ɲ", "N": "n ɡ .", "r": "l j ɣ z .", "l": "r n j w .", "w": "v b ɡ .", "y": "dʒ z .",
    "h": ". x", "7": ". k", "f": "h p", "v": "w b", "x": "h k .", "a": "o e ə", "e": "i a ə",
    "i": "e ə ɨ", "o": "u a", "u": "o i ə", "3": "a i u", "E": "e a",
}  # fmt: skip


def aged(words: list[Word], seed: int) -> list[Word]:
    chance = random.Random(seed)
    by_language: dict[int, list[Word]] = defaultdict(list)
    for word in words:
        by_language[word.language].append(word)
    spell = asjp_as_ipa if is_asjp(sound for word in words for sound in sounds(word)) else str
    wear, affixing = chance.uniform(0.1, 0.8), chance.uniform(0, 0.5)
    changed = []
    for group in by_language.values():
        forms = [
            [s for s in map(spell, sounds(word)) if classify(s).sonority != TONE] or ["a"]
            for word in group
        ]
        laws = {
            (sound, where): chance.choice(outcomes.split())
            for sound, outcomes in _OUTCOMES.items()
            for where in ("first", "inner", "last")
            if chance.random() < 0.4 * wear
        }
        affixes = [chance.choice(forms)[:2] for _ in range(chance.choice((2, 5, 40)))]
        opens, rate = chance.random() < wear / 2, chance.uniform(0, 2 * affixing)
        for word, form in zip(group, forms, strict=True):
            places = ["first", *["inner"] * (len(form) - 2), "last"]
            new = [
                laws.get((classify(s).asjp, where), s)
                for s, where in zip(form, places, strict=False)
            ]
            if opens and len(new) > 2 and classify(new[-1]).sonority != VOWEL:
                new.pop()
            if chance.random() < rate:
                affix = chance.choice(affixes)
                new = affix + new if affixes.index(affix) % 2 else new + affix
            changed.append(word._replace(segments=" ".join(s for s in new if s != ".") or form[0]))
    return changed
