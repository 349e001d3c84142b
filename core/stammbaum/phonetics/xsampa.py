"""X-SAMPA (Wells 1995), which spells the IPA with the keys of any keyboard."""

from __future__ import annotations

import re
import unicodedata

_PAIRS = r"""
b_< ɓ  d` ɖ  d_< ɗ  g ɡ  g_< ɠ  h\ ɦ  j\ ʝ  l` ɭ  l\ ɺ  n` ɳ  p\ ɸ  r` ɽ  r\ ɹ  r\` ɻ  s` ʂ  s\ ɕ
t` ʈ  v\ ʋ  x\ ɧ  z` ʐ  z\ ʑ  A ɑ  B β  B\ ʙ  C ç  D ð  E ɛ  F ɱ  G ɣ  G\ ɢ  G\_< ʛ  H ɥ  H\ ʜ
I ɪ  I\ ᵻ  J ɲ  J\ ɟ  J\_< ʄ  K ɬ  K\ ɮ  L ʎ  L\ ʟ  M ɯ  M\ ɰ  N ŋ  N\ ɴ  O ɔ  O\ ʘ  P ʋ  Q ɒ
R ʁ  R\ ʀ  S ʃ  T θ  U ʊ  U\ ᵿ  V ʌ  W ʍ  X χ  X\ ħ  Y ʏ  Z ʒ  " ˈ  % ˌ  ' ʲ  : ː  :\ ˑ  @ ə
@\ ɘ  @` ɚ  { æ  } ʉ  1 ɨ  2 ø  3 ɜ  3\ ɞ  4 ɾ  5 ɫ  6 ɐ  7 ɤ  8 ɵ  9 œ  & ɶ  ? ʔ  ?\ ʕ  <\ ʢ
>\ ʡ  ^ ꜛ  ! ꜜ  !\ ǃ  |\ ǀ  |\|\ ǁ  =\ ǂ  -\ ‿  ` ˞  _> ʼ  _?\ ˤ  _G ˠ  _h ʰ  _j ʲ  _l ˡ  _n ⁿ  _w ʷ
""".split()
_COMBINING = r"""
_" 308  _+ 31F  _- 320  _/ 30C  _0 325  = 329  _= 329  _\ 302  _^ 32F  _} 31A  ~ 303  _~ 303
_A 318  _a 33A  _B 30F  _c 31C  _d 32A  _e 334  _F 302  _H 301  _k 330  _L 300  _M 304  _m 33B
_N 33C  _O 339  _o 31E  _q 319  _R 30C  _r 31D  _T 30B  _t 324  _v 32C  _X 306  _x 33D  __ 361
""".split()
CODES = {
    **dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True)),
    **{code: chr(int(n, 16)) for code, n in zip(_COMBINING[::2], _COMBINING[1::2], strict=True)},
    **{f"_{level}": sign for level, sign in enumerate("¹²³⁴⁵", 1)},
}
_CODE = re.compile("|".join(map(re.escape, sorted(CODES, key=len, reverse=True))))


def to_ipa(text: str) -> str:
    return unicodedata.normalize("NFC", _CODE.sub(lambda found: CODES[found[0]], text))
