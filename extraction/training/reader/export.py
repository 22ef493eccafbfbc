"""Write a trained network as the files that the reader loads."""

from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from extraction.reader.model import ENCODER_FILE, PAIRS_FILE, TOKENIZER_FILE
from extraction.training.reader.network import Network


def export(network: Network, tokenizer: str, folder: Path) -> None:
    network.eval()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / TOKENIZER_FILE).write_text(tokenizer, "utf-8")
    ids = torch.ones(1, 9, dtype=torch.long)
    with torch.no_grad():
        _, _, views, attention = network.encoder(ids, ids)
    bounds, pairs = torch.tensor([[1, 2], [4, 4], [6, 7]]), torch.tensor([[0, 1], [2, 0]])
    _write(
        network.encoder,
        {"ids": (ids, [1]), "shapes": (ids, [1])},
        {"tags": [1], "kinds": [1], "views": [1], "attention": [2, 3]},
        folder / ENCODER_FILE,
    )
    _write(
        network.pairs,
        {
            "views": (views[0], [0]),
            "attention": (attention[0], [1, 2]),
            "bounds": (bounds, [0]),
            "pairs": (pairs, [0]),
            "features": (torch.zeros(2, 3, dtype=torch.long), [0]),
        },
        {"logits": [0]},
        folder / PAIRS_FILE,
    )


def _write(
    module: nn.Module, inputs: dict[str, tuple[Tensor, list[int]]], outputs: dict[str, list[int]], path: Path
) -> None:
    """Trace with each input's example and its variable axes, then quantise."""
    axes = {name: numbers for name, (_, numbers) in inputs.items()} | outputs
    with TemporaryDirectory() as scratch:
        exact = Path(scratch) / path.name
        torch.onnx.export(
            module,
            tuple(example for example, _ in inputs.values()),
            exact,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in numbers} for name, numbers in axes.items()},
            opset_version=20,
            dynamo=False,
        )
        # Without the reduced range, sums overflow on processors that lack VNNI.
        quantize_dynamic(exact, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
