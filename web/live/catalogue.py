"""Every live figure: its settings, caption and alt text.

tests/site/test_live_claims.py holds each caption and alt text to the data.
"""

import math

import tenarms as ta
from web.live.knob import Knob
from web.live.play import Game
from web.live.steps import StepThrough, epsilon_greedy_frame, gradient_frame, ucb_frame

PRIORS = {
    "1, 30": (1, 30),
    "1, 10": (1, 10),
    "1, 3": (1, 3),
    "1, 1": (1, 1),
    "10, 1": (10, 1),
    "100, 1": (100, 1),
}

FIGURES: dict[str, Knob | StepThrough | Game] = {
    "play": Game(
        agents={"greedy": ta.EpsilonGreedy(0), "ε-greedy": ta.EpsilonGreedy(0.1), "UCB": ta.UCB(2)},
        seed=2,
        moral="In 50 pulls these two explorers have little time to profit. Over 1000, UCB earns "
        "the most and greedy the least.",
        caption="Fifty pulls of ten arms. Three agents play the same game: greedy, ε-greedy with "
        "ε = 0.1, and UCB with c = 2. The same arm at the same step pays everyone the same.",
        alt="The arms that three agents pulled in one game of 50 steps. Greedy soon keeps to one "
        "arm, ε-greedy strays now and then, and UCB tries all ten before it favours the best.",
    ),
    "greedy-noise": Knob(
        label="Noise σ",
        settings=[0, 0.5, 1, 2, 4],
        start=1,
        runs=20_000,  # The chapter quotes the true shares, to the nearest point.
        bandit=lambda noise: ta.GaussianBandit(noise=noise),
        agents=lambda _: {"greedy": ta.EpsilonGreedy(0)},
        measures=["optimal", "reward"],
        caption="Taking the noise away does not rescue greedy. With none it keeps the first arm "
        "that pays more than 0, which is the best arm in only 23% of problems.",
        alt="Greedy's share of optimal actions levels off below one half at every noise level, and "
        "is lower with no noise than with the testbed's noise of 1.",
    ),
    "epsilon": Knob(
        label="Chance of exploring ε",
        settings=[0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1],
        start=0.1,
        agents=lambda epsilon: {f"ε = {epsilon}": ta.EpsilonGreedy(epsilon)},
        against={"greedy": ta.EpsilonGreedy(0)},
        caption="Too little exploration finds the best arm slowly, and too much wastes what it "
        "finds. Over 1000 steps, ε from 0.05 to 0.1 earns the most.",
        alt="Average reward for three values of ε. With ε = 0.1 it climbs well above greedy's 1; "
        "with ε = 1 it stays near 0.",
    ),
    "noise": Knob(
        label="Noise σ",
        settings=[0, 0.5, 1, 2, 4],
        start=1,
        bandit=lambda noise: ta.GaussianBandit(noise=noise),
        agents=lambda _: {
            "ε = 0.1": ta.EpsilonGreedy(0.1),
            "ε = 0.01": ta.EpsilonGreedy(0.01),
            "greedy": ta.EpsilonGreedy(0),
        },
        measures=["optimal", "reward"],
        caption="The noisier the rewards, the more pulls it takes to tell the arms apart. At every "
        "level, ε = 0.1 finds the best arm most often within 1000 steps, and greedy least often.",
        alt="The share of optimal actions at three noise levels. With no noise ε = 0.1 reaches its "
        "ceiling of 91%; with a noise of 4 it is far short of that. Greedy is last in each.",
    ),
    "step-size": Knob(
        label="Step size α",
        settings=[0.01, 0.03, 0.1, 0.3, 0.5, 1],
        start=0.1,
        agents=lambda alpha: {f"α = {alpha}": ta.EpsilonGreedy(0.1, alpha)},
        against={"sample averages": ta.EpsilonGreedy(0.1)},
        caption="With ε = 0.1 and true values that stand still, none of these constant steps beats "
        "sample averages. A small α is slow to leave its start, and a large one chases noise.",
        alt="Average reward for three constant step sizes. α = 0.1 comes close to sample averages; "
        "α = 0.01 and α = 1 stay clearly below them.",
    ),
    "drift": Knob(
        label="Drift d",
        settings=[0, 0.01, 0.03, 0.1],
        start=0.03,
        bandit=lambda drift: ta.GaussianBandit(drift=drift),
        agents=lambda _: {
            "α = 0.1": ta.EpsilonGreedy(0.1, 0.1),
            "sample averages": ta.EpsilonGreedy(0.1),
        },
        steps=2000,
        measures=["optimal", "reward"],
        caption="Sample averages win while the values stand still. Once they drift, old rewards "
        "mislead, and a constant step pulls ahead. The values start as the testbed's, and ε = 0.1.",
        alt="The share of optimal actions at three rates of drift. With none, sample averages "
        "lead; with a drift of 0.03 or 0.1 they fall far behind the constant step.",
    ),
    "initial": Knob(
        label="Starting estimate Q₁",
        settings=[0, 0.5, 1, 2, 5, 10, 20],
        start=5,
        agents=lambda initial: {f"greedy from {initial}": ta.EpsilonGreedy(0, 0.1, initial)},
        against={"ε = 0.1 from 0": ta.EpsilonGreedy(0.1, 0.1)},
        caption="A higher start buys a longer spell of exploring. Past a start of 1 or 2 that "
        "finds the best arm little more often, and earns less on the way. Both agents use α = 0.1.",
        alt="Average reward for three starts. Greedy from 0 ends below ε-greedy; "
        "from 5 or 20 it begins slowly and then overtakes it.",
    ),
    "ucb-c": Knob(
        label="Bonus weight c",
        settings=[0, 0.25, 0.5, 1, 2, 4, 8],
        start=2,
        agents=lambda c: {f"UCB, c = {c}": ta.UCB(c)},
        against={"ε = 0.1": ta.EpsilonGreedy(0.1)},
        caption="UCB earns more than ε-greedy for each c up to 2, and most with c from 0.5 to 1. "
        "With a larger c it is still exploring when the 1000 steps run out.",
        alt="Average reward for three values of c. With c = 0 or 2, UCB ends above ε-greedy; with "
        "c = 8 it stays below. Each UCB curve jumps at step 11.",
    ),
    "gradient-alpha": Knob(
        label="Step size α",
        settings=[0.025, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6],
        start=0.1,
        bandit=lambda _: ta.GaussianBandit(mean=4),
        agents=lambda alpha: {
            "with baseline": ta.GradientBandit(alpha),
            "without": ta.GradientBandit(alpha, baseline=False),
        },
        measures=["optimal", "reward"],
        caption="With true values around 4, the baseline helps at every step size. A large α "
        "learns fast, but often settles on the wrong arm.",
        alt="The share of optimal actions for three step sizes. The agent with a baseline ends "
        "above the one without in each, and both level off early and low at α = 1.6.",
    ),
    "commit-pulls": Knob(
        label="Exploring pulls of each arm, m",
        settings=[1, 5, 20, 50, 100, 200, 400],
        start=50,
        bandit=lambda _: ta.BernoulliBandit(values=[0.5, 0.6]),
        agents=lambda pulls: {f"commit after {pulls}": ta.ExploreThenCommit(pulls)},
        against={"UCB1": ta.UCB(math.sqrt(2))},
        steps=2000,
        measures=["regret", "optimal"],
        caption="Two arms that pay with probability 0.5 and 0.6. Commit early and a wrong choice "
        "costs for ever; commit late and the exploring itself costs. Over 2000 steps, the best "
        "is between 100 and 200 pulls of each arm.",
        alt="Total regret for three lengths of exploring. After 1 pull of each arm it keeps rising "
        "in a straight line; after 400 it rises steeply and then is flat; 50 ends lower than both.",
    ),
    "thompson-prior": Knob(
        label="Prior Beta(a, b) of each arm",
        settings=list(PRIORS),
        start="1, 3",
        bandit=lambda _: ta.BernoulliBandit(values=[0.9, 0.8, 0.7]),
        agents=lambda prior: {f"Beta({prior})": ta.BetaThompson(*PRIORS[prior])},
        against={"uniform prior": ta.BetaThompson()},
        measures=["regret", "optimal"],
        caption="Three arms that pay with probability 0.9, 0.8 and 0.7. A gloomy prior is far "
        "worse than a rosy one: the first arm to be tried beats it, and the others are neglected.",
        alt="Total regret for three priors. With Beta(1, 30) it grows almost in a straight line. "
        "With Beta(100, 1) it bends over and ends under half as high. With Beta(1, 3), as with "
        "the uniform prior, it flattens out far lower.",
    ),
    "linucb-bonus": Knob(
        label="Bonus weight c",
        settings=[0, 0.25, 0.5, 1, 2, 4],
        start=1,
        bandit=lambda _: ta.LinearBandit(arms=10, features=3),
        agents=lambda c: {f"LinUCB, c = {c}": ta.LinUCB(c)},
        against={"no bonus": ta.LinUCB(0)},
        steps=300,
        measures=["regret", "optimal"],
        caption="Ten arms whose values are linear in three features. A moderate bonus has less "
        "regret than none; a large one explores more than 300 steps can repay.",
        alt="Total regret of LinUCB for three bonus weights. It ends lower with c = 1 than with "
        "no bonus or with c = 4.",
    ),
    "step-epsilon-greedy": StepThrough(
        agent=ta.EpsilonGreedy(0.2),
        seed=4,
        frame=epsilon_greedy_frame,
        bars=["Estimate"],
        caption="One run of ε-greedy with ε = 0.2. It first settles on a worse arm. Only an "
        "exploring pull can show it that arm 2 is better.",
        alt="Five estimates over 60 steps. The agent keeps to a worse arm until exploring lifts "
        "the estimate of arm 2, the best, to the top.",
    ),
    "step-ucb": StepThrough(
        agent=ta.UCB(2),
        seed=2,
        frame=ucb_frame,
        bars=["Estimate", "Bonus"],
        caption="One run of UCB with c = 2. The arm with the highest score is pulled, and its "
        "bonus shrinks. The other bonuses creep up, so a neglected arm gets another turn.",
        alt="Estimate plus bonus for five arms over 60 steps. Each line creeps up while its arm "
        "waits, so every arm is tried again, but arm 2, the best, gets most of the pulls.",
    ),
    "step-gradient": StepThrough(
        agent=ta.GradientBandit(0.4),
        seed=2,
        frame=gradient_frame,
        bars=["Probability"],
        caption="One run of the gradient bandit with α = 0.4. A reward above the baseline makes "
        "its arm more likely, and one below makes it less likely.",
        alt="The probabilities of five arms over 60 steps. All start at 0.2, and that of arm 2, "
        "the best, ends above 0.8.",
    ),
}
