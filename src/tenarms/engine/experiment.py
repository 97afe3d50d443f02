"""An experiment's size and limits, and how it is cut up: runs into blocks, steps into stretches."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tenarms import arguments
from tenarms.agents import Agent
from tenarms.bandits import Bandit, Stretch
from tenarms.batch import Rng


class Entry(NamedTuple):
    """One contestant."""

    name: str
    agent: Agent
    copies: int = 1  # a sweep's agent plays each run several times, side by side
    varied: Mapping[str, list[float]] = {}  # the attributes that differ from copy to copy


class Experiment:
    """What the agents of a call share. Without `curves`, only each run's scores are kept."""

    def __init__(
        self,
        bandit: Bandit,
        runs: int,
        steps: int,
        seed: int,
        score_from: int = 1,
        trace: bool = False,
        curves: bool = True,
    ) -> None:
        if not isinstance(bandit, Bandit):
            raise arguments.refuse("bandit", "a bandit, such as ta.GaussianBandit()", bandit)
        self.bandit, self.trace, self.curves = bandit, arguments.flag("trace", trace), curves
        self.runs, self.steps = arguments.whole("runs", runs), arguments.whole("steps", steps)
        self.seed = arguments.whole("seed", seed, 0)
        self.score_from = arguments.whole("score_from", score_from)
        arguments.at_most("score_from", self.score_from, self.steps)
        arguments.at_most("steps", self.steps, 10**7)
        arguments.at_most("runs × arms", self.runs * bandit.arms, 10**8)
        if trace:
            arguments.at_most("with trace=True, runs × steps", self.runs * self.steps, 2 * 10**8)

        # More runs at once would leave the cache, and wake BLAS's threads.
        self.widest = min(8192, max(256, 2**20 // bandit.arms))
        count = -(-self.runs // self.widest)
        self.blocks = [(self.runs + block) // count for block in range(count)]  # the runs in each

    def stream(self, block: int, name: str) -> Rng:
        """Random numbers that depend on the seed, the block and the name, and on nothing else."""
        key = hashlib.sha256(ascii((self.seed, block, name)).encode()).digest()
        return np.random.Generator(np.random.SFC64(int.from_bytes(key)))

    def stretches(self, block: int) -> Iterator[Stretch]:
        runs = self.blocks[block]
        size = runs * max(24, self.bandit.arms, self.bandit.features)
        length = min(256, 1 + 2**21 // size)  # long enough to spread the cost of the statistics
        lengths = (min(length, self.steps - done) for done in range(0, self.steps, length))
        return self.bandit.unfold(runs, lengths, self.stream(block, "bandit"))
