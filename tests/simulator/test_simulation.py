"""What `simulate`, `sweep` and `watch` promise: shared problems, right statistics, no surprises."""

import copy
import pickle
import subprocess
import sys
import tracemalloc
from statistics import stdev

import numpy as np
import pytest

import tenarms as ta

TESTBED = ta.GaussianBandit()
BANDITS = [
    TESTBED,
    ta.GaussianBandit(3, drift=0.3),
    ta.BernoulliBandit(4),
    ta.ContextualBandit(3),
    ta.LinearBandit(3),
    ta.TableBandit(np.random.default_rng(0).normal(size=(300, 3))),
]


class InTurn:
    """Follows the protocol without inheriting from it, and scribbles on what it is given."""

    def start(self, arms, runs, rng):
        self.arms, self.runs = arms, runs

    def choose(self, t):
        return [(t - 1) % self.arms] * self.runs

    def learn(self, actions, rewards):
        actions[:], rewards[:] = 0, 0


def in_turn(pull, arms, steps, paid, rng):
    paid([pull(np.int8(t % arms)) for t in range(steps)])


def assert_same(first, second):
    for measure in ("reward", "optimal", "regret"):
        assert np.array_equal(getattr(first, measure).mean, getattr(second, measure).mean)
        assert np.array_equal(getattr(first, measure).stderr, getattr(second, measure).stderr)
        assert np.array_equal(first.per_run[measure], second.per_run[measure])


@pytest.mark.parametrize(
    ("runs", "steps", "score_from"), [(5, 600, 257), (16_385, 14, 13), (2, 1, 1)]
)
@pytest.mark.parametrize("agent", [ta.EpsilonGreedy(0.3), ta.GradientBandit()])
def test_statistics_equal_those_of_the_trace(agent, runs, steps, score_from):
    result = ta.simulate(TESTBED, {"it": agent}, runs, steps, score_from=score_from, trace=True)
    outcome, values = result["it"], result.true_values
    gaps = values.max(axis=1, keepdims=True) - np.take_along_axis(values, outcome.actions, axis=1)
    for curve, samples in [
        (outcome.reward, outcome.rewards),
        (outcome.optimal, gaps == 0),
        (outcome.regret, gaps.cumsum(axis=1)),
    ]:
        np.testing.assert_allclose(curve.mean, samples.mean(axis=0), atol=1e-12)
        np.testing.assert_allclose(
            curve.stderr, samples.std(axis=0, ddof=1) / runs**0.5, atol=1e-12
        )
    late = slice(score_from - 1, None)
    np.testing.assert_allclose(outcome.per_run["reward"], outcome.rewards[:, late].mean(axis=1))
    np.testing.assert_allclose(outcome.per_run["optimal"], (gaps == 0)[:, late].mean(axis=1))
    np.testing.assert_allclose(outcome.per_run["regret"], gaps[:, late].sum(axis=1))
    np.testing.assert_allclose(outcome.per_run["gap"], gaps[:, late].mean(axis=1))
    assert (outcome.pulls == (outcome.actions[..., None] == np.arange(10)).sum(axis=1)).all()
    assert len(np.unique(values[:, 0])) == runs


@pytest.mark.parametrize("runs", [50, 9000])
def test_a_huge_mean_does_not_swamp_the_standard_error(runs):
    outcome = ta.simulate(ta.GaussianBandit(mean=1e12), {"it": ta.UCB()}, runs, 3, trace=True)["it"]
    exact = stdev(outcome.rewards[:, 2].tolist()) / runs**0.5
    assert outcome.reward.stderr[2] == pytest.approx(exact, rel=1e-3)
    exact = stdev(outcome.per_run["reward"].tolist()) / runs**0.5
    assert outcome.score().stderr == pytest.approx(exact, rel=1e-3)


@pytest.mark.filterwarnings("error")
def test_one_run_has_a_mean_and_no_standard_error():
    result = ta.simulate(TESTBED, {"it": ta.UCB()}, 1, 20, trace=True)
    assert (result["it"].reward.mean == result["it"].rewards[0]).all()
    assert np.isnan(result["it"].reward.stderr).all()
    assert np.isnan(result["it"].score().stderr)
    assert "nan" not in repr(result)


@pytest.mark.parametrize("bandit", BANDITS)
def test_all_agents_meet_the_same_problems_and_noise(bandit):
    paid = []
    agents = {
        "class": InTurn(),
        "function": ta.OneRun(in_turn, lambda rewards: paid.append(rewards)),
    }
    result = ta.simulate(bandit, agents, 6, 300, trace=True)
    assert_same(result["class"], result["function"])
    assert paid == result["class"].rewards.tolist()
    assert repr(result.compare("class", "function")) == "0.000 ± 0.000"


@pytest.mark.parametrize("bandit", BANDITS)
def test_a_curve_depends_on_the_seed_and_the_name_alone(bandit):
    def run(names, steps=40, seed=0):
        return ta.simulate(bandit, {name: ta.EpsilonGreedy(0.3) for name in names}, 9, steps, seed)

    assert_same(run("a")["a"], run("cba")["a"])
    assert (run("a", steps=290)["a"].reward.mean[:40] == run("a")["a"].reward.mean).all()
    assert (run("a")["a"].reward.mean != run("b")["b"].reward.mean).any()
    assert (run("a")["a"].reward.mean != run("a", seed=2**70)["a"].reward.mean).any()


def test_jobs_change_no_number():
    agents = {
        "a": ta.EpsilonGreedy(lambda t: 1 / t, ta.unbiased_step(0.1)),
        "b": ta.UCB(),
        "c": ta.GradientBandit(),
    }
    one, two = (ta.simulate(TESTBED, agents, 8200, 15, jobs=jobs) for jobs in (1, 2))
    for name in agents:
        assert_same(one[name], two[name])
    methods = {"UCB": (ta.UCB, [1, 2]), "commit": (ta.ExploreThenCommit, np.arange(1, 4))}
    one, two = (ta.sweep(TESTBED, methods, 50, 40, jobs=jobs) for jobs in (1, 2))
    for name in methods:
        assert (one[name].per_run["reward"] == two[name].per_run["reward"]).all()


def test_part_of_a_curve_keeps_its_standard_error():
    curve = ta.simulate(TESTBED, {"it": ta.UCB()}, 5, 12)["it"].reward
    assert (curve[10].mean, curve[10].stderr) == (curve.mean[10], curve.stderr[10])
    assert curve[-3:].high.tolist() == curve.high[-3:].tolist()


def test_pairing_shrinks_the_standard_error():
    result = ta.simulate(TESTBED, {"a": ta.UCB(1), "b": ta.EpsilonGreedy()}, 200, 200)
    a, b, difference = result["a"].score(), result["b"].score(), result.compare("a", "b")
    assert difference.mean == pytest.approx(a.mean - b.mean)
    assert difference.high - difference.low == pytest.approx(2 * 1.96 * difference.stderr)
    assert difference.stderr < np.hypot(a.stderr, b.stderr) / 2


@pytest.mark.parametrize("runs", [7, 4000])
@pytest.mark.parametrize(
    "make",
    [
        lambda c: ta.UCB(c),
        lambda alpha: ta.UCB(1, alpha),
        lambda alpha: ta.EpsilonGreedy(0, alpha, 9 / alpha),
        lambda alpha: ta.EpsilonGreedy(0, ta.unbiased_step(alpha), 99),
    ],
)
def test_a_sweep_scores_each_setting_as_simulate_does(make, runs):
    # With one arm ahead and no noise, only the order of the first pulls is left to chance.
    bandit, settings = ta.GaussianBandit(2, noise=0), [1, 0.25, 0.5]
    study = ta.sweep(bandit, {"it": (make, settings)}, runs, 30, score_from=3)
    for column, setting in enumerate(settings):
        outcome = ta.simulate(bandit, {"it": make(setting)}, runs, 30, score_from=3)["it"]
        for measure, scores in outcome.per_run.items():
            np.testing.assert_allclose(study["it"].per_run[measure][:, column], scores, atol=1e-12)
    means = study["it"].score().mean
    assert study.compare(("it", 1), ("it", 0.5)).mean == pytest.approx(means[0] - means[2])


@pytest.mark.parametrize("bandit", BANDITS)
def test_settings_played_side_by_side_share_problems_noise_and_drift(bandit):
    # Random pulls and pulls in turn do equally well, so a paired difference leaves little.
    methods = {
        "it": (lambda start: ta.EpsilonGreedy(1, initial=start), [1, 2]),
        "turns": (lambda _: InTurn(), [0, 1]),
    }
    study = ta.sweep(bandit, methods, 300, 100, score_from=41)
    alone = ta.simulate(bandit, {"turns": InTurn()}, 300, 100, score_from=41)["turns"]
    np.testing.assert_allclose(study["turns"].per_run["reward"][:, 1], alone.per_run["reward"])
    for setting in (1, 2):
        difference = study.compare(("it", setting), ("turns", 0), "gap")
        assert abs(difference.mean) < 0.1 and difference.stderr < 0.02


def test_drift_starts_after_the_first_step_and_regret_follows_it():
    bandit = ta.GaussianBandit(values=[1, 2, 3], noise=0, drift=0.5)
    history = ta.watch(bandit, InTurn(), steps=700)
    values = history.true_values
    assert values[0].tolist() == [1, 2, 3]
    assert np.diff(values, axis=0).std() == pytest.approx(0.5, rel=0.06)
    assert (np.diff(values, axis=0) != 0).all()
    assert (history.rewards == values[np.arange(700), history.actions]).all()
    result = ta.simulate(bandit, {"it": InTurn()}, 1, 700)
    assert result["it"].regret.mean == pytest.approx(
        (values.max(axis=1) - history.rewards).cumsum()
    )
    assert (result.true_values[0] == values[-1]).all()


def test_a_table_pays_its_entries_and_regret_comes_from_the_true_values():
    bandit = ta.TableBandit([[5, 6], [7, -8], [9, 10]], values=[0, 2])
    outcome = ta.simulate(bandit, {"it": InTurn()}, 2, 3)["it"]
    assert outcome.reward.mean.tolist() == [5, -8, 9]
    assert outcome.regret.mean.tolist() == [2, 2, 4]


def test_the_callers_objects_are_neither_changed_nor_shared():
    def spoil(pull, arms, steps, start, rng):
        assert start.tolist() == [1, 2]
        start += 1
        for _ in range(steps):
            pull(0)

    values = np.array([1.0, 2.0])
    bandit = ta.GaussianBandit(values=values, drift=1)
    agents = {"ε": ta.EpsilonGreedy(), "function": ta.OneRun(spoil, values)}
    before, buffer_size = copy.copy(vars(agents["ε"])), np.getbufsize()
    first = ta.simulate(bandit, agents, 3, 5)
    first.true_values[:] = 0
    assert_same(first["ε"], pickle.loads(pickle.dumps(ta.simulate(bandit, agents, 3, 5)))["ε"])
    assert (vars(agents["ε"]), values.tolist(), np.getbufsize()) == (before, [1, 2], buffer_size)
    values[0] = 50
    assert bandit.values.tolist() == [1, 2]


def test_memory_does_not_grow_with_runs_times_steps():
    def peak(steps):
        tracemalloc.start()
        ta.simulate(TESTBED, {"it": ta.ExploreThenCommit(1)}, 2000, steps)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4200) - peak(200) < 4000 * 200  # one byte for each pull would be 4000 * 2000


def test_simulating_loads_numpy_and_nothing_else_and_prints_nothing():
    code = """if True:
        import sys, numpy.random
        before = set(sys.modules)
        import tenarms as ta
        ta.engine.progress.QUIET_SECONDS = 0
        repr(ta.simulate(ta.GaussianBandit(), {"it": ta.UCB()}, 5, 5))
        loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(loaded - sys.stdlib_module_names - {"numpy"})
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("{'tenarms'}\n", "")
