"""Each common way to go wrong gets one clear message."""

import linecache
import statistics
import traceback

import numpy as np
import pytest

import tenarms as ta
from tenarms.checks import CheckFailed, Diagnosis, Formula, all_tasks, check
from tenarms.checks.function_task import FunctionTask
from tests.course.notebooks import ASSIGNMENTS, define, reference_answers

FUNCTION_TASKS = [name for name, task in all_tasks().items() if isinstance(task, FunctionTask)]
FORMULAS = [name for name, task in all_tasks().items() if isinstance(task, Formula)]
PROBABILITIES = "epsilon_greedy_probabilities"
RIGHT = (
    "epsilon / len(values) + (1 - epsilon) * (values == max(values)) / sum(values == max(values))"
)


def cell(*body, signature="values, epsilon"):
    """A function whose source can be looked up, as a notebook cell's can."""
    source = f"def answer({signature}):\n" + "".join(f"    {line}\n" for line in body)
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(True), "<cell>")
    namespace = {"np": np, "ta": ta, "__name__": "__main__"}
    exec(compile(source, "<cell>", "exec"), namespace)
    return namespace["answer"]


def message(name, answer, **options):
    with pytest.raises(CheckFailed) as failure:
        check(name, answer, **options)
    return str(failure.value)


@pytest.mark.parametrize("name", FUNCTION_TASKS)
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("raise NotImplementedError()", "is not answered yet.\n  at line 2: raise NotImpl"),
        ("return missing", "NameError: name 'missing' is not defined\n  at line 2: return missing"),
        ("import absent_module", "No module named 'absent_module'"),
        ("raise SystemExit", "raised    SystemExit"),
        ("pass", "ends without `return`"),
        ("return 'seven'", "'seven', of type str"),
        ("return {0: 1}", "of type dict"),
        ("return ta.UCB(2)", "hands the task to tenarms itself.\n  at line 2: return ta.UCB(2)"),
    ],
)
def test_every_function_task_explains(name, line, expected):
    text = message(name, cell(line, signature="*arguments"))
    assert expected in text
    assert Diagnosis.find(text) is None


@pytest.mark.parametrize("name", FUNCTION_TASKS)
@pytest.mark.parametrize(
    "line",
    ["return float('nan')", "return np.zeros((2, 3, 4))", "return [[1], [2, 3]]", "return 0"],
)
def test_every_function_task_shows_the_input_of_a_bad_result(name, line):
    assert message(name, cell(line, signature="*arguments")).startswith(f"{name}(")


def test_failure_shows_the_smallest_input_and_both_results():
    assert message(PROBABILITIES, cell("return values * 0 + [0.25] * len(values)")).splitlines()[
        :3
    ] == [
        "epsilon_greedy_probabilities(values=[1.77, 1.21], epsilon=0.17)",
        "  returned  [0.25, 0.25]",
        "  expected  [0.915, 0.085]",
    ]


def test_results_that_differ_late_show_enough_digits():
    assert "returned  [0.91501, 0.08501]" in message(PROBABILITIES, cell(f"return {RIGHT} + 1e-5"))


def test_wrong_shape_nan_and_rounding_are_named():
    assert "a single number, not a sequence of 2" in message(PROBABILITIES, cell("return 0.5"))
    assert "'not a number'" in message(PROBABILITIES, cell("return values * np.nan"))
    assert "without rounding" in message(PROBABILITIES, cell(f"return np.round({RIGHT}, 2)"))


@pytest.mark.parametrize("name", FORMULAS)
def test_every_formula_takes_single_precision_but_not_four_decimals(name, seeds):
    task = all_tasks()[name]
    right = define(name, reference_answers(ASSIGNMENTS[task.chapter - 1])[name])
    for seed in seeds:
        assert task.passes(lambda *case: np.float32(right(*case)), seed)
        assert not task.passes(lambda *case: np.round(right(*case), 4), seed)


def test_changed_argument_points_at_the_line():
    text = message(PROBABILITIES, cell(f"p = {RIGHT}", "values.sort()", "return p"))
    assert "changed   values, to [1.21, 1.77]\n  at line 3: values.sort()" in text


def test_error_inside_numpy_points_at_the_students_line():
    assert "at line 3: return np.stack" in message(
        PROBABILITIES, cell("x = 1", "return np.stack([values, [x]])")
    )


def test_constant_answer_is_called_remembered():
    assert "same whatever the input" in message(PROBABILITIES, cell("return [0.915, 0.085]"))


def test_table_of_the_visible_cases_fails_the_hidden_ones():
    table, right = {}, cell(f"return {RIGHT}")
    check(PROBABILITIES, lambda v, e: table.setdefault((*v, e), right(v, e)))

    def remembered(values, epsilon):
        return table[(*values, epsilon)]

    check(PROBABILITIES, remembered)
    assert "passes the visible cases only" in message(PROBABILITIES, remembered, seed=5)


def test_a_function_of_tenarms_is_refused_even_if_its_error_is_swallowed():
    assert "hands the task" in message("greedy_action", ta.greedy)
    answer = cell("try: ta.UCB(-1)", "except Exception: pass", f"return {RIGHT}")
    assert "hands the task" in message(PROBABILITIES, answer)


def test_global_randomness_is_named():
    answer = cell("return np.random.normal(m[a], sd)", signature="m, a, sd, rng")
    assert "Take every random number from `rng`" in message("sample_reward", answer)


def test_a_value_in_place_of_a_function():
    assert "should be a function, but it is 3" in message(PROBABILITIES, 3)


def test_noise_from_a_right_answer_is_held_back(capsys):
    noisy = ["import sys, warnings", "print(1)", "print(2, file=sys.stderr)", "warnings.warn('3')"]
    with np.errstate(all="raise"):
        check(PROBABILITIES, cell(*noisy, "np.log(0)", f"return {RIGHT}"))
    assert capsys.readouterr() == (f"{PROBABILITIES}: correct\n", "")


def test_failure_shows_what_the_answer_printed():
    assert "  | size 2" in message(PROBABILITIES, cell("print('size', len(values))"))


def test_no_traceback_leads_through_the_checks():
    with pytest.raises(AssertionError) as failure:
        check(PROBABILITIES, cell("return 1 / 0"))
    error = failure.value
    assert [frame.name for frame in traceback.extract_tb(error.__traceback__)][1:] == ["check"]
    assert error.__context__ is None
    assert error._render_traceback_() == [str(error)]


def test_unknown_task_is_not_blamed_on_the_answer():
    with pytest.raises(ValueError, match="no task named 'absent'"):
        check("absent", 1)


def test_a_loops_printing_comes_from_the_run_that_the_message_tells_of():
    def answer(pull, arms, steps, epsilon, rng):
        estimates, counts, rewards = np.zeros(arms), np.ones(arms), []
        for step in range(1, steps + 1):
            tied = np.flatnonzero(estimates == estimates.max())
            arm = rng.integers(arms) if rng.random() < epsilon else rng.choice(tied)
            rewards.append(pull(arm))
            print(f"step {step}: pulled arm {arm} and got {round(rewards[-1], 3)}")
            counts[arm] += 1
            estimates[arm] += (rewards[-1] - estimates[arm]) / counts[arm]
        return rewards

    story, printed = message("run_epsilon_greedy", answer).split("Your function printed:\n  | ")
    assert printed.splitlines()[0] in story


def test_a_fixed_start_is_not_blamed_where_any_order_will_do():
    def answer(pull, arms, steps, pulls, rng):
        table = np.array([[pull(arm) for _ in range(pulls)] for arm in range(arms)])
        sizes = abs(table.mean(axis=1))
        best = rng.choice(np.flatnonzero(sizes == sizes.max()))
        return [*table.flat] + [pull(best) for _ in range(steps - table.size)]

    assert "same arm" not in message("run_explore_then_commit", answer)


def test_a_draw_in_an_array_is_not_told_to_be_the_mean():
    text = message("sample_reward", lambda means, arm, sd, rng: rng.normal(means[arm], sd, 1))
    assert "expected  one finite number" in text and "`size`" in text


def test_a_crash_in_the_statistics_module_is_explained_in_any_task():
    def answer(first, second):
        return np.mean(first - second), statistics.stdev(first - second) / len(first) ** 0.5

    assert ".tolist()" in message("paired_difference", answer)


@pytest.mark.parametrize(
    ("name", "answer"), [("pulls_to_wear_off", 12.43), ("halfway_after_a_jump", [300, 13.51])]
)
def test_a_count_that_was_not_rounded_is_told_so(name, answer):
    assert "whole number" in message(name, answer)
