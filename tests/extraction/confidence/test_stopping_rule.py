import numpy as np
import pytest
from scipy.stats import hypergeom

from extraction.confidence.stopping import RISK, AuditList, State, _ruled_out, sample


class Simulation:
    """Fills with evenly spread errors, in one random order."""

    def __init__(self, confidences, error_rates, seed=0):
        wrong = np.diff(np.floor(np.cumsum([0.5, *error_rates]))) > 0
        order = np.random.default_rng(seed).permutation(len(wrong))
        self.frozen = AuditList(np.asarray(confidences)[order], np.ones(len(order), bool))
        self.verdicts = np.where(wrong[order], State.WRONG, State.CORRECT)
        self.states = np.full(len(order), State.OPEN)

    def audit(self, count, precision=0.9):
        draws = self.frozen.draw(self.states, self.states != State.OPEN, precision, count)
        positions = [position for position, _ in draws]
        self.states[positions] = self.verdicts[positions]
        return positions

    def accepted_precision(self, precision=0.9):
        acceptance = self.frozen.accept(self.states, precision)
        return np.mean(self.verdicts[acceptance.positions] == State.CORRECT) if acceptance else None


def good_top(seed=0):
    confidences = np.r_[np.linspace(0.999, 0.98, 1000), np.linspace(0.6, 0.1, 1000)]
    return Simulation(confidences, [0.01] * 1000 + [0.7] * 1000, seed)


@pytest.mark.parametrize(("size", "wrong"), [(200, 12), (200, 40), (1000, 100)])
def test_the_true_number_of_errors_is_rarely_ruled_out_at_any_look(size, wrong):
    chances, ruled_out = np.eye(wrong + 1)[0], 0.0  # Of each number of errors so far, computed exactly.
    errors = np.arange(wrong + 1)
    for seen in range(1, size + 1):
        next_wrong = chances * hypergeom.pmf(1, size - seen + 1, np.minimum(wrong - errors, size - seen + 1), 1)
        chances = chances - next_wrong + np.roll(next_wrong, 1)
        possible = errors[: seen + 1]
        stopped = possible[_ruled_out(np.array(wrong), size, np.array(seen), possible, RISK)]
        ruled_out += chances[stopped].sum()
        chances[stopped] = 0

    assert RISK / 20 < ruled_out <= RISK


def test_the_promise_survives_looking_after_every_few_audits_when_every_threshold_is_just_short():
    def ever_broken(seed):
        simulation = Simulation(np.linspace(0.999, 0.95, 600), [0.1] * 600, seed)
        for seen in range(10, 600, 10):
            simulation.states[:seen] = simulation.verdicts[:seen]
            if (simulation.accepted_precision() or 1) < 0.9:
                return True
        return False

    assert np.mean([ever_broken(seed) for seed in range(60)]) <= RISK


def test_a_good_top_is_accepted_after_about_as_many_audits_as_forecast():
    simulations = [good_top(seed) for seed in range(9)]
    forecast = simulations[0].frozen.forecast(simulations[0].states, 0.9)

    for simulation in simulations:
        while simulation.accepted_precision() is None:
            simulation.audit(10)

    audits = np.median([np.sum(simulation.states != State.OPEN) for simulation in simulations])
    assert forecast.audits / 1.5 < audits < forecast.audits * 1.5
    assert all(simulation.accepted_precision() >= 0.9 for simulation in simulations)
    assert np.median([len(s.frozen.accept(s.states, 0.9).positions) for s in simulations]) > 500


def test_a_lower_precision_accepts_at_a_lower_threshold():
    simulation = good_top()
    simulation.states[:1000] = simulation.verdicts[:1000]

    strict, lax = (simulation.frozen.accept(simulation.states, precision) for precision in (0.9, 0.6))

    assert lax.threshold < strict.threshold
    assert set(strict.positions) < set(lax.positions) <= set(range(1000, 2000))


def test_an_overconfident_model_is_found_out():
    simulation = Simulation(np.linspace(0.999, 0.98, 2000), [0.3] * 2000)
    assert simulation.frozen.forecast(simulation.states, 0.9)

    simulation.audit(100)

    assert simulation.frozen.forecast(simulation.states, 0.9) is None
    assert simulation.accepted_precision() is None


def test_confirming_the_easy_ones_and_skipping_the_errors_proves_nothing():
    simulation = Simulation(np.linspace(0.999, 0.98, 2000), [0.2] * 2000)
    simulation.states[:1000][simulation.verdicts[:1000] == State.CORRECT] = State.CORRECT

    assert simulation.accepted_precision() is None


def test_picking_the_correct_fills_out_of_the_accepted_ones_withdraws_the_promise():
    simulation = good_top()
    simulation.audit(200)
    accepted = simulation.frozen.accept(simulation.states, 0.9).positions

    simulation.states[accepted[simulation.verdicts[accepted] == State.CORRECT][20:]] = State.CORRECT

    assert simulation.accepted_precision() is None


def test_draws_favour_the_top_but_reach_the_bottom_and_never_repeat():
    simulation = good_top()
    positions = simulation.audit(50) + simulation.audit(50)

    assert len(set(positions)) == 100
    assert 3 <= np.sum(simulation.frozen.confidences[positions] < 0.7) <= 20


def test_the_chances_of_a_draw_add_up_to_one():
    simulation = good_top()
    in_focus = simulation.frozen.confidences >= simulation.frozen.forecast(simulation.states, 0.9).threshold
    draws = simulation.frozen.draw(simulation.states, np.zeros(2000, bool), 0.9, 30)
    inside, outside = (next(chance for at, chance in draws if in_focus[at] == side) for side in (True, False))

    assert inside * in_focus.sum() + outside * (~in_focus).sum() == pytest.approx(1, abs=0.01)


def test_a_sample_ends_at_the_first_fill_without_a_verdict():
    states = np.array([State.CORRECT, State.DOUBTFUL, State.ASIDE, State.CORRECT])

    assert sample(states).tolist() == [State.CORRECT, State.DOUBTFUL]


def test_an_audit_without_answers_still_draws_everything_once():
    frozen, states = AuditList(np.full(3, 0.1), np.zeros(3, bool)), np.full(3, State.ASIDE)

    assert frozen.accept(states, 0.9) is None
    assert frozen.draw(states, np.zeros(3, bool), 0.9, 5) == [(0, 1 / 3), (1, 1 / 2), (2, 1)]
