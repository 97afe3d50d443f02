"""Playing all of a method's settings as one wide agent.

A step costs some NumPy calls however few the runs, and the settings then share that cost.
"""

from typing import Any

from tenarms.agents import UCB, Agent, EpsilonGreedy, GradientBandit
from tenarms.engine.experiment import Entry, Experiment

STACKABLE = (EpsilonGreedy, UCB, GradientBandit)  # their numbers may differ from run to run


def stack(experiment: Experiment, name: str, by_setting: dict[Any, Agent]) -> list[Entry]:
    """One entry for all the settings, if they fit in a block. Otherwise one for each."""
    agents = list(by_setting.values())
    kind, fits = type(agents[0]), len(agents) * experiment.runs <= experiment.widest
    if fits and kind in STACKABLE and all(type(agent) is kind for agent in agents):
        columns = {key: [vars(agent)[key] for agent in agents] for key in vars(agents[0])}
        columns.pop("method", None)
        varied = {key: each for key, each in columns.items() if each.count(each[0]) < len(each)}
        if all(isinstance(value, float) for column in varied.values() for value in column):
            return [Entry(name, agents[0], len(agents), varied)]
    return [Entry(f"{name} {float(setting)}", agent) for setting, agent in by_setting.items()]
