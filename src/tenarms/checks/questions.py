"""Tasks whose answer is a value: a number worked by hand, or a letter."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from tenarms.checks.display import show, show_shape
from tenarms.checks.results import Floats
from tenarms.checks.task import CheckFailed, Diagnosis, Task

_TRY_AGAIN = "That is not right. Reread the question, and go through your working a step at a time."


@dataclass(frozen=True, kw_only=True)
class ByHand(Task):
    """A number, or a list of numbers. No message gives `right` away."""

    right: Any
    places: int | None = 3
    """The decimal places that the prompt asks for. None asks for the exact value, as of a count."""
    any_length: bool = False
    """Whether the answer is a set of numbers whose size is part of the question."""

    def judge(self, answer: object, seed: int) -> None:
        _require_answered(self.name, answer)
        expected = np.asarray(self.right, dtype=np.float64)
        given = self._read(answer, expected.shape)
        if self.any_length:
            given = np.unique(given)
        if self.accepts(given, expected):
            return
        shown = re.sub(r"\.0\b", "", show(given, 6))
        raise CheckFailed(f"{self.name} = {shown}\n{self._advice(given, expected)}")

    def accepts(self, given: Floats, expected: Floats) -> bool:
        return given.shape == expected.shape and bool(self._near(given, expected).all())

    def _near(self, given: Floats, expected: Floats) -> Any:
        # Just under one unit in the last place, so rounding either way passes.
        tolerance = 1e-9 if self.places is None else 0.999 * 10.0**-self.places
        return np.isclose(given, expected, rtol=0, atol=tolerance)

    def _advice(self, given: Floats, expected: Floats) -> str:
        for mistake in self.mistakes:
            if any(self.accepts(given, np.asarray(slip, np.float64)) for slip in mistake.variants):
                return f"That is not right.\n{self.diagnosis(mistake)}"
        if self.any_length:
            return _TRY_AGAIN
        if given.shape != expected.shape:
            return f"That is {show_shape(given.shape)}. Give {show_shape(expected.shape)}."
        if np.isnan(given).any():
            return "nan means 'not a number'. Look for 0/0 or the like in your working."
        if self.accepts(given / 100, expected):
            return "That looks like a percentage. Give a fraction of 1: 0.25 for 25%."
        if self.places is None and np.array_equal(np.ceil(given), expected):
            return "A count is a whole number. Try the one on each side of yours, and see."
        if self.places and np.allclose(given, expected, rtol=0, atol=5.001 * 10.0**-self.places):
            return (
                f"That is close, but not right to {self.places} decimal places. "
                "Round only at the end, or type the arithmetic and let Python do it."
            )
        if expected.ndim:
            position = np.flatnonzero(~self._near(given, expected))[0] + 1
            return f"Number {position} of the {expected.size} is the first that is not right."
        return _TRY_AGAIN

    def _read(self, answer: Any, shape: tuple[int, ...]) -> Floats:
        if self.any_length and isinstance(answer, set):
            answer = list(answer)
        try:
            given = np.array(_numbers(answer, several=bool(shape)), dtype=np.float64)
        except (TypeError, ValueError, ArithmeticError):
            form = (
                "a list of numbers, such as [2, 0.25, 1/3]" if shape else "one number, such as 1/4"
            )
            raise CheckFailed(f"{self.name} = {show(answer)}\nGive {form}.") from None
        if not shape and isinstance(answer, tuple) and given.shape == (2,):
            raise CheckFailed(
                f"{self.name} = {answer}\nPython reads a comma as two numbers. "
                "Give one, with a point as its decimal mark."
            )
        # A number in brackets, or a column in place of a row, is the same answer.
        return given.reshape(shape) if given.squeeze().shape == shape else given


@dataclass(frozen=True, kw_only=True)
class Choice(Task):
    """One letter. The key and the reasons come from the hidden test, so students never get them."""

    options: str = "abcd"

    key_is_hidden = True
    verdict = "answer noted. It is marked when you hand the notebook in."

    def judge(
        self,
        answer: object,
        seed: int,
        key: str | None = None,
        section: str = "",
        why: Mapping[str, tuple[str, str]] | None = None,
    ) -> None:
        """`why` gives each wrong letter its diagnosis: what the student did, and advice."""
        _require_answered(self.name, answer)
        if isinstance(answer, list | tuple | set) and len(answer) == 1:
            (answer,) = answer
        letter = answer.strip(" \t\n().[]'\"").lower() if isinstance(answer, str) else None
        if letter not in list(self.options):
            raise CheckFailed(
                f"{self.name} = {show(answer)}\n"
                f"Give one letter, in quotes, from {', '.join(map(repr, self.options))}."
            )
        if key is None or letter == key.lower():
            return
        message = f"{self.name} = {letter!r}\nThat is not right."
        if why and letter in why:
            message += f"\n{Diagnosis(*why[letter], section, self.chapter)}"
        raise CheckFailed(message)


def _require_answered(name: str, answer: object) -> None:
    if answer is ... or answer is None:
        raise CheckFailed(
            f"{name} is not answered yet. Write your answer after `{name} =` and run its cell."
        )


def _numbers(answer: Any, several: bool) -> Any:
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, list | tuple | range):
        return [_numbers(entry, several=False) for entry in answer]
    if not isinstance(answer, str):
        return float(answer)
    text = re.sub(r"\s*([/%])\s*", r"\1", answer.replace("−", "-")).strip(" \n[]()")
    if several:
        return [_numbers(entry, several=False) for entry in re.findall(r"[^,;\s]+", text)]
    text = text.replace(",", ".")
    if text.endswith("%"):
        return float(text[:-1]) / 100
    return float(Fraction(text) if "/" in text else text)
