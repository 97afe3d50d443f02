"""Judging random choices by frequency. docs/checks.md derives the chance of a false failure."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tenarms.checks.results import Floats

# A right answer reaches these odds on one case with probability at most 1 / ODDS_TO_FAIL.
ODDS_TO_FAIL = 1e8
MOST_CASES = 40
# Odds at which a known mistake stops being a fair description of an answer.
ODDS_TO_RULE_OUT = 1e3

# One event about 2.8 standard errors out is worth more draws, up to this many times the first lot.
_SUSPICIOUS = 4.0
_MOST_LOTS = 64
_MOST_LOTS_TO_DIAGNOSE = 8
_BETS = np.concatenate([sign * 2.0 ** np.arange(-6, 4) for sign in (-1, 1)])


class Evidence(NamedTuple):
    """How strongly a record of choices speaks against the chances that they should have had."""

    log_odds: float
    suspicious: bool
    oddest: str

    @property
    def fails(self) -> bool:
        return self.log_odds >= math.log(ODDS_TO_FAIL)

    @property
    def rules_out(self) -> bool:
        return self.log_odds >= math.log(ODDS_TO_RULE_OUT)


IMPOSSIBLE = Evidence(math.inf, True, "")
"""Of a record that holds a choice whose chance was 0."""


def weigh(
    chosen: Floats, chances: Floats, windows: Mapping[str, NDArray[np.bool_] | slice]
) -> Evidence:
    """Compare choices with their chances, within each named window of rows.

    Row i of `chosen` counts how often each arm was picked when the chances were row i of `chances`.
    """
    repeats = chosen.sum(axis=1, keepdims=True)
    order = np.argsort(-chances, axis=1, kind="stable")
    happened, due = _events(chosen, order), _events(chances * repeats, order)
    hits = np.array([happened[rows].sum(axis=0) for rows in windows.values()])
    counts = np.array([[max(repeats[rows].sum(), 1)] for rows in windows.values()])
    rates = np.array([due[rows].sum(axis=0) for rows in windows.values()]) / counts

    # The log of the wealth that each bet on each event has made, from a stake of 1.
    fair_growth = np.log1p(rates.clip(0, 1)[..., None] * np.expm1(_BETS))
    wealth = hits[..., None] * _BETS - counts[..., None] * fair_growth
    top = wealth.max()
    window, event, _ = np.unravel_index(wealth.argmax(), wealth.shape)
    count = counts[window, 0]
    oddest = (
        f"  chose     {_event_name(int(event), chosen.shape[1])} {hits[window, event] / count:.1%} "
        f"of the time, in {count:,.0f} {list(windows)[window]}\n"
        f"  expected  about {rates[window, event]:.1%}"
    )
    return Evidence(top + math.log(np.exp(wealth - top).mean()), top > _SUSPICIOUS, oddest)


def gather(draw_up_to: Callable[[int], Evidence], decisive: bool) -> Evidence:
    """Draw one lot, and keep doubling only while the record looks suspicious but has not failed.

    A case that can no longer change the verdict serves only the diagnosis, and gets fewer lots.
    """
    lots, most = 1, _MOST_LOTS if decisive else _MOST_LOTS_TO_DIAGNOSE
    while (evidence := draw_up_to(lots)).suspicious and not evidence.fails and lots < most:
        lots *= 2
    return evidence


def _events(weights: Floats, order: NDArray[np.intp]) -> Floats:
    by_chance = np.take_along_axis(weights, order, axis=1)
    return np.hstack([weights, by_chance.cumsum(axis=1), weights.cumsum(axis=1)])


def _event_name(event: int, arms: int) -> str:
    family, last = divmod(event, arms)
    if family == 0:
        return f"arm {last}"
    if family == 2:
        return f"one of arms 0 to {last}"
    which = f"one of the {last + 1} most favoured arms" if last else "the most favoured arm"
    return f"{which} (lowest number first, among equals)"
