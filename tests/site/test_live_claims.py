"""Each caption and alt text in web/live/catalogue.py, held to the data on the site."""

import numpy as np
import pytest

import tenarms as ta
from tests.site.pages import live_data, number
from web.live.catalogue import FIGURES


def curves(name, measure):
    """For each agent, its curve at each stop of the slider."""
    data = live_data(name)
    stops = [[agent[measure] for agent in moving + data["fixed"]] for moving in data["moving"]]
    return [
        dict(zip(FIGURES[name].settings, agent, strict=True)) for agent in zip(*stops, strict=True)
    ]


def scores(name, measure):
    return [
        {stop: number(curve["score"]) for stop, curve in agent.items()}
        for agent in curves(name, measure)
    ]


def ends(name, measure):
    return [
        {stop: np.mean(curve["mean"][-10:]) for stop, curve in agent.items()}
        for agent in curves(name, measure)
    ]


def late_share(curve):
    """How much of a total comes in about the second half of the steps: 0.5 for a straight line."""
    return 1 - curve["mean"][-100] / curve["mean"][-1]


def pulls(name):
    return [frame["arm"] for frame in live_data(name)["frames"]]


@pytest.mark.parametrize("name", FIGURES)
def test_each_figure_is_in_a_chapter(name):
    assert live_data(name)


def test_play():
    data = live_data("play")
    greedy, epsilon, ucb = data["games"][0]["actions"]
    assert len(set(greedy[5:])) == 1
    assert 0 < 50 - np.bincount(epsilon).max() < 15
    assert len(set(ucb[:10])) == 10
    assert np.bincount(ucb).argmax() == np.argmax(data["games"][0]["values"])

    greedy, epsilon, ucb = (agent["usual"] for agent in data["agents"])
    assert abs(epsilon - greedy) < 2 and ucb < greedy - 5
    long = ta.simulate(ta.GaussianBandit(), FIGURES["play"].agents)
    greedy, epsilon, ucb = (outcome.score().mean for outcome in long.values())
    assert greedy < epsilon < ucb


def test_greedy_noise():
    (greedy,) = ends("greedy-noise", "optimal")
    assert [greedy[0], greedy[1]] == pytest.approx([0.230, 0.356], abs=0.014)  # 4 standard errors
    assert max(greedy.values()) < 0.5


def test_epsilon():
    (earned, _), (end, greedy) = scores("epsilon", "reward"), ends("epsilon", "reward")
    assert set(sorted(earned, key=earned.get)[-2:]) == {0.05, 0.1}
    assert end[0.1] > 1.3 and abs(greedy[0.1] - 1) < 0.1 and abs(end[1]) < 0.1


def test_noise():
    large, small, greedy = ends("noise", "optimal")
    assert all(large[noise] > small[noise] > greedy[noise] for noise in large)
    assert list(large.values()) == sorted(large.values(), reverse=True)
    assert large[0] == pytest.approx(0.91, abs=0.01) and large[4] < 0.7


def test_step_size():
    constant, averages = scores("step-size", "reward")
    assert max(constant.values()) < averages[0.1] < constant[0.1] + 0.1
    assert max(constant[0.01], constant[1]) < averages[0.1] - 0.2


def test_drift():
    constant, averages = ends("drift", "optimal")
    assert averages[0] > constant[0] and constant[0.01] > averages[0.01]
    assert all(constant[drift] > averages[drift] + 0.15 for drift in (0.03, 0.1))


def test_initial():
    (earned, _), (end, _) = scores("initial", "reward"), ends("initial", "optimal")
    late, epsilon_late = ends("initial", "reward")
    assert earned[1] > earned[2] > earned[5] > earned[10] > earned[20]
    assert max(end.values()) < end[2] + 0.05
    assert late[0] < epsilon_late[0] < min(late[5], late[20])


def test_ucb_c():
    (ucb, epsilon), (end, epsilon_end) = scores("ucb-c", "reward"), ends("ucb-c", "reward")
    assert all((ucb[c] > epsilon[c]) == (c <= 2) for c in ucb)
    assert set(sorted(ucb, key=ucb.get)[-2:]) == {0.5, 1}
    assert end[8] < epsilon_end[8] < min(end[0], end[2])
    assert all(c["mean"][10] > c["mean"][9] + 0.8 for c in curves("ucb-c", "reward")[0].values())


def test_gradient_alpha():
    baseline, without = ends("gradient-alpha", "optimal")
    assert all(baseline[alpha] > without[alpha] + 0.1 for alpha in baseline)
    assert baseline[1.6] < 0.5


def test_commit_pulls():
    regret, curve = scores("commit-pulls", "regret")[0], curves("commit-pulls", "regret")[0]
    assert set(sorted(regret, key=regret.get)[:2]) == {100, 200}
    assert regret[50] < min(regret[1], regret[400])
    assert late_share(curve[1]) > 0.45 and late_share(curve[400]) < 0.02


def test_thompson_prior():
    regret, curve = scores("thompson-prior", "regret")[0], curves("thompson-prior", "regret")[0]
    assert regret["1, 30"] > 2 * regret["100, 1"] > 3 * max(regret["1, 3"], regret["1, 1"])
    assert late_share(curve["1, 30"]) > 0.45
    assert max(late_share(curve[prior]) for prior in ("1, 3", "1, 1", "100, 1")) < 0.35


def test_linucb_bonus():
    regret, none = scores("linucb-bonus", "regret")
    assert regret[1] < 0.85 * min(none[1], regret[4])


def test_step_throughs():
    epsilon, ucb = pulls("step-epsilon-greedy"), pulls("step-ucb")
    assert np.bincount(epsilon[:30]).argmax() != 2 == np.bincount(epsilon[-10:]).argmax()
    assert "explores" in live_data("step-epsilon-greedy")["frames"][epsilon.index(2)]["story"]
    assert np.bincount(ucb).min() >= 2 and ucb.count(2) > 30
    first, *_, last = (frame["tops"][0] for frame in live_data("step-gradient")["frames"])
    assert first == [0.2] * 5 and last[2] > 0.8
