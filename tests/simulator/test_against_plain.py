"""The package against the one-pull-at-a-time simulator, on seeded, generated settings."""

import math
import random

import numpy as np
import pytest

import tenarms as ta
from tests.simulator import plain

STEP_SIZES = [None, 1, 0.3, lambda n: 1 / math.sqrt(n), lambda n: min(0.5, 2 / n)]
SETTINGS = {
    "EpsilonGreedy": ([0, 0, 0.2, 1, lambda t: min(1, 4 / t)], STEP_SIZES, [0, 5, -2.5]),
    "UCB": ([0, 0.7, 3], [None, None, 0.3, ta.unbiased_step(0.2)]),
    "GradientBandit": ([0.05, 0.4, 1], [True, False]),
    "ExploreThenCommit": ([1, 2, 4],),
    "BetaThompson": ([1, 0.5, 6], [1, 0.5, 3]),
    "GaussianThompson": ([0, -1, 2.5], [1, 0.3, 4], [1, 0.4, 2]),
    "ContextTable": ([0, 0, 0.2], STEP_SIZES, [0, 3]),
    "LinUCB": ([0, 0.6, 2], [1, 0.01, 5]),
}
ARMS = [1, 2, 3, 10, 255, 256, 257, 1000]


def generate(agent, arms, rng):
    """The agent's settings, and the name and settings of a bandit that it can play."""
    noise = rng.choice([0, 1, 0.3, 2])
    tied = [rng.choice([-2, 1, 1]) for _ in range(arms)]
    mean = rng.choice([0, -7, 10**9, -1e12])
    gaussian = [
        {"arms": arms, "mean": mean, "spread": rng.choice([1, 0.5, 3]), "noise": noise},
        {"arms": arms, "spread": rng.choice([0, 1]), "noise": noise, "drift": 0.2},
        {"values": tied, "noise": noise},
    ]
    bernoulli = [{"arms": arms}, {"values": [rng.choice([0, 0.6, 0.6, 1]) for _ in range(arms)]}]
    odds = rng.choice([None, [0.7, 0, 0.3]])
    linear = {"features": rng.choice([1, 2, 4]), "intercept": rng.random() < 0.5}
    bandits = [
        *[("BernoulliBandit", settings) for settings in bernoulli],
        *[("GaussianBandit", settings) for settings in gaussian * 2],
        ("LinearBandit", {"arms": arms, "noise": noise, **linear}),
        ("ContextualBandit", {"arms": arms, "cases": 3, "noise": noise, "probabilities": odds}),
    ]
    playable = {"BetaThompson": bandits[:2], "LinUCB": bandits[-2:], "ContextTable": bandits[-1:]}
    settings = [rng.choice(choices) for choices in SETTINGS[agent]]
    return settings, *rng.choice(playable.get(agent, bandits))


def context_spy(seen):
    class Spy(ta.ContextualAgent):
        def choose(self, t):
            seen.append(self.contexts.T)
            return np.zeros(self.runs, dtype=int)

    return Spy()


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("name", SETTINGS)
def test_replaying_each_pull_allows_each_choice_and_ends_in_the_same_state(name, seed):
    arms = ARMS[seed % len(ARMS)]
    settings, bandit_name, bandit_settings = generate(name, arms, random.Random(f"{name}{seed}"))
    bandit, contexts = getattr(ta, bandit_name)(**bandit_settings), []
    agents = {"it": getattr(ta, name)(*settings)}
    if bandit.features:
        agents["spy"] = context_spy(contexts)
    runs, steps = (3, 60) if arms <= 10 else (2, 12 if seed > 6 else 270)
    outcome = ta.simulate(bandit, agents, runs, steps, seed, trace=True)["it"]
    rounding = 1e-9 + 1e-13 * np.abs(outcome.rewards).max()
    explores = name in ("EpsilonGreedy", "ContextTable") and settings[0] != 0
    is_random = explores or name in ("GradientBandit", "BetaThompson", "GaussianThompson")

    for run in range(runs):
        agent = getattr(plain, name)(*settings)
        agent.start(arms, random.Random(0))
        for t, arm in enumerate(outcome.actions[run].tolist(), 1):
            x = contexts[t - 1][run] if contexts else None
            if not is_random:
                scores = agent.scores(t, x)
                assert scores[arm] >= max(scores) - rounding
            agent.learn(t, x, arm, outcome.rewards[run, t - 1].item())
        for key, expected in agent.state().items():
            # The softmax is computed to seven digits.
            slack = 1e-5 * (1 + np.abs(expected).max()) * (key == "preferences") + steps * rounding
            np.testing.assert_allclose(outcome.state[key][run], expected, rtol=1e-9, atol=slack)
        assert outcome.pulls[run].tolist() == np.bincount(outcome.actions[run], None, arms).tolist()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("name", SETTINGS)
def test_independent_simulations_agree_within_sampling_error(name, seed):
    arms, runs, steps = [(2, 300, 20), (3, 250, 20), (5, 150, 24)][seed % 3]
    if seed == 5:
        arms, runs, steps = 300, 60, 4
    settings, bandit_name, bandit_settings = generate(name, arms, random.Random(f"{seed}{name}"))
    bandit = getattr(ta, bandit_name)(**bandit_settings)
    ours = ta.simulate(bandit, {"it": getattr(ta, name)(*settings)}, 10 * runs, steps, seed)["it"]
    theirs = plain.simulate(
        lambda rng: getattr(plain, bandit_name)(rng, **bandit_settings),
        lambda: getattr(plain, name)(*settings),
        runs,
        steps,
    )
    for measure, scores in theirs.items():
        spread = max(np.std(scores), ours.per_run[measure].std())
        allowed = 4.5 * spread * math.sqrt(1.1 / runs) + 1e-9
        assert ours.score(measure).mean == pytest.approx(np.mean(scores), abs=allowed), measure
