"""What goes wrong in any action-value loop, as wrong rules and their diagnoses."""

from collections.abc import Callable, Sequence

import numpy as np

from tenarms.checks import common
from tenarms.checks.cases import TINY_REWARDS
from tenarms.checks.rules import (
    Model,
    ValueRule,
    first_greedy_chances,
    greedy_chances,
    last_greedy_chances,
)
from tenarms.checks.task import Mistake

LOOP = "The whole loop"


class TiesOnlyAtFirst(ValueRule):
    def chances(self) -> Sequence[float]:
        self.choose = greedy_chances if self.t == 1 else first_greedy_chances
        return super().chances()


class TiesOnlyAmongAll(ValueRule):
    def chances(self) -> Sequence[float]:
        self.choose = greedy_chances if len(set(self.values)) == 1 else first_greedy_chances
        return super().chances()


class RoundInOrder(ValueRule):
    def chances(self) -> Sequence[float]:
        if self.t > len(self.values):
            return super().chances()
        return [float(arm == self.t - 1) for arm in range(len(self.values))]


class RoundAtRandom(ValueRule):
    def chances(self) -> Sequence[float]:
        if self.t > len(self.values):
            return super().chances()
        return greedy_chances([-count for count in self.counts])


class CreditsTheNeighbour(ValueRule):
    def learn(self, arm: int, reward: float) -> None:
        super().learn(arm - 1, reward)


class CreditsTheLeader(ValueRule):
    def learn(self, arm: int, reward: float) -> None:
        super().learn(self.values.index(max(self.values)), reward)


class CreditsArmZero(ValueRule):
    def learn(self, arm: int, reward: float) -> None:
        super().learn(0, reward)


def loop_mistakes(model: Callable[..., Model]) -> list[Mistake]:
    """`model(kind, **changes)` is the task's right rule, as another class or with changes."""
    return [
        common.SAME_ARM_ON_TIES.seen(
            like=(model(choose=first_greedy_chances), model(choose=last_greedy_chances))
        ),
        Mistake(
            "broke only some ties at random",
            "Any two or more arms can tie, on any step. Draw afresh among them each time.",
            "Ties",
            chapter=2,
            like=(model(TiesOnlyAtFirst), model(TiesOnlyAmongAll)),
            only_when=lambda pull, steps, **_: not pull(1, np.random.default_rng(0)).any(),
        ),
        common.CLOSE_AS_TIED.seen(only_when=lambda pull, **_: pull is TINY_REWARDS),
        Mistake(
            "began by pulling every arm once",
            "The same rule holds from step 1. An untried arm competes with its starting estimate.",
            LOOP,
            chapter=4,
            like=(model(RoundInOrder), model(RoundAtRandom)),
        ),
        Mistake(
            "updated the wrong arm",
            "A reward changes the estimate of the arm that paid it, and no other.",
            LOOP,
            chapter=4,
            like=(model(CreditsTheNeighbour), model(CreditsTheLeader), model(CreditsArmZero)),
        ),
        Mistake(
            # Unchanging estimates allow any pull, so other faults match too: the words fit all.
            "lost track of the estimates",
            "The pulls do not follow the rewards. Set the estimates up before the loop, "
            "store each new one for the pulled arm alone, and choose among the highest.",
            LOOP,
            chapter=4,
            like=model(update=lambda q, r, n, t: q),
        ),
        common.ten_arms("arms", LOOP, chapter=4),
    ]
