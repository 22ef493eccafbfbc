import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from extraction.pipelines.iirg.naive_bayes import NaiveBayes
from extraction.training.iirg.fitting import fit_naive_bayes


def test_the_stored_tables_predict_as_scikit_learn_does():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=300)
    words, lengths = (labels + random.integers(3, size=300))[:, None], random.normal(labels, 1 + labels)[:, None]
    rows = [{"word": str(word), "length": length} for word, length in zip(words[:, 0], lengths[:, 0], strict=True)]
    joint = CategoricalNB(alpha=0.1, fit_prior=False).fit(words, labels).predict_proba(words) * GaussianNB().fit(
        lengths, labels
    ).predict_proba(lengths)
    ours = NaiveBayes(fit_naive_bayes(rows, labels.astype(str), ["word", "length"], most_values=10))
    assert ours.probabilities(rows) == pytest.approx(joint / joint.sum(axis=1, keepdims=True), abs=0.01)


def test_the_word_that_marks_a_rare_class_outlasts_commoner_words():
    words = ["in"] * 50 + ["of"] * 30 + ["on"] * 20 + ["bear"] * 3
    data = fit_naive_bayes([{"word": w} for w in words], [w == "bear" for w in words], ["word"], most_values=2)
    marked, pooled, unseen = NaiveBayes(data).probabilities([{"word": w} for w in ("bear", "on", "quux")])[:, 1]
    assert data["categorical"]["word"]["values"] == ["bear", "in"]
    assert marked > 0.9
    assert pooled == unseen < 0.01
