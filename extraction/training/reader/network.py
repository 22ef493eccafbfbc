"""The network: a BERT encoder with taggers, and a scorer of mention pairs."""

import json
import re
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from extraction.reader.candidates import PAIR_FEATURES
from extraction.reader.labels import KINDS, SAME_ENTITY
from extraction.reader.tokens import SHAPES

BASE_MODEL = "sentence-transformers/all-MiniLM-L12-v2"
LAYERS, WIDTH, HEADS, POSITIONS = 12, 384, 12, 512
PAIR_WIDTH = 256
_VIEWS = 6  # Of a piece: as the first or last of a subject or a value, as context, and as lying between them.
# English text needs no piece in another script, and the weights must stay under 35 MB.
_UNNEEDED_PIECE = re.compile(r"\[unused\d+\]|(##)?[\u0250-\u1fff\u2c00-\uffff]+")


class Dropout(nn.Module):
    """Cuts its masks from one stock, because drawing them anew takes a tenth of a step on a CPU."""

    def __init__(self, rate: float = 0.1) -> None:
        super().__init__()
        self.stock = ((torch.rand(1 << 23, generator=torch.Generator().manual_seed(0)) > rate) / (1 - rate)).bfloat16()

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        start = int(torch.randint(len(self.stock) - values.numel(), ()))
        return values * self.stock[start : start + values.numel()].view_as(values)


class Block(nn.Module):
    def __init__(self, dropout: Dropout) -> None:
        super().__init__()
        self.attend = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.widen = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrow = nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.second_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.dropout = dropout

    def forward(self, hidden: Tensor, padding: Tensor | None) -> tuple[Tensor, Tensor]:
        rows, length, _ = hidden.shape
        query, key, value = self.attend(hidden).view(rows, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4).unbind()
        scores = (query * (WIDTH // HEADS) ** -0.5) @ key.transpose(2, 3)
        attention = (scores if padding is None else scores + padding.to(scores.dtype)).softmax(-1)
        attended = (attention @ value).transpose(1, 2).reshape(rows, length, WIDTH)
        hidden = self.first_norm(hidden + self.dropout(self.merge(attended)))
        return self.second_norm(hidden + self.dropout(self.narrow(functional.gelu(self.widen(hidden))))), attention


class Encoder(nn.Module):
    def __init__(self, vocabulary: int, layers: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(vocabulary, WIDTH).requires_grad_(False)
        self.positions = nn.Embedding(POSITIONS, WIDTH)
        self.shapes = nn.Embedding.from_pretrained(torch.zeros(SHAPES, WIDTH), freeze=False)
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.dropout = Dropout()
        self.blocks = nn.ModuleList(Block(self.dropout) for _ in range(layers))
        self.tags = nn.Linear(WIDTH, 2 * 3)
        self.kinds = nn.Linear(WIDTH, len(KINDS))
        self.views = nn.Linear(WIDTH, _VIEWS * PAIR_WIDTH)

    def forward(
        self, ids: Tensor, shapes: Tensor, padded: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Return each piece's tag logits, kind logits and views, and the last layer's attention."""
        hidden = self.pieces(ids) + self.shapes(shapes) + self.positions(torch.arange(ids.shape[1]))
        hidden = self.dropout(self.norm(hidden))
        padding = None if padded is None else padded[:, None, None, :] * -1e4
        for block in self.blocks:
            hidden, attention = block(hidden, padding)
        hidden = self.dropout(hidden)
        return self.tags(hidden).unflatten(2, (2, 3)), self.kinds(hidden), self.views(hidden), attention


class PairScorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Embedding.from_pretrained(torch.zeros(PAIR_FEATURES, PAIR_WIDTH), freeze=False)
        self.score = nn.Sequential(nn.Linear(2 * PAIR_WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, SAME_ENTITY + 1))
        nn.init.constant_(self.score[2].bias, -5)

    def represent(self, views: Tensor, attention: Tensor, bounds: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """Return a vector for each pair of mentions in one window."""
        views = views.float()
        *edges, context, between = views.split(PAIR_WIDTH, dim=1)
        first, last = bounds.unbind(1)
        subjects, values = pairs.unbind(1)
        subject = (edges[0].index_select(0, first) + edges[1].index_select(0, last)).index_select(0, subjects)
        value = (edges[2].index_select(0, first) + edges[3].index_select(0, last)).index_select(0, values)

        # The pieces that both mentions attend to (Zhou et al. 2021).
        looks = (attention.index_select(1, first) + attention.index_select(1, last)).float().permute(2, 1, 0)
        looks = looks.contiguous()
        shared = (looks @ looks.transpose(1, 2)).flatten(1).index_select(1, subjects * bounds.shape[0] + values).T
        attended = shared / (shared.sum(1, keepdim=True) + 1e-9) @ context

        start = torch.minimum(last[subjects], last[values])
        stop = torch.maximum(torch.maximum(first[subjects], first[values]) - 1, start)
        totals = between.cumsum(0)
        middle = (totals.index_select(0, stop) - totals.index_select(0, start)) / (stop - start + 1)[:, None]
        return torch.cat([subject + value + attended + middle + self.features(features).sum(1), subject * value], 1)

    def forward(self, views: Tensor, attention: Tensor, bounds: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        return self.score(self.represent(views, attention, bounds, pairs, features))


class Network(nn.Module):
    def __init__(self, vocabulary: int, layers: int = LAYERS) -> None:
        super().__init__()
        self.encoder = Encoder(vocabulary, layers)
        self.pairs = PairScorer()


def pretrained() -> tuple[Network, str]:
    """Download the base model. Return a network that starts from it, and its tokenizer as JSON."""
    tokenizer = json.loads(Path(hf_hub_download(BASE_MODEL, "tokenizer.json")).read_bytes())
    kept = {piece: row for piece, row in tokenizer["model"]["vocab"].items() if not _UNNEEDED_PIECE.fullmatch(piece)}
    tokenizer["model"]["vocab"] = {piece: row for row, piece in enumerate(kept)}
    # Without added tokens, "[SEP]" in a document is ordinary text.
    tokenizer.update(added_tokens=[], truncation=None, padding=None, post_processor=None)

    base = load_file(hf_hub_download(BASE_MODEL, "model.safetensors"))
    weights = {
        "pieces.weight": base["embeddings.word_embeddings.weight"][list(kept.values())],
        "positions.weight": base["embeddings.position_embeddings.weight"]
        + base["embeddings.token_type_embeddings.weight"][0],
    }
    sources = {
        "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "merge": ["attention.output.dense"],
        "first_norm": ["attention.output.LayerNorm"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
        "second_norm": ["output.LayerNorm"],
    }
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = base[f"embeddings.LayerNorm.{part}"]
        for layer in range(LAYERS):
            for ours, theirs in sources.items():
                stacked = [base[f"encoder.layer.{layer}.{name}.{part}"] for name in theirs]
                weights[f"blocks.{layer}.{ours}.{part}"] = torch.cat(stacked)
    network = Network(len(kept))
    network.encoder.load_state_dict(network.encoder.state_dict() | weights)
    return network, json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":"))
