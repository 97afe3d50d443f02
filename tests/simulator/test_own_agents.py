"""Agents that callers write, in the styles that people really use."""

from dataclasses import dataclass

import numpy as np
import pytest

import tenarms as ta

TESTBED = ta.GaussianBandit()


def rewards(bandit, agent):
    return ta.simulate(bandit, {"it": agent}, 20, 60)["it"].reward.mean.tolist()


@pytest.mark.parametrize(
    ("kind", "bandit"),
    [
        (ta.EpsilonGreedy, TESTBED),
        (ta.UCB, TESTBED),
        (ta.GradientBandit, TESTBED),
        (ta.GaussianThompson, TESTBED),
        (ta.BetaThompson, ta.BernoulliBandit()),
        (ta.ContextTable, ta.ContextualBandit()),
        (ta.LinUCB, ta.LinearBandit()),
    ],
)
def test_a_subclass_may_build_its_tables_by_transposing(kind, bandit):
    class Transposed(kind):
        def start(self, arms, runs, rng):
            super().start(arms, runs, rng)
            for name, table in vars(self).items():
                if np.shape(table)[-1:] == (runs,):
                    setattr(self, name, table.T.copy().T)

    assert rewards(bandit, Transposed()) == pytest.approx(rewards(bandit, kind()))


def test_an_integer_start_that_is_set_later_is_not_truncated():
    agent = ta.EpsilonGreedy(0, 0.1)
    agent.initial = 5
    assert rewards(TESTBED, agent) == rewards(TESTBED, ta.EpsilonGreedy(0, 0.1, 5))


def test_an_agent_that_changes_its_contexts_changes_nobody_elses():
    class Centring(ta.LinUCB):
        def choose(self, t):
            self.contexts -= 0.5
            return super().choose(t)

    both = ta.simulate(ta.LinearBandit(), {"mine": Centring(), "it": ta.LinUCB()}, 20, 60)
    assert both["it"].reward.mean.tolist() == rewards(ta.LinearBandit(), ta.LinUCB())


def test_the_arrays_of_an_agent_with_slots_are_reported():
    @dataclass(slots=True)
    class Counting:
        seen: object = None

        def start(self, arms, runs, rng):
            self.seen = np.zeros(runs, dtype=int)

        def choose(self, t):
            return self.seen * 0

        def learn(self, actions, rewards):
            self.seen += 1

    assert ta.simulate(TESTBED, {"it": Counting()}, 2, 3)["it"].state["seen"].tolist() == [3, 3]
    assert ta.watch(TESTBED, Counting(), 3).before["seen"].tolist() == [0, 1, 2]


@pytest.mark.parametrize(("weight", "kind"), [(1, bool), (200, np.uint8), (7, int), (0.1, float)])
def test_sample_takes_weights_of_any_type(weight, kind):
    weights = np.zeros((10, 4000), dtype=kind)
    weights[[2, 5]] = weight
    actions = ta.sample(weights, np.random.default_rng(0))
    assert set(actions) == {2, 5}
    assert np.mean(actions == 2) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("column", [[0, 0], [1, np.nan], [2, -1], [1, np.inf]])
def test_sample_refuses_weights_that_are_no_distribution(column):
    with pytest.raises(ValueError, match="weights must be finite"):
        ta.sample(np.transpose([[1, 1], column]), np.random.default_rng(0))


@pytest.mark.parametrize("choose", [ta.greedy, ta.sample])
def test_one_runs_values_are_refused_with_the_shape_that_is_wanted(choose):
    with pytest.raises(ValueError, match="a row for each arm"):
        choose(np.ones(3), np.random.default_rng(0))
