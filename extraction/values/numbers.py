"""Whole numbers, in digits or in words."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"hundred": 100, "thousand": 1_000, "million": 1_000_000}
_DIGITS = re.compile(r"(\d{1,3}(?:[,’' ]\d{3}){1,4}|\d{1,12}(?:\.\d{1,6}(?= ))?)\+?(?: (hundred|thousand|million))?")

NUMBER_WORDS = frozenset(_WORDS | _SCALES)


def read_number(text: str) -> int | None:
    text = " ".join(text.lower().split())
    if digits := _DIGITS.fullmatch(text):
        return round(float(re.sub(r"[,’' ]", "", digits[1])) * _SCALES.get(digits[2], 1))
    parts = text.replace("-", " ").split()
    if not parts or parts[0] not in _WORDS or not NUMBER_WORDS.issuperset(parts):
        return None
    total = 0
    for part in parts:
        if part in _WORDS:
            total += _WORDS[part]
        else:
            group = total % (1_000 if part == "hundred" else 1_000_000)
            total += group * (_SCALES[part] - 1)
    return total
