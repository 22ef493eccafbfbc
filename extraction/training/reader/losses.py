"""The loss of one batch, in its four parts."""

import math
from collections import Counter

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from extraction.reader.candidates import find_candidates, pair_inputs
from extraction.reader.labels import KINDS, RELATIONS, SAME_ENTITY, Head
from extraction.reader.tokens import Splitter
from extraction.training.reader.corpora import Text
from extraction.training.reader.network import Network
from extraction.training.reader.sampling import Example
from extraction.training.reader.targets import PairTargets, allowed_tags, pair_targets

WEIGHTS = {"relations": 1.0, "tags": 0.4, "kinds": 0.3, "links": 0.7}
_SHARPNESS = 2.0  # Of the soft maximum over an entity pair's mention pairs.
# bfloat16 is three times as fast where the processor has it, and far slower where it has not.
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def positive_weights(texts: list[Text]) -> Tensor:
    """The rarer a slot, the more a missed fact costs."""
    counts = Counter((text.head, s.name) for text in texts for s in text.statements if s.required)
    weights = [
        1.2 if head == Head.KNOWLEDGENET else np.clip((800 / max(counts[head, name], 1)) ** 0.5, 1.5, 3.5)
        for head, name in RELATIONS
    ]
    return torch.tensor(weights, dtype=torch.float32)


def losses(network: Network, splitter: Splitter, batch: list[Example], positives: Tensor) -> dict[str, Tensor]:
    rows = [splitter.inputs(example.pieces) for example in batch]
    # Few distinct shapes, because the matrix library compiles a kernel for each.
    width = 8 * math.ceil(max(row.shape[1] for row in rows) / 8)
    ids, shapes = torch.from_numpy(np.stack([np.pad(row, ((0, 0), (0, width - row.shape[1]))) for row in rows], 1))
    with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
        tags, kinds, views, attention = network.encoder(ids, shapes, padded=ids == 0)
    tags, kinds = tags[:, 1:].float(), kinds[:, 1:].float()
    probabilities = tags.detach().softmax(-1).numpy()
    allowed = np.ones(tags.shape, bool)
    targets, vectors = [], []
    for row, (example, *encoded) in enumerate(zip(batch, views.unbind(), attention.unbind(), strict=True)):
        allowed[row, : len(example.pieces)] = allowed_tags(example)
        if target := pair_targets(example, find_candidates(example.pieces, probabilities[row])):
            described = pair_inputs(example.pieces, target.bounds, target.pairs)
            vectors.append(network.pairs.represent(*encoded, *map(torch.from_numpy, described)))
            targets.append(target)
    parts = {"tags": _any_of(tags, allowed), "kinds": _kind_loss(batch, kinds)}
    if targets:
        sizes = list(map(len, vectors))
        with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
            logits = network.pairs.score(functional.pad(torch.cat(vectors), (0, 0, 0, -sum(sizes) % 256)))
        scored = list(zip(logits[: sum(sizes)].float().split(sizes), targets, strict=True))
        parts["relations"] = torch.stack([_relation_loss(*pair, positives) for pair in scored]).sum()
        parts["links"] = torch.stack([_link_loss(*pair) for pair in scored]).sum()
    return parts


def _any_of(logits: Tensor, allowed: np.ndarray) -> Tensor:
    """Cross-entropy where any of the allowed classes is right."""
    return (logits.logsumexp(-1) - logits.masked_fill(torch.from_numpy(~allowed), -1e4).logsumexp(-1)).sum()


def _kind_loss(batch: list[Example], kinds: Tensor) -> Tensor:
    places, allowed = [], []
    for row, example in enumerate(batch):
        for number, (first, last, _) in example.gold.items():
            places.append((row, first, last))
            allowed.append([kind in example.text.mentions[number].kinds for kind in KINDS])
    rows, firsts, lasts = torch.tensor(places, dtype=torch.long).view(-1, 3).T
    return _any_of(kinds[rows, firsts] + kinds[rows, lasts], np.array(allowed, bool).reshape(-1, len(KINDS)))


def _relation_loss(logits: Tensor, target: PairTargets, positives: Tensor) -> Tensor:
    used = np.flatnonzero(target.known.any(0))
    logits, groups = logits[:, used], torch.from_numpy(target.groups)
    if len(target.truth) < len(groups):
        powers = (_SHARPNESS * logits.double()).exp()
        logits = (
            powers.new_zeros(len(target.truth), len(used)).index_add(0, groups, powers).log() / _SHARPNESS
        ).float()
    else:
        logits = logits[groups.argsort()]
    truth, known = (torch.from_numpy(table[:, used]).float() for table in (target.truth, target.known))
    return functional.binary_cross_entropy_with_logits(
        logits, truth, known, reduction="sum", pos_weight=positives[used]
    )


def _link_loss(logits: Tensor, target: PairTargets) -> Tensor:
    """Each mention chooses among the names in its window, or none, whose logit is 0."""
    table = logits.new_zeros(target.same.shape).index_put(
        tuple(torch.from_numpy(target.pairs).T), logits[:, SAME_ENTITY]
    )
    table = functional.pad(table.masked_fill(torch.from_numpy(~target.antecedents), -1e4), (0, 1))
    right = target.antecedents & target.same
    return _any_of(table, np.column_stack([right, ~right.any(1)]))
