"""Features in plain words, for the pages that explain a confidence."""

from extraction.confidence.families import FURTHER, TABLE_2


def describe_feature(name: str) -> str:
    family, _, value = name.partition("=")
    meaning = TABLE_2.get(family) or FURTHER.get(family, family)
    return f"{meaning} ({value.replace('|', ', ')})" if value else meaning
