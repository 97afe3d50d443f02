"""`simulate` compares agents over many runs; `watch` follows one agent through one run."""

from collections.abc import Mapping
from dataclasses import dataclass

from tenarms import engine
from tenarms.agents import Agent
from tenarms.bandits import Bandit
from tenarms.batch import Floats, Ints
from tenarms.results import Result


def simulate(
    bandit: Bandit,
    agents: Mapping[str, Agent],
    runs: int = 2000,
    steps: int = 1000,
    seed: int = 0,
    *,
    score_from: int = 1,
    trace: bool = False,
    jobs: int = 1,
) -> Result:
    """Let each of the named `agents` play the same `runs` problems, with the same noise.

    An agent's own random numbers depend on `seed` and its name alone. Curves cover all steps;
    scores cover the steps from `score_from` on. `trace` keeps every action and reward.
    `jobs` is the number of processes, or -1 for one on each core; it changes no number.
    """
    experiment = engine.Experiment(bandit, runs, steps, seed, score_from, trace)
    engine.check_agents(agents, bandit)
    entries = [engine.Entry(name, agent) for name, agent in agents.items()]
    return Result(experiment, agents, engine.run(experiment, entries, jobs))


@dataclass(frozen=True)
class History:
    """One run. Each array has a row for each step."""

    actions: Ints  #: The arm pulled.
    rewards: Floats  #: What it paid.
    true_values: Floats  #: Every arm's true value.
    before: dict[str, Floats]  #: The agent's arrays, by name, as it made each choice.
    after: dict[str, Floats]  #: The same, once it had learned from the reward.


def watch(bandit: Bandit, agent: Agent, steps: int = 50, seed: int = 0) -> History:
    """Play one run, and record the agent's estimates, bonuses or probabilities at each step."""
    experiment = engine.Experiment(bandit, 1, steps, seed, trace=True)
    engine.check_agent("agent", agent, bandit)
    return History(*engine.follow(experiment, agent))
