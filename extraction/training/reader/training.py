"""The training loop. Stopped and started again, it ends with the same weights."""

import logging
import time
import zlib
from collections import Counter
from pathlib import Path
from random import Random

import torch

from extraction.errors import InputError
from extraction.reader.reader import SHIPPED
from extraction.reader.tokens import Splitter
from extraction.training.reader.corpora import Text, training_texts
from extraction.training.reader.export import export
from extraction.training.reader.losses import WEIGHTS, losses, positive_weights
from extraction.training.reader.network import Network, pretrained
from extraction.training.reader.sampling import batches

log = logging.getLogger(__name__)

EPOCHS = 9
SEED = 0
_BODY_RATE, _HEAD_RATE = 1.5e-4, 1e-3
_WARM_UP, _DECAY = 0.04, 0.75  # Shares of the run.
_CHECKPOINT_STEPS = 100


def train_reader(data: Path, checkpoint: Path) -> None:
    """Train on the sets in `data`, going on from the checkpoint if there is one, and replace the shipped weights."""
    texts = list(training_texts(data))
    torch.set_flush_denormal(True)
    torch.manual_seed(SEED)
    network, tokenizer = pretrained()
    fit(network, tokenizer, texts, checkpoint, EPOCHS, SEED)
    export(network, tokenizer, SHIPPED)


def fit(network: Network, tokenizer: str, texts: list[Text], checkpoint: Path, epochs: int, seed: int) -> None:
    splitter = Splitter(tokenizer)
    positives = positive_weights(texts)
    optimiser = _optimiser(network)
    run = (zlib.crc32("".join(text.text for text in texts).encode()), epochs, seed)
    done = (0, 0)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        if saved["run"] != run:
            raise InputError(
                str(checkpoint), "it is from a run with other texts, epochs or seed; delete it to start again"
            )
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    network.train()
    totals: Counter[str] = Counter()
    started = time.monotonic()
    for epoch in range(done[0], epochs):
        plan = batches(texts, splitter, Random(f"{seed} {epoch}"))
        for step, batch in enumerate(plan, 1):
            if (epoch, step) <= done:
                continue
            torch.manual_seed(Random(f"{seed} {epoch} {step}").getrandbits(32))
            progress = (epoch + (step - 0.5) / len(plan)) / epochs
            for group, rate in zip(optimiser.param_groups, (_BODY_RATE, _HEAD_RATE), strict=True):
                group["lr"] = rate * min(progress / _WARM_UP, 1, (1 - progress) / _DECAY)
            parts = losses(network, splitter, batch, positives)
            optimiser.zero_grad()
            torch.stack([WEIGHTS[name] * loss for name, loss in parts.items()]).sum().div(50).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            totals.update({name: loss.item() for name, loss in parts.items()}, steps=1)
            if step % _CHECKPOINT_STEPS == 0 or step == len(plan):
                state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                torch.save(state | {"run": run, "done": (epoch, step)}, unfinished := checkpoint.with_suffix(".part"))
                unfinished.replace(checkpoint)
                means = ", ".join(f"{name} {totals[name] / totals['steps']:.1f}" for name in WEIGHTS)
                log.info(
                    "epoch %d, step %d of %d, %.0f s: %s", epoch + 1, step, len(plan), time.monotonic() - started, means
                )
                totals.clear()


def _optimiser(network: Network) -> torch.optim.Optimizer:
    encoder = network.encoder
    body = [encoder.positions, encoder.norm, encoder.blocks]
    heads = [encoder.shapes, encoder.tags, encoder.kinds, encoder.views, network.pairs]
    groups = [{"params": [p for module in modules for p in module.parameters()]} for modules in (body, heads)]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
