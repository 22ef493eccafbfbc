import numpy as np
import pytest

from extraction.confidence.stopping import RISK, AuditList, State, lots


class Simulation:
    """Fills with evenly spread errors, in one random order."""

    def __init__(self, confidences, error_rates, seed=0):
        wrong = np.diff(np.floor(np.cumsum([0.5, *error_rates]))) > 0
        order, keys = lots(len(wrong), np.random.default_rng(seed))
        self.frozen = AuditList(keys, np.asarray(confidences)[order], np.ones(len(order), bool))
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


@pytest.mark.parametrize("answers", [100, 800, 50_000])
def test_no_checkpoint_at_any_threshold_rules_out_the_truth_more_often_than_the_risk(answers):
    frozen = Simulation(np.linspace(1, 0, answers), np.zeros(answers)).frozen
    share, sampled = frozen._checkpoints[:, None], np.arange(300)
    # The exact chance of each number of sampled errors, as the threshold falls past one wrong fill after another.
    chances, broken = np.ones_like(share) * (sampled == 0), 0.0
    for wrong in range(1, min(answers, 10_000)):
        chances = chances * (1 - share) + np.pad(chances, [(0, 0), (1, 0)])[:, :-1] * share
        ruled_out = frozen._ruled_out(wrong - sampled, sampled)
        broken += chances[ruled_out].sum()
        chances[ruled_out] = 0

    assert RISK / 2 < broken <= RISK


def test_the_promise_survives_looking_again_and_again_when_every_threshold_is_on_the_edge():
    def ever_broken(seed):
        simulation = Simulation(np.linspace(0.999, 0.95, 1000), [0.1] * 1000, seed)
        for seen in range(20, 600, 20):
            simulation.states[:seen] = simulation.verdicts[:seen]
            if (simulation.accepted_precision() or 1) < 0.9:
                return True
        return False

    assert 0 < np.mean([ever_broken(seed) for seed in range(300)]) <= RISK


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
    simulation.states[:1100] = simulation.verdicts[:1100]

    strict, lax = (simulation.frozen.accept(simulation.states, precision) for precision in (0.9, 0.6))

    assert lax.threshold < strict.threshold
    assert set(strict.positions) < set(lax.positions) <= set(range(1100, 2000))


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


def test_one_sampled_fill_without_a_verdict_holds_up_every_threshold_below_it():
    simulation = good_top()
    simulation.states[:1100] = simulation.verdicts[:1100]
    assert simulation.accepted_precision()

    simulation.states[np.argmax(simulation.frozen.confidences[:30])] = State.OPEN

    assert simulation.accepted_precision() is None


def test_an_audit_without_answers_still_draws_everything_once():
    frozen, states = AuditList(np.array([0.2, 0.4, 0.6]), np.full(3, 0.1), np.zeros(3, bool)), np.full(3, State.ASIDE)

    assert frozen.accept(states, 0.9) is None
    assert frozen.draw(states, np.zeros(3, bool), 0.9, 5) == [(0, 1 / 3), (1, 1 / 2), (2, 1)]
