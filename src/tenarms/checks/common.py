"""Mistakes that turn up in several chapters. Each task says with `seen` how they show in it."""

from typing import Any

from tenarms.checks.task import Mistake


def integer_array(
    contents: str, section: str = "Greedy choice", chapter: int = 2, **signs: Any
) -> Mistake:
    return Mistake(
        f"kept the {contents} in an integer array",
        "An array made from integers, as by np.zeros_like, np.full or copy, drops the fraction "
        "of all that is put in it. Ask for dtype=float.",
        section,
        chapter=chapter,
        **signs,
    )


def ten_arms(argument: str, section: str, chapter: int | None = None) -> Mistake:
    """`argument` is the number of arms, or an array with an entry for each."""
    counted = argument == "arms"
    return Mistake(
        "assumed ten arms",
        f"The number of arms is {'the argument `arms`' if counted else f'len({argument})'}.",
        section,
        chapter=chapter,
        only_when=lambda **case: (case[argument] if counted else len(case[argument])) != 10,
    )


ARMS_FROM_1 = Mistake(
    "counted arms from 1",
    "Arms count from 0, so an arm is already an index.",
    "The problem",
    chapter=1,
)
BY_TOTAL_STEPS = Mistake(
    "divided by the total number of steps, not by the arm's count",
    "An arm's average is over that arm's own pulls, so each arm needs a count of its own.",
    "Sample averages",
    chapter=2,
)
LATEST_ONLY = Mistake(
    "kept only each arm's latest reward",
    "The estimate is the average of all of the arm's rewards.",
    "Sample averages",
    chapter=2,
)
ZERO_BY_ZERO = Mistake(
    "divided 0 by 0 for an arm that was never pulled",
    "Such an arm keeps its starting estimate.",
    "Sample averages",
    chapter=2,
)
BEST_FROM_0 = Mistake(
    "started the search for the best value at 0",
    "All the values can be negative. Start from one of them, or use max.",
    "Greedy choice",
    chapter=2,
)
SAME_ARM_ON_TIES = Mistake(
    "always gave a tie to the same arm",
    "np.argmax finds only the first best arm. All of them should have the same chance.",
    "Ties",
    chapter=2,
)
CLOSE_AS_TIED = Mistake(
    "treated close values as tied",
    "Small gaps count too. Compare the values with ==, and do not round them or add noise.",
    "Ties",
    chapter=2,
)
GREEDY_CHANCE = Mistake(
    "took the greedy arm's probability to be 1 - ε",
    "An exploring step picks among all arms, so it can land on a greedy one too.",
    "The ε-greedy rule",
    chapter=3,
)
SWAPPED_EPSILON = Mistake(
    "swapped ε and 1 - ε",
    "ε is the probability of exploring, so ε = 0 is the greedy agent.",
    "The ε-greedy rule",
    chapter=3,
)
FIXED_EPSILON = Mistake(
    "used a fixed ε", "Use the epsilon that the function is given.", "The ε-greedy rule", chapter=3
)
LAST_ARM_UNEXPLORED = Mistake(
    "left the last arm out of exploring",
    "rng.integers(k) already stops at k - 1.",
    "The ε-greedy rule",
    chapter=3,
)
NORMAL_COIN = Mistake(
    "tossed the coin with a normal draw",
    "Only a uniform draw, rng.random(), falls below ε with probability ε.",
    "The ε-greedy rule",
    chapter=3,
)
BEFORE_EACH_REWARD = Mistake(
    "listed the estimates from before each reward",
    "Q1 comes before any reward, so Q2 is the estimate after the first.",
    "The incremental update",
    chapter=4,
)
WRONG_SIGN_OF_ERROR = Mistake(
    "moved the estimate away from the reward",
    "A reward above the estimate must raise it. Check the sign of the error.",
    "The incremental update",
    chapter=4,
)
FIXED_STEP = Mistake(
    "used a fixed step size",
    "Use the alpha that the function is given.",
    "A constant step",
    chapter=5,
)
IGNORED_START = Mistake(
    "ignored the starting estimate",
    "With a constant step the start keeps some weight, so begin from the one that is given.",
    "A constant step",
    chapter=5,
)
EQUAL_STRIDES = Mistake(
    "took each step to cover the same distance",
    "Each step covers a share of the gap that is left, so the steps get shorter.",
    "After a change",
    chapter=6,
)
OTHER_LOGARITHM = Mistake(
    "used a logarithm to base 10 or 2",
    "ln is the natural logarithm: np.log, or a calculator's ln key.",
    "The bonus",
    chapter=8,
)
NO_RUNNING_TOTAL = Mistake(
    "gave each step's own regret, not the running total",
    "Each entry includes all the steps before it.",
    "Counting what is lost",
    chapter=11,
)
FINAL_TOTAL_ONLY = Mistake(
    "gave only the final total",
    "Return the total so far after every step: one entry for each action.",
    "Counting what is lost",
    chapter=11,
)
