"""The neural reader: mentions, what they refer to, and the relations between them."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np

from extraction.reader.labels import Head
from extraction.reader.model import Model
from extraction.reader.reading import Link, Mention, Reading, Relation
from extraction.reader.tokens import windows
from extraction.reader.window import Window
from extraction.records import Span
from extraction.words import DATA

SHIPPED = Path(str(DATA / "reader"))
WINDOW, OVERLAP = 384, 64  # In word pieces.


class Reader:
    """It starts no thread, so it can be loaded before a fork."""

    def __init__(self, folder: Path | str = SHIPPED) -> None:
        self._model = Model(Path(folder))

    def read(
        self,
        text: str,
        sentences: Sequence[Span],
        hints: Iterable[Span] = (),
        heads: Collection[Head] = (Head.SLOTS, Head.WIKI),
    ) -> Reading:
        """Read these sentences of the text. `hints` are mentions to score besides those that the reader finds."""
        pieces = self._model.splitter.split(text, sentences)
        hinted = {span: bounds for span in sorted(set(hints)) if (bounds := pieces.covering(span))}
        hint_spans, hint_bounds = list(hinted), np.array(list(hinted.values()), np.int64).reshape(-1, 2)
        tags = np.empty((len(pieces), 2, 3), np.float32)
        mentions: dict[Span, Mention] = {}
        links: list[Link] = []
        relations: list[Relation] = []
        done = 0
        for part in windows(pieces, WINDOW, OVERLAP):
            # What two windows share is decided by the first, which saw more of what came before.
            seen = done - part.start
            encoded = self._model.encode(pieces[part])
            tags[done : part.stop] = encoded.tags[seen:]
            done = part.stop
            inside = np.flatnonzero((hint_bounds[:, 0] >= part.start) & (hint_bounds[:, 1] < part.stop))
            given = {hint_spans[i]: tuple((hint_bounds[i] - part.start).tolist()) for i in inside}
            window = Window(text, encoded._replace(tags=tags[part]), given, seen)
            for mention in window.mentions:
                mentions.setdefault(mention.span, mention)
            window_links, window_relations = window.score(self._model, heads)
            links += window_links
            relations += window_relations
        return Reading([mentions[span] for span in sorted(mentions)], sorted(links), sorted(relations))
