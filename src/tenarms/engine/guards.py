"""Checks on the agents that callers bring: before they play, and at each choice."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from tenarms import arguments
from tenarms.agents import Agent
from tenarms.bandits import Bandit
from tenarms.batch import Floats, Ints
from tenarms.contextual import ContextTable, ContextualAgent, ContextualBandit


def check_agents(agents: Mapping[str, Agent], bandit: Bandit) -> None:
    _check_names("agents", agents, '{"UCB": ta.UCB(2)}')
    names: dict[int, str] = {}
    for name, agent in agents.items():
        check_agent(f"agent {name!r}", agent, bandit)
        if (twin := names.setdefault(id(agent), name)) != name:
            raise ValueError(f"agents {twin!r} and {name!r} are one object: make one for each name")


def check_agent(name: str, agent: object, bandit: Bandit) -> None:
    if isinstance(agent, type):
        raise ValueError(f"{name} is a class: call it to make an agent, as {agent.__name__}(...)")
    if not all(callable(getattr(agent, method, None)) for method in ("start", "choose", "learn")):
        wanted = "an object with start, choose and learn, or a function inside ta.OneRun(...)"
        raise arguments.refuse(name, wanted, agent)
    if isinstance(agent, ContextTable) and not isinstance(bandit, ContextualBandit):
        raise ValueError(f"{name} keeps a table for each case, so it needs a ContextualBandit")
    if isinstance(agent, ContextualAgent) and not bandit.features:
        raise ValueError(f"{name} needs contexts, from a ContextualBandit or a LinearBandit")


def make_agents(methods: Mapping[str, Any], bandit: Bandit) -> dict[str, dict[Any, Agent]]:
    """For each of a sweep's methods, the agent that it makes of each setting."""
    example = '{"UCB": (ta.UCB, [0.5, 1, 2])}'
    _check_names("methods", methods, example)
    agents = {}
    for name, pair in methods.items():
        match pair:
            case (make, Iterable() as given) if callable(make):
                settings = [at.item() if isinstance(at, np.generic) else at for at in given]
            case _:
                raise arguments.refuse(f"method {name!r}", f"a pair, as in {example}", pair)
        if len(set(arguments.array(f"the settings of {name!r}", settings, 1))) < len(settings):
            raise arguments.refuse(f"the settings of {name!r}", "all different", settings)
        agents[name] = {setting: copy.deepcopy(make(setting)) for setting in settings}
        for setting, agent in agents[name].items():
            check_agent(f"what {name!r} makes of {setting}", agent, bandit)
    return agents


def _check_names(name: str, named: object, example: str) -> None:
    if not isinstance(named, Mapping) or not named or not all(isinstance(k, str) for k in named):
        raise arguments.refuse(name, f"a dictionary with names for keys, such as {example}", named)


class Guard(ContextualAgent):
    """Stands between the loop and a caller's own agent, and checks each of its choices."""

    def __init__(self, name: str, agent: Agent, arms: int, runs: int) -> None:
        self.name, self.agent, self.arms, self.runs = name, agent, arms, runs

    def choose(self, t: int) -> Ints:
        if isinstance(self.agent, ContextualAgent):
            self.agent.contexts = self.contexts.copy()  # the other agents see them too
        choice = self.agent.choose(t)
        actions = np.asarray(choice)
        if actions.shape != (self.runs,):
            fault = "None" if choice is None else f"shape {actions.shape}"
        elif actions.dtype.kind not in "iu":
            fault = f"values of type {actions.dtype}"
        elif actions.min() < 0 or actions.max() >= self.arms:
            fault = f"arm {actions.min() if actions.min() < 0 else actions.max()}"
        else:
            return actions.astype(np.intp)
        raise ValueError(
            f"agent {self.name!r}: choose returned {fault} at step {t}. It must return an array "
            f"of shape ({self.runs},): for each run, an integer from 0 to {self.arms - 1}"
        )

    def learn(self, actions: Ints, rewards: Floats) -> None:
        self.agent.learn(actions, rewards.copy())  # the loop reuses its own
