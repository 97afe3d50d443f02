"""The loop at the heart of the simulator: choose, pull, learn, in all runs at once."""

from typing import NamedTuple

import numpy as np

from tenarms.agents import Agent
from tenarms.bandits import Bandit, Stretch
from tenarms.batch import Floats, Ints
from tenarms.contextual import ContextualAgent


class Record(NamedTuple):
    """What happened in a stretch, with a row for each step and a column for each run."""

    actions: Ints
    values: Floats  # the true value of the arm that was pulled
    rewards: Floats


def play(agent: Agent, bandit: Bandit, stretch: Stretch, first_step: int, record: Record) -> None:
    """Take an agent through a stretch of steps, and fill in the record."""
    steps, runs = stretch.luck.shape
    tables = np.broadcast_to(stretch.values, (steps, *stretch.values.shape[1:]))
    # Where each run's arms begin in a table. A sweep plays each problem in several runs.
    first_arms = np.arange(runs, dtype=np.intp) % tables.shape[1] * bandit.arms

    for i in range(steps):
        if stretch.contexts is not None and isinstance(agent, ContextualAgent):
            agent.contexts = stretch.contexts[i]
        actions = record.actions[i] = agent.choose(first_step + i)
        values = record.values[i] = tables[i].take(first_arms + actions)
        rewards = record.rewards[i] = bandit.pay(actions, values, stretch.luck[i])
        agent.learn(actions, rewards)
