"""The loop at the heart of the simulator: choose, pull, learn, in all runs at once."""

from typing import NamedTuple

import numpy as np

from tenarms.agents import Agent
from tenarms.bandits import Bandit, Stretch
from tenarms.batch import Floats, Ints
from tenarms.contextual import ContextualAgent


class Record(NamedTuple):
    """What happened in a stretch, with a row for each step and a column for each run."""

    pulled: Ints  # the arm, numbered on from run to run: run * arms + action
    values: Floats  # its true value
    rewards: Floats


def play(agent: Agent, bandit: Bandit, stretch: Stretch, start: int, record: Record) -> None:
    """Take an agent through a stretch that begins at step `start`, and fill in the record."""
    steps, runs = stretch.luck.shape
    true_values = np.broadcast_to(stretch.values, (steps, *stretch.values.shape[1:]))
    problems = np.arange(runs, dtype=np.intp) % true_values.shape[1]  # a sweep repeats them
    first_arms = problems * bandit.arms  # where each run's true values begin

    for i in range(steps):
        if stretch.contexts is not None and isinstance(agent, ContextualAgent):
            agent.contexts = stretch.contexts[i]
        actions = agent.choose(start + i)
        pulled = np.add(first_arms, actions, out=record.pulled[i])
        values = true_values[i].take(pulled, out=record.values[i], mode="clip")  # for speed
        rewards = bandit.pay(actions, values, stretch.luck[i], out=record.rewards[i])
        agent.learn(actions, rewards)
