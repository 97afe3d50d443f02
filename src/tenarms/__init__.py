"""Ten Arms: bandits, agents and the experiments that compare them."""

from tenarms import plots
from tenarms.agents import UCB, Agent, EpsilonGreedy, ExploreThenCommit, GradientBandit
from tenarms.bandits import BernoulliBandit, GaussianBandit, TableBandit
from tenarms.batch import greedy, sample, softmax
from tenarms.contextual import ContextTable, ContextualAgent, ContextualBandit, LinearBandit, LinUCB
from tenarms.estimates import Estimate
from tenarms.one_run import OneRun
from tenarms.plots import PALETTE, axes, draw_curve, label_lines
from tenarms.results import Outcome, Result
from tenarms.schedules import unbiased_step
from tenarms.simulation import History, simulate, watch
from tenarms.sweeps import Family, Study, sweep
from tenarms.thompson import BetaThompson, GaussianThompson

__all__ = [
    "PALETTE",
    "UCB",
    "Agent",
    "BernoulliBandit",
    "BetaThompson",
    "ContextTable",
    "ContextualAgent",
    "ContextualBandit",
    "EpsilonGreedy",
    "Estimate",
    "ExploreThenCommit",
    "Family",
    "GaussianBandit",
    "GaussianThompson",
    "GradientBandit",
    "History",
    "LinUCB",
    "LinearBandit",
    "OneRun",
    "Outcome",
    "Result",
    "Study",
    "TableBandit",
    "axes",
    "draw_curve",
    "greedy",
    "label_lines",
    "plots",
    "sample",
    "simulate",
    "softmax",
    "sweep",
    "unbiased_step",
    "watch",
]
