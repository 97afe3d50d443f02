"""Chapter 13: contextual bandits."""

from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, common
from tenarms.checks.cases import (
    Case,
    Cases,
    integers,
    is_integer,
    number,
    numbers,
    wins_and_losses,
    with_ties,
)
from tenarms.checks.results import Floats
from tenarms.checks.tasks.ch02_greedy_traps import averages, latest, totals

CLUE = "What a clue is worth"
TABLE = "A table for each context"
FEATURES = "Features"
RIDGE = "Ridge regression"
LINUCB = "LinUCB"

VALUES = np.array([[8, 2, 6], [1, 9, 7], [3, 4, 0]])
CHANCES = np.array([0.5, 0.3, 0.2])
# One arm after pulls in the contexts (1, 0) and (1, 2), which paid 1 and 4.
BY_HAND: Case = dict(
    matrices=np.array([[[3, 2], [2, 5]]]),
    vectors=np.array([[5, 8]]),
    context=np.array([1, -1]),
    c=2,
)


def table(
    cases: Any, actions: Any, rewards: Any, shape: tuple[int, int], of: Any = averages
) -> Any:
    return of(cases * shape[1] + actions, rewards, shape[0] * shape[1]).reshape(shape)


def pull_counts(cases: Any, actions: Any, rewards: Any, shape: tuple[int, int]) -> Any:
    return table(cases, actions, np.ones(len(rewards)), shape, totals)


def table_cases(rng: Generator) -> Cases:
    for pulls in ([[2, 1], [1, 2]], [[2, 0, 1], [1, 3, 0]], [[1, 2], [2, 1], [0, 0]], [[2, 3]]):
        shape = np.shape(pulls)
        cells = rng.permutation(np.repeat(np.arange(np.size(pulls)), np.ravel(pulls)))
        cases, actions = np.divmod(cells, shape[1])
        yield dict(cases=cases, actions=actions, rewards=numbers(rng, len(cells)), shape=shape)
    cases, actions = rng.integers(4, size=90), rng.integers(11, size=90)
    yield dict(cases=cases, actions=actions, rewards=numbers(rng, 90), shape=(4, 11))
    # Each cell's total is odd, so that no average is a whole number.
    rewards = 2 * integers(rng, 4, -4, 9) + [1, 1, 0, 0]
    cases, actions = np.array([0, 1, 0, 1]), np.array([1, 0, 1, 0])
    yield dict(cases=cases, actions=actions, rewards=rewards, shape=(2, 2))
    yield dict(cases=0 * cases, actions=0 * actions, rewards=wins_and_losses(rng, 4), shape=(1, 2))


def ridge_fit(contexts: Floats, rewards: Floats, ridge: float) -> Any:
    matrix = ridge * np.eye(contexts.shape[1]) + contexts.T @ contexts
    return np.linalg.solve(matrix, rewards @ contexts)


def weights(
    contexts: Floats, actions: Any, rewards: Floats, arms: int, ridge: float, fit: Any = ridge_fit
) -> Floats:
    return np.array(
        [fit(contexts[actions == a], rewards[actions == a], ridge) for a in range(arms)]
    )


def fitted_by(fit: Any) -> Any:
    return lambda **log: weights(**log, fit=fit)


def with_one_matrix(contexts: Floats, actions: Any, rewards: Any, arms: int, ridge: float) -> Any:
    return [ridge_fit(contexts, rewards * (actions == arm), ridge) for arm in range(arms)]


def weight_cases(rng: Generator) -> Cases:
    for pulls, features in (([2, 1], 2), ([1, 3], 3), ([2, 0, 3], 2), ([3], 1), ([9, 7, 8, 0], 4)):
        actions = rng.permutation(np.repeat(np.arange(len(pulls)), pulls))
        yield dict(
            contexts=numbers(rng, len(actions) * features).reshape(-1, features),
            actions=actions,
            rewards=numbers(rng, len(actions), -3, 6),
            arms=len(pulls),
            ridge=number(rng, 0.2, 0.8) if features % 2 else number(rng, 1.5, 4),
        )
    for arms, features in ((2, 2), (5, 3)):
        actions = rng.permutation(np.resize(np.arange(arms), 3 * arms))
        contexts = rng.integers(1, 6, (len(actions), features))
        rewards = integers(rng, len(actions), -9, 19)
        yield dict(contexts=contexts, actions=actions, rewards=rewards, arms=arms, ridge=2)
    yield dict(
        contexts=numbers(rng, 8).reshape(4, 2),
        actions=np.ones(4, dtype=int),
        rewards=wins_and_losses(rng, 4),
        arms=2,
        ridge=number(rng, 0.2, 0.8),
    )


def estimates(matrices: Floats, vectors: Floats, context: Floats, **_: Any) -> Floats:
    return np.linalg.solve(matrices, vectors[..., None])[..., 0] @ context


def variances(matrices: Floats, context: Floats, **_: Any) -> Floats:
    return np.linalg.inv(matrices) @ context @ context


def scores(**state: Any) -> Floats:
    return estimates(**state) + state["c"] * np.sqrt(variances(**state))


def with_bonus(bonus: Any) -> Any:
    """The right estimates plus `bonus(c, xᵀ A⁻¹ x)`."""
    return lambda **state: estimates(**state) + bonus(state["c"], variances(**state))


def scores_with(invert: Any) -> Any:
    def wrong(matrices: Floats, vectors: Floats, context: Floats, c: float) -> Floats:
        rows = invert(matrices) @ context
        return np.sum(rows * vectors, axis=1) + c * np.sqrt(rows @ context)

    return wrong


def weights_across_arms(matrices: Floats, vectors: Floats, context: Floats, c: float) -> Floats:
    fitted = np.linalg.solve(matrices, vectors[..., None])[..., 0]
    return context @ fitted + c * np.sqrt(variances(matrices, context))


def score_cases(rng: Generator) -> Cases:
    sizes = ((2, 2), (3, 2), (2, 3), (1, 1), (3, 3), (1, 2), (4, 1), (12, 5))
    for (arms, features), c in zip(sizes, numbers(rng, len(sizes), 1.3, 3), strict=True):
        seen = rng.integers(1, 20, (arms, 3, features)) / 10
        yield dict(
            matrices=(np.eye(features) + seen.transpose(0, 2, 1) @ seen).round(2),
            vectors=numbers(rng, arms * features, -4, 4).reshape(arms, features),
            context=numbers(rng, features),
            c=float(c),
        )
    for c in (0, 2):
        yield dict(
            matrices=np.array([[[3, 2], [2, 7]], [[1, 0], [0, 1]]]),
            vectors=np.array([[17 * rng.integers(1, 3) + 1, 0], [0, 0]]),
            context=np.array([1, rng.integers(2, 4) * -1]),
            c=c,
        )


def regret(values: Floats, cases: Any, actions: Any) -> Floats:
    return np.cumsum(values.max(axis=1)[cases] - values[cases, actions])


def regret_against(best: Any) -> Any:
    return lambda values, cases, actions: np.cumsum(best(values, cases) - values[cases, actions])


def regret_cases(rng: Generator) -> Cases:
    for count, arms, kind in ((2, 2, 0), (2, 3, 1), (3, 2, 0), (3, 3, 2), (1, 4, 0), (5, 12, 0)):
        size = count * arms
        draws = (numbers(rng, size, 0, 5), numbers(rng, size, -9, -1), integers(rng, size, -20, 50))
        rows = np.sort(draws[kind]).reshape(count, arms)
        # Each case has another best arm than the one before.
        values = np.array([np.roll(row, case) for case, row in enumerate(rows)])
        cases, actions = np.divmod(rng.permutation(size), arms)
        yield dict(values=values, cases=cases, actions=actions)
    values = np.array([with_ties(rng, numbers(rng, 3), 2) for _ in range(2)])
    yield dict(values=values, cases=np.array([1]), actions=values[1:].argmin(axis=1))
    cases, actions = np.divmod(rng.permutation(6), 3)
    yield dict(values=rng.random((2, 3)), cases=cases, actions=actions)


CONFUSED_WITH_FEATURES = Mistake(
    "confused arms with features",
    "Features describe the situation, and every arm has its own weight for each of them.",
    FEATURES,
)
NO_RIDGE = Mistake(
    "left the ridge out of A",
    "A starts as λ times the identity. Without that, few pulls leave it no inverse.",
    RIDGE,
)
SWAPPED_THE_AXES = Mistake(
    "swapped cases and arms", "The table has a row for each case and a column for each arm.", TABLE
)


def score_mistakes(like: Any) -> list[Mistake]:
    """Wrong formulas for a score. `like` turns each into what its task compares."""
    wrong_formulas = [
        (
            "left the root out of LinUCB's bonus",
            "xᵀ A⁻¹ x goes like a variance, and the bonus must go like a standard error.",
            [with_bonus(lambda c, v: c * v)],
        ),
        (
            "put c inside the root",
            "c multiplies the root.",
            [with_bonus(lambda c, v: np.sqrt(c * v))],
        ),
        (
            "left out the bonus, or its weight c",
            "A score is the estimate plus c times the uncertainty.",
            [with_bonus(lambda c, v: 0), with_bonus(lambda c, v: np.sqrt(v))],
        ),
        (
            "used A where its inverse belongs",
            "A grows with every pull, and the bonus must shrink.",
            [
                scores_with(lambda matrices: matrices),
                lambda **s: (
                    estimates(**s) + s["c"] * np.sqrt(s["matrices"] @ s["context"] @ s["context"])
                ),
            ],
        ),
        (
            "inverted A entry by entry",
            "A matrix's inverse is not 1 / A. Use np.linalg.inv or np.linalg.solve.",
            [
                scores_with(lambda matrices: 1 / matrices),
                scores_with(lambda matrices: np.linalg.inv(matrices * np.eye(matrices.shape[1]))),
            ],
        ),
        (
            "used b as the weights",
            "b is only a sum. The weights are A⁻¹ b.",
            [lambda **s: scores(**s) - estimates(**s) + s["vectors"] @ s["context"]],
        ),
    ]
    return [
        Mistake(did, advice, LINUCB, like=tuple(map(like, formulas)))
        for did, advice, formulas in wrong_formulas
    ]


def on_the_example(formula: Any) -> float:
    with np.errstate(invalid="ignore"):
        return float(formula(**BY_HAND)[0])


TASKS = [
    ByHand(
        "value_of_the_clue",
        chapter=13,
        right=[max(CHANCES @ VALUES), CHANCES @ VALUES.max(axis=1)],
        mistakes=[
            Mistake(
                "gave the cases equal weight",
                "Weight each case by its probability.",
                CLUE,
                like=[VALUES.mean(axis=0).max(), VALUES.max(axis=1).mean()],
            ),
            Mistake(
                "had the blind agent pull at random",
                "It cannot see the case, but it can still learn which arm is best on average.",
                CLUE,
                like=[np.mean(CHANCES @ VALUES), CHANCES @ VALUES.max(axis=1)],
            ),
            Mistake(
                "had the blind agent play for the likeliest case",
                "Its arm is pulled in every case. Average each arm over all of them, then compare.",
                CLUE,
                like=[CHANCES @ VALUES[:, 0], CHANCES @ VALUES.max(axis=1)],
            ),
            Mistake(
                "gave the told agent's number first",
                "The blind agent comes first, and it can never earn more.",
                CLUE,
                like=[CHANCES @ VALUES.max(axis=1), max(CHANCES @ VALUES)],
            ),
            Mistake(
                "let the agent choose the case",
                "The agent chooses only the arm. The cases come as they will.",
                CLUE,
                like=[max(CHANCES @ VALUES), VALUES.max()],
            ),
        ],
    ),
    Formula(
        "case_estimates",
        chapter=13,
        right=table,
        cases=table_cases,
        mistakes=[
            Mistake(
                "pooled the rewards of all the cases",
                "A reward belongs to one case's row. Beware [row] * n, which repeats one list.",
                TABLE,
                like=lambda cases, actions, rewards, shape: np.tile(
                    averages(actions, rewards, shape[1]), (shape[0], 1)
                ),
            ),
            Mistake(
                "shared a count between entries of the table",
                "Each pair of a case and an arm has a count of its own.",
                TABLE,
                like=tuple(
                    lambda axis=axis, **log: (
                        table(**log, of=totals)
                        / pull_counts(**log).sum(axis, keepdims=True).clip(1)
                    )
                    for axis in (0, 1, None)
                ),
            ),
            SWAPPED_THE_AXES.seen(like=lambda **log: table(**log).T),
            common.ZERO_BY_ZERO.seen(
                like=lambda **log: table(**log, of=totals) / pull_counts(**log)
            ),
            Mistake(
                "kept only each entry's latest reward",
                "With arrays as indices, += counts a repeated entry only once. A loop is safe.",
                TABLE,
                like=lambda **log: table(**log, of=latest),
            ),
            Mistake(
                "started the counts at 1",
                "That avoids 0/0, but shrinks every average. Treat only a count of 0 apart.",
                TABLE,
                like=lambda **log: table(**log, of=totals) / (pull_counts(**log) + 1),
            ),
            Mistake(
                "gave each entry's total, not its average",
                "Divide by the number of times that the arm was pulled in that case.",
                TABLE,
                like=lambda **log: table(**log, of=totals),
            ),
            common.integer_array(
                "estimates",
                like=lambda **log: np.trunc(table(**log)),
                only_when=lambda rewards, **_: is_integer(rewards),
            ),
        ],
    ),
    ByHand(
        "linucb_by_hand",
        chapter=13,
        right=on_the_example(scores),
        mistakes=[
            *score_mistakes(on_the_example),
            NO_RIDGE.seen(
                like=scores(**BY_HAND | {"matrices": BY_HAND["matrices"] - np.eye(2)})[0]
            ),
        ],
    ),
    Formula(
        "ridge_weights",
        chapter=13,
        right=weights,
        cases=weight_cases,
        mistakes=[
            CONFUSED_WITH_FEATURES.seen(
                like=lambda **log: weights(**log).T,
                only_when=lambda contexts, arms, **_: contexts.shape[1] != arms,
            ),
            Mistake(
                "fitted every arm to all the steps",
                "An arm's A and b sum over the steps on which that arm was pulled.",
                RIDGE,
                like=lambda contexts, actions, rewards, arms, ridge: np.tile(
                    ridge_fit(contexts, rewards, ridge), (arms, 1)
                ),
            ),
            Mistake(
                "shared one matrix A among all the arms",
                "Each arm needs its own. Beware [A] * arms, which repeats one array.",
                RIDGE,
                like=with_one_matrix,
            ),
            Mistake(
                "added the ridge to every entry of A",
                "It goes on the diagonal only: λ times the identity matrix, np.eye.",
                RIDGE,
                like=fitted_by(lambda X, R, ridge: np.linalg.solve(ridge + X.T @ X, R @ X)),
            ),
            Mistake(
                "fixed the ridge at 1",
                "Use the ridge that the function is given.",
                RIDGE,
                like=lambda **log: weights(**log | {"ridge": 1}),
            ),
            NO_RIDGE.seen(
                like=(
                    lambda **log: weights(**log | {"ridge": 0}),
                    fitted_by(lambda X, R, ridge: np.linalg.pinv(X) @ R),
                )
            ),
            Mistake(
                "took x xᵀ for a number or a vector",
                "It is a matrix, np.outer(x, x). On 1-D arrays, x @ x.T and x * x.T are not.",
                RIDGE,
                like=tuple(
                    fitted_by(
                        lambda X, R, ridge, axis=axis: np.linalg.solve(
                            ridge * np.eye(X.shape[1]) + np.sum(X * X, axis), R @ X
                        )
                    )
                    for axis in (None, 0)
                ),
            ),
            common.integer_array(
                "sums or the weights", only_when=lambda contexts, **_: is_integer(contexts)
            ),
        ],
    ),
    Formula(
        "linucb_scores",
        chapter=13,
        right=scores,
        cases=score_cases,
        mistakes=[
            *score_mistakes(lambda formula: formula),
            CONFUSED_WITH_FEATURES.seen(
                like=weights_across_arms,
                only_when=lambda vectors, **_: vectors.shape[0] != vectors.shape[1],
            ),
            Mistake(
                "returned the best arm, not the scores",
                "Return one score for each arm, and leave the choice to the caller.",
                LINUCB,
                like=lambda **state: scores(**state).argmax(),
            ),
            common.integer_array("scores", only_when=lambda vectors, **_: is_integer(vectors)),
        ],
    ),
    Choice("beyond_contexts", chapter=13),
    Formula(
        "contextual_regret",
        chapter=13,
        right=regret,
        cases=regret_cases,
        mistakes=[
            Mistake(
                "measured every step against the table's highest value",
                "The agent cannot choose the case. Compare with the best arm of that step's case.",
                CLUE,
                like=regret_against(lambda values, cases: values.max()),
            ),
            Mistake(
                "compared with the pulled arm's best case",
                "Take the largest value along the case's row, not down the arm's column.",
                CLUE,
                like=lambda values, cases, actions: regret(values.T, actions, cases),
            ),
            Mistake(
                "measured every step against one fixed arm",
                "The best arm may differ from case to case.",
                CLUE,
                like=(
                    regret_against(lambda values, cases: values[cases, values.sum(0).argmax()]),
                    regret_against(lambda values, cases: values.mean(axis=0).max()),
                ),
            ),
            SWAPPED_THE_AXES.seen(
                like=(
                    lambda values, cases, actions: regret(values.T, cases, actions),
                    regret_against(lambda values, cases: values.max(axis=0)[cases]),
                )
            ),
            common.NO_RUNNING_TOTAL.seen(like=lambda **run: np.diff(regret(**run), prepend=0)),
            common.FINAL_TOTAL_ONLY.seen(like=lambda **run: regret(**run)[-1]),
        ],
    ),
]
