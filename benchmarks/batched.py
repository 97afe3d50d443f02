"""Baseline: plain batched NumPy. Tables have shape (runs, arms); ties go to argmax(tied * random).

It records only the mean reward and the fraction of optimal actions, with no standard errors.
"""

from collections.abc import Callable, Generator
from typing import Any

import numpy as np

Rng = np.random.Generator
# An agent yields its actions, and is sent back the rewards. `x` holds the step's contexts.
Player = Generator[Any, Any]


def best(scores: Any, rng: Rng) -> Any:
    tied = scores == scores.max(axis=1, keepdims=True)
    return np.argmax(tied * rng.random(scores.shape), axis=1)


def epsilon_greedy(
    shape: Any, x: Any, rng: Rng, epsilon: Any, alpha: float | None = None, initial: float = 0.0
) -> Player:
    (runs, arms), run = shape, np.arange(shape[0])
    Q, N, t = np.full(shape, initial), np.zeros(shape), 0
    while t := t + 1:
        explore = rng.random(runs) < (epsilon(t) if callable(epsilon) else epsilon)
        A = np.where(explore, rng.integers(arms, size=runs), best(Q, rng))
        R = yield A
        N[run, A] += 1
        Q[run, A] += (alpha or 1 / N[run, A]) * (R - Q[run, A])


def ucb(shape: Any, x: Any, rng: Rng, c: float) -> Player:
    Q, N, t, run = np.zeros(shape), np.zeros(shape), 0, np.arange(shape[0])
    while t := t + 1:
        A = best(np.where(N == 0, np.inf, Q + c * np.sqrt(np.log(t) / np.maximum(N, 1))), rng)
        R = yield A
        N[run, A] += 1
        Q[run, A] += (R - Q[run, A]) / N[run, A]


def gradient(shape: Any, x: Any, rng: Rng, alpha: float) -> Player:
    H, baseline, t, run = np.zeros(shape), 0.0, 0, np.arange(shape[0])
    while t := t + 1:
        weights = np.exp(H - H.max(axis=1, keepdims=True))
        pi = weights / weights.sum(axis=1, keepdims=True)
        A = np.argmax(pi.cumsum(axis=1) > rng.random((shape[0], 1)), axis=1)
        R = yield A
        baseline = R if t == 1 else baseline
        H -= alpha * (R - baseline)[:, None] * pi
        H[run, A] += alpha * (R - baseline)
        baseline = baseline + (R - baseline) / t


def explore_then_commit(shape: Any, x: Any, rng: Rng, pulls: int) -> Player:
    (runs, arms), totals = shape, np.zeros(shape)
    for t in range(pulls * arms):
        totals[:, t % arms] += yield np.full(runs, t % arms)
    A = best(totals, rng)
    while True:
        yield A


def beta_thompson(shape: Any, x: Any, rng: Rng) -> Player:
    a, b, run = np.ones(shape), np.ones(shape), np.arange(shape[0])
    while True:
        A = rng.beta(a, b).argmax(axis=1)
        R = yield A
        a[run, A] += R
        b[run, A] += 1 - R


def gaussian_thompson(shape: Any, x: Any, rng: Rng) -> Player:
    totals, precision, run = np.zeros(shape), np.ones(shape), np.arange(shape[0])
    while True:
        A = rng.normal(totals / precision, 1 / np.sqrt(precision)).argmax(axis=1)
        R = yield A
        totals[run, A] += R
        precision[run, A] += 1


def context_table(shape: Any, x: Any, rng: Rng, epsilon: float) -> Player:
    (runs, arms), run = shape, np.arange(shape[0])
    Q, N = np.zeros((2, runs, x.shape[1], arms))
    while True:
        S, explore = x.argmax(axis=1), rng.random(runs) < epsilon
        A = np.where(explore, rng.integers(arms, size=runs), best(Q[run, S], rng))
        R = yield A
        N[run, S, A] += 1
        Q[run, S, A] += (R - Q[run, S, A]) / N[run, S, A]


def linucb(shape: Any, x: Any, rng: Rng, c: float) -> Player:
    run, features = np.arange(shape[0]), x.shape[1]
    inverse, b = np.tile(np.eye(features), (*shape, 1, 1)), np.zeros((*shape, features))
    while True:
        seen = x.copy()
        u = np.einsum("raij,rj->rai", inverse, x)
        width = np.einsum("rai,ri->ra", u, x)
        A = best(np.einsum("rai,rai->ra", u, b) + c * np.sqrt(width), rng)
        R = yield A
        v = u[run, A]
        inverse[run, A] -= v[:, :, None] * v[:, None] / (1 + width[run, A])[:, None, None]
        b[run, A] += R[:, None] * seen


def simulate(world: str, agent: Callable[..., Player], arms: int, runs: int, steps: int) -> float:
    """The mean reward on a "gaussian", "bernoulli", "cases" or "linear" bandit."""
    rng, run, features = np.random.default_rng(0), np.arange(runs), 3
    q = rng.random((runs, arms)) if world == "bernoulli" else rng.normal(size=(runs, arms))
    tables, x = rng.normal(size=(runs, features, arms)), np.zeros((runs, features))
    player, R, best_arm = agent((runs, arms), x, rng), None, q.argmax(axis=1)
    reward, optimal = np.zeros(steps), np.zeros(steps)
    for t in range(steps):
        if world == "cases":
            cases = rng.integers(features, size=runs)
            x[:], q = np.eye(features)[cases], tables[run, cases]
        elif world == "linear":
            x[:] = rng.normal(size=x.shape)
            q = np.einsum("rfa,rf->ra", tables, x) / np.sqrt(features)
        if world in ("cases", "linear"):
            best_arm = q.argmax(axis=1)
        A = player.send(R)  # learns from the last step, and chooses for this one
        if world == "bernoulli":
            R = (rng.random(runs) < q[run, A]).astype(float)
        else:
            R = q[run, A] + rng.normal(size=runs)
        reward[t], optimal[t] = R.mean(), (best_arm == A).mean()
    return reward.mean()
