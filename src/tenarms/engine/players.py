"""Taking some agents through one block of runs, a stretch at a time."""

import copy
import functools
from collections.abc import Callable, Iterable

import numpy as np

from tenarms import loop
from tenarms.agents import UCB, EpsilonGreedy
from tenarms.bandits import Stretch
from tenarms.batch import Floats
from tenarms.contextual import ContextualAgent
from tenarms.engine.experiment import Entry, Experiment
from tenarms.engine.guards import Guard
from tenarms.engine.progress import Advance, unseen
from tenarms.engine.state import public_arrays
from tenarms.engine.tally import Tally
from tenarms.one_run import OneRun


class Player:
    """A fresh copy of an entry's agent, with the tally of how it does."""

    def __init__(self, experiment: Experiment, block: int, entry: Entry) -> None:
        self.bandit, self.copies = experiment.bandit, entry.copies
        runs = experiment.blocks[block]
        self.agent = copy.deepcopy(entry.agent)
        for attribute, settings in entry.varied.items():
            setattr(self.agent, attribute, np.repeat(settings, runs))
        if isinstance(self.agent, ContextualAgent):
            self.agent.features = self.bandit.features
        arms, runs = self.bandit.arms, runs * self.copies
        self.agent.start(arms, runs, experiment.stream(block, f"agent {entry.name}"))
        is_ours = type(self.agent).__module__.startswith("tenarms.")
        self.actor = self.agent if is_ours else Guard(entry.name, self.agent, arms, runs)
        self.tally = Tally(experiment, runs, type(self.agent) in (EpsilonGreedy, UCB))

    def play(self, stretch: Stretch, best: Floats, blank: Callable[..., loop.Record]) -> None:
        """Play a stretch whose best true values are `best`."""
        if self.copies > 1:  # no agent that sees contexts is stacked
            stretch = Stretch(stretch.values, np.tile(stretch.luck, self.copies))
            best = np.tile(best, self.copies)
        record = blank(stretch.luck.shape)
        loop.play(self.actor, self.bandit, stretch, self.tally.steps_done + 1, record)
        self.tally.add(record, best)


def play_block(
    experiment: Experiment, block: int, players: list[Player], advance: Advance = unseen
) -> None:
    """Take each player through all the steps of one block, and report progress in pulls."""
    stretches: Iterable[Stretch] = experiment.stretches(block)
    for player in players:
        if isinstance(player.agent, OneRun):  # it plays run by run, so it needs all steps at once
            stretches = list(stretches)
            player.agent.rehearse(experiment.bandit, stretches)

    blank = functools.cache(_blank_record)  # shared and reused, since fresh memory is slow to touch
    values = None
    with np.errstate():  # restores the buffer size
        np.setbufsize(1024)  # with a buffer longer than a row, NumPy copies what it broadcasts
        for stretch in stretches:
            if stretch.values is not values:
                values = stretch.values
                best = np.maximum.reduce(values.transpose(2, 0, 1).copy())  # fastest arms first
            for player in players:
                player.play(stretch, best, blank)
                advance(stretch.luck.size * player.copies)
    if experiment.curves:
        true_values = stretch.values[-1].copy()
        for player in players:
            player.tally.finish(true_values, public_arrays(player.agent, player.tally.runs))


def _blank_record(shape: tuple[int, int]) -> loop.Record:
    return loop.Record(np.empty(shape, np.intp), np.empty(shape), np.empty(shape))
