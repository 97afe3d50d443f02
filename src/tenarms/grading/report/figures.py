"""The figures of the class report."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tenarms.checks import Diagnosis
from tenarms.grading.results import Question, Result, Status

_MAX_BARS = 21
_COMMON = 0.05  # of the class


@dataclass(frozen=True)
class Misconception:
    """A known mistake, and who made it. Making it in two questions counts once."""

    diagnosis: Diagnosis
    students: list[Result]
    questions: set[int]  # counted from 1


@dataclass(frozen=True)
class Section:
    """A section of a chapter, with the mistakes that it would clear up."""

    chapter: int
    title: str
    misconceptions: list[Misconception]

    @property
    def students(self) -> int:
        """How many students made at least one of them."""
        return len({each.student for mistake in self.misconceptions for each in mistake.students})

    def worth_showing(self, class_size: int) -> int:
        """How many of the mistakes to show unfolded: at least three, and each that is common."""
        common = sum(len(each.students) >= _COMMON * class_size for each in self.misconceptions)
        shown = max(3, common)
        return shown + 1 if len(self.misconceptions) == shown + 1 else shown


@dataclass(frozen=True)
class Tally:
    """How the class did on one question. The four counts add up to the students with a score."""

    question: Question
    passed: int
    diagnosed: int
    failed: int
    unmarked: int


@dataclass(frozen=True)
class Summary:
    """All that the report shows."""

    by_status: dict[str, list[Result]]
    scored: list[Result]
    late: list[Result]
    auto_max: float
    quartiles: list[float]
    bars: list[tuple[str, int]]
    tallies: list[Tally]
    sections: list[Section]


def summarise(results: Sequence[Result]) -> Summary:
    """Work out the report's figures, from the students who have a score."""
    scored = [result for result in results if result.has_score]
    scores = [result.auto_score or 0.0 for result in scored]
    auto_max = results[0].auto_max if results else 0.0
    return Summary(
        by_status={each.value: [r for r in results if r.status is each] for each in Status},
        scored=scored,
        late=[result for result in results if result.late],
        auto_max=auto_max,
        quartiles=statistics.quantiles(scores, method="inclusive") if scores[1:] else scores * 3,
        bars=_bars(scores, auto_max),
        tallies=[_tally(each) for each in zip(*(r.questions for r in scored), strict=True)],
        sections=_sections(scored),
    )


def _bars(scores: list[float], maximum: float) -> list[tuple[str, int]]:
    """A bar for each whole score, or each few. The last holds full marks, and any above."""
    width = max(1, math.ceil(maximum / (_MAX_BARS - 1)))
    last = math.ceil(maximum / width)
    counts = Counter(last if score >= maximum else max(0, int(score // width)) for score in scores)
    return [(f"{min(bar * width, maximum):g}", counts[bar]) for bar in range(last + 1)]


def _is_passed(answer: Question) -> bool:
    return answer.score is not None and answer.score >= answer.max_score


def _diagnosis(answer: Question) -> Diagnosis | None:
    """None also where the instructor has overruled the check."""
    return None if answer.unmarked or _is_passed(answer) else Diagnosis.find(answer.message)


def _tally(answers: Sequence[Question]) -> Tally:
    passed = sum(map(_is_passed, answers))
    diagnosed = sum(_diagnosis(answer) is not None for answer in answers)
    unmarked = sum(answer.unmarked for answer in answers)
    return Tally(
        answers[0], passed, diagnosed, len(answers) - passed - diagnosed - unmarked, unmarked
    )


def _sections(scored: list[Result]) -> list[Section]:
    found: dict[tuple[int, str], dict[str, Misconception]] = defaultdict(dict)
    for result in scored:
        for number, answer in enumerate(result.questions, start=1):
            if diagnosis := _diagnosis(answer):
                in_section = found[diagnosis.chapter, diagnosis.section]
                entry = in_section.setdefault(diagnosis.did, Misconception(diagnosis, [], set()))
                if not entry.students or entry.students[-1] is not result:
                    entry.students.append(result)
                entry.questions.add(number)
    sections = [
        Section(*place, sorted(mistakes.values(), key=lambda each: -len(each.students)))
        for place, mistakes in found.items()
    ]
    return sorted(sections, key=lambda section: -section.students)
