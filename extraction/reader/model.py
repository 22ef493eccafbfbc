"""The trained network under onnxruntime."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from scipy.special import softmax

from extraction.reader.candidates import pair_inputs
from extraction.reader.labels import SAME_ENTITY
from extraction.reader.tokens import Pieces, Splitter

ENCODER_FILE, PAIRS_FILE, TOKENIZER_FILE = "encoder.onnx", "pairs.onnx", "tokenizer.json"
_MENTIONS_AT_ONCE = 64  # On each side of a pair. Memory grows with the square, and a list of names has hundreds.


class Encoded(NamedTuple):
    pieces: Pieces
    tags: np.ndarray  # Probabilities, by piece, layer and tag.
    kinds: np.ndarray  # Logits, by piece and kind. A mention's are the sum of its first and last piece's.
    views: np.ndarray
    attention: np.ndarray


class Model:
    def __init__(self, folder: Path) -> None:
        self.splitter = Splitter((folder / TOKENIZER_FILE).read_text("utf-8"))
        self._encoder, self._pairs = _load(folder / ENCODER_FILE), _load(folder / PAIRS_FILE)

    def encode(self, pieces: Pieces) -> Encoded:
        """One window at a time: a batch is no faster, and its shared int8 scale lets one text sway another's scores."""
        ids, shapes = self.splitter.inputs(pieces)[:, None]
        tags, kinds, views, attention = self._encoder.run(None, {"ids": ids, "shapes": shapes})
        return Encoded(pieces, softmax(tags[0, 1:-1], axis=-1), kinds[0, 1:-1], views[0], attention[0])

    def score(self, window: Encoded, bounds: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        """Return the logits of each pair of mentions."""
        bounds, pairs, features = pair_inputs(window.pieces, bounds, pairs)
        blocks = (pairs // _MENTIONS_AT_ONCE) @ [len(bounds), 1]
        logits = np.empty((len(pairs), SAME_ENTITY + 1), np.float32)
        for block in np.unique(blocks):
            rows = blocks == block
            used, local = np.unique(pairs[rows], return_inverse=True)
            inputs = {"bounds": bounds[used], "pairs": local.reshape(-1, 2), "features": features[rows]}
            (logits[rows],) = self._pairs.run(None, inputs | {"views": window.views, "attention": window.attention})
        return logits


def _load(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # No thread pool, so a fork is safe.
    # That fused kernel is several times slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
