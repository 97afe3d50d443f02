"""Following one run, and copying the agent's arrays twice a step."""

import numpy as np

from tenarms.agents import Agent
from tenarms.batch import Floats, Ints
from tenarms.engine.experiment import Entry, Experiment
from tenarms.engine.guards import Guard
from tenarms.engine.players import Player, play_block
from tenarms.engine.state import join_arrays, public_arrays

Arrays = dict[str, Floats]


class Observer(Guard):
    def __init__(self, agent: Agent, arms: int) -> None:
        super().__init__("agent", agent, arms, runs=1)
        self.before: list[Arrays] = []
        self.after: list[Arrays] = []

    def learn(self, actions: Ints, rewards: Floats) -> None:
        self.before.append(public_arrays(self.agent, runs=1))
        super().learn(actions, rewards)
        self.after.append(public_arrays(self.agent, runs=1))


def follow(experiment: Experiment, agent: Agent) -> tuple[Ints, Floats, Floats, Arrays, Arrays]:
    """The parts of a `History`, for an experiment of one run."""
    arms, player = experiment.bandit.arms, Player(experiment, 0, Entry("agent", agent))
    player.actor = observer = Observer(player.agent, arms)
    play_block(experiment, 0, [player])
    stretches = experiment.stretches(0)  # the same draws again
    values = np.vstack([np.broadcast_to(s.values[:, 0], (len(s.luck), arms)) for s in stretches])
    actions, rewards = player.tally.actions[0], player.tally.rewards[0]
    return actions, rewards, values, join_arrays(observer.before), join_arrays(observer.after)
