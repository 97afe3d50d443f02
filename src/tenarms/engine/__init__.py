"""What makes an experiment safe, fast and parallel. No bandit algorithm lives here."""

from tenarms.engine.experiment import Entry, Experiment
from tenarms.engine.following import follow
from tenarms.engine.guards import check_agent, check_agents, make_agents
from tenarms.engine.stacking import stack
from tenarms.engine.tally import MEASURES, Tally
from tenarms.engine.workers import run

__all__ = [
    "MEASURES",
    "Entry",
    "Experiment",
    "Tally",
    "check_agent",
    "check_agents",
    "follow",
    "make_agents",
    "run",
    "stack",
]
