"""These need the `train` extra, so pytest runs them only when it is given this file by name."""

import pytest
import torch
from tokenizers import Tokenizer

from extraction.errors import InputError
from extraction.reader.reader import Reader
from extraction.training.reader import training
from extraction.training.reader.corpora import training_texts
from extraction.training.reader.export import export
from extraction.training.reader.network import Network


@pytest.fixture
def fit(data, tokenizer, tmp_path):
    def run(checkpoint, epochs, seed=0):
        torch.manual_seed(seed)
        network = Network(Tokenizer.from_str(tokenizer).compile().get_vocab_size(), layers=1)
        training.fit(network, tokenizer, list(training_texts(data)), tmp_path / checkpoint, epochs, seed)
        return network

    return run


def test_an_interrupted_run_resumes_to_the_same_weights(fit, monkeypatch):
    whole, steps, losses = fit("whole.pt", 4), [], training.losses

    def stop_at_the_third_step(*arguments):
        steps.append(arguments)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return losses(*arguments)

    monkeypatch.setattr(training, "losses", stop_at_the_third_step)
    with pytest.raises(KeyboardInterrupt):
        fit("parts.pt", 4)
    torch.testing.assert_close(fit("parts.pt", 4).state_dict(), whole.state_dict(), rtol=0, atol=0)
    assert len(steps) == 5


def test_another_runs_checkpoint_is_refused(fit):
    fit("reader.pt", 1)
    with pytest.raises(InputError, match="other texts, epochs or seed"):
        fit("reader.pt", 1, seed=1)


def test_exported_weights_know_what_was_taught(fit, data, tokenizer, tmp_path):
    export(fit("reader.pt", 50), tokenizer, tmp_path / "weights")
    text = next(training_texts(data))
    relations = Reader(tmp_path / "weights").read(text.text, text.sentences).relations
    found = {(r.subject.cut(text.text), r.slot, r.object.cut(text.text)) for r in relations if r.probability > 0.5}
    assert ("Ida Brandt", "per:title", "painter") in found
    assert ("Ida Brandt", "per:title", "Bremen") not in found
