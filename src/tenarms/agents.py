"""The agent protocol, and the agents that act on estimates or preferences.

An agent plays many runs at once. Its tables have a row for each arm and a column for each run.
"""

import math

import numpy as np

from tenarms import arguments
from tenarms.batch import Floats, Ints, Rng, draw, flat, greedy, random_arms, softmax
from tenarms.schedules import Schedule, StepSizes, evaluate


class Agent:
    """What `simulate` asks of an agent: `start` once, then `choose` and `learn` at each step."""

    method = ""  #: A key of `PALETTE`. It gives the agent its colour in plots.

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        """Begin `runs` independent runs, knowing nothing. Take all randomness from `rng`."""
        self.arms, self.runs, self.rng = arms, runs, rng
        self._columns = np.arange(runs, dtype=np.intp)

    def choose(self, t: int) -> Ints:
        """Return the arm to pull in each run at step `t`. Steps count from 1, arms from 0."""
        raise NotImplementedError(f"{type(self).__name__} needs a method choose(self, t)")

    def learn(self, actions: Ints, rewards: Floats) -> None:
        """Take in the arm that each run pulled and the reward that it paid."""

    def cells(self, actions: Ints) -> Ints:
        """Where each run's pulled arm is in `table.ravel()`, for a table of shape (arms, runs).

        It picks the same entries as `table[actions, np.arange(runs)]`, and is faster.
        """
        return actions * self.runs + self._columns


class EstimatingAgent(Agent):
    """Keeps an estimate and a count for each arm. A subclass says how to choose from them."""

    def __init__(self, step_size: float | Schedule | None, initial: float) -> None:
        if step_size is not None and not callable(step_size):
            step_size = arguments.positive("step_size", step_size, 1)
        self.step_size, self.initial = step_size, arguments.number("initial", initial)

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        self.estimates = np.full((arms, runs), self.initial, dtype=float)
        self.counts = np.zeros((arms, runs), dtype=np.int32)
        if callable(self.step_size):
            self._step_sizes = StepSizes(self.step_size)

    def learn(self, actions: Ints, rewards: Floats) -> None:
        self.count_and_update(self.cells(actions), rewards)

    def count_and_update(self, A: Ints, R: Floats) -> Ints:
        """`A` holds the cell of each run's pulled arm, and `R` each run's reward."""
        Q, N = flat(self.estimates), flat(self.counts)
        n = N[A] + 1
        N[A] = n
        old = Q[A]
        Q[A] = old + self.alpha(n) * (R - old)
        return n

    def alpha(self, n: Ints) -> float | Floats:
        """The step size for an arm's n-th reward."""
        if self.step_size is None:
            return 1.0 / n
        return self._step_sizes(n) if callable(self.step_size) else self.step_size


class EpsilonGreedy(EstimatingAgent):
    """With probability `epsilon` pull any arm; otherwise pull one with the highest estimate.

    `epsilon` is a number, or a function of the step t. `step_size` is None for sample averages,
    a number, or a function of the pulled arm's count n. Every estimate starts at `initial`.
    """

    def __init__(
        self,
        epsilon: float | Schedule = 0.1,
        step_size: float | Schedule | None = None,
        initial: float = 0.0,
    ) -> None:
        self.epsilon = epsilon if callable(epsilon) else arguments.number("epsilon", epsilon, 0, 1)
        super().__init__(step_size, initial)
        self.method = self.method or self._variant()

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        # In a sweep, epsilon can be an array with an entry for each run.
        self._explores = callable(self.epsilon) or bool(np.any(self.epsilon))

    def choose(self, t: int) -> Ints:
        actions = greedy(self.estimates, self.rng)
        return self.explore(actions, t) if self._explores else actions

    def explore(self, actions: Ints, t: int) -> Ints:
        """In each run, with probability ε, swap the action for an arm drawn uniformly."""
        exploring = np.flatnonzero(self.rng.random(self.runs) < self.epsilon_at(t))
        actions[exploring] = random_arms(self.arms, len(exploring), self.rng)
        return actions

    def epsilon_at(self, t: int) -> float:
        return evaluate("epsilon", self.epsilon, t) if callable(self.epsilon) else self.epsilon

    def _variant(self) -> str:
        """Only picks the colour in plots."""
        if callable(self.epsilon):
            return "decaying ε"
        if self.epsilon == 0:
            return "optimistic" if self.initial > 0 else "greedy"
        if self.step_size is not None:
            return "constant step"
        return "small ε" if self.epsilon < 0.05 else "ε-greedy"


class UCB(EstimatingAgent):
    """Pull an arm with the highest Q + c √(ln t / N). Untried arms come first, in random order.

    The estimates Q are sample averages, unless a `step_size` is given as for `EpsilonGreedy`.
    """

    method = "UCB"

    def __init__(self, c: float = 2.0, step_size: float | Schedule | None = None) -> None:
        self.c = arguments.number("c", c, 0)
        super().__init__(step_size, initial=0.0)

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        self._one_over_root_n = np.zeros((arms, runs))  # kept, since a root of all N is slow

    def choose(self, t: int) -> Ints:
        self.bonuses = self.c * math.sqrt(math.log(t)) * self._one_over_root_n
        if t <= self.arms:
            self.bonuses[self.counts == 0] = np.inf
        return greedy(self.estimates + self.bonuses, self.rng)

    def learn(self, actions: Ints, rewards: Floats) -> None:
        A = self.cells(actions)
        n = self.count_and_update(A, rewards)
        flat(self._one_over_root_n)[A] = np.sqrt(1.0 / n)


class GradientBandit(Agent):
    """Draw arms from the softmax of preferences, and move those up the gradient of the reward.

    The baseline is the average of the rewards before the current one (at step 1, that reward
    itself). With `baseline=False` it is 0.
    """

    method = "gradient"

    def __init__(self, step_size: float = 0.1, baseline: bool = True) -> None:
        self.step_size = arguments.positive("step_size", step_size)
        self.baseline = arguments.flag("baseline", baseline)

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        self.preferences = np.zeros((arms, runs))
        self.average_reward: Floats = np.zeros(runs)

    def choose(self, t: int) -> Ints:
        self.t = t
        self.probabilities = softmax(self.preferences)
        return draw(self.probabilities, self.rng)

    def learn(self, actions: Ints, rewards: Floats) -> None:
        if self.t == 1:
            self.average_reward = rewards.copy()
        surprise = rewards - self.average_reward
        push = self.step_size * (surprise if self.baseline else rewards)
        self.preferences -= push * self.probabilities  # every arm, the pulled one too
        flat(self.preferences)[self.cells(actions)] += push
        self.average_reward += surprise / self.t


class ExploreThenCommit(Agent):
    """Pull the arms in turn, `pulls` times each. Then keep to the best average for ever."""

    method = "explore-then-commit"

    def __init__(self, pulls: int) -> None:
        self.pulls = arguments.whole("pulls", pulls)

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        self.estimates = np.zeros((arms, runs))
        self._totals = np.zeros((arms, runs))

    def choose(self, t: int) -> Ints:
        self.t = t
        if t <= self.pulls * self.arms:
            return np.full(self.runs, (t - 1) % self.arms, dtype=np.intp)
        if t == self.pulls * self.arms + 1:
            self.committed = greedy(self.estimates, self.rng)
        return self.committed

    def learn(self, actions: Ints, rewards: Floats) -> None:
        rounds_done, arm = divmod(self.t - 1, self.arms)
        if rounds_done < self.pulls:
            self._totals[arm] += rewards
            self.estimates[arm] = self._totals[arm] / (rounds_done + 1)
