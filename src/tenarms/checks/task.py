"""What all tasks share: known mistakes, their diagnoses, and the error that carries them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self

VISIBLE_SEED = 0


class CheckFailed(AssertionError):
    """A wrong answer. The message is written for the student."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback.
        return [str(self)]


@dataclass(frozen=True)
class Diagnosis:
    """The last line of a failure that matches a known mistake."""

    did: str
    advice: str
    section: str
    chapter: int

    def __str__(self) -> str:
        return (
            f"It looks as if you {self.did}. {self.advice} "
            f'See "{self.section}" in chapter {self.chapter}.'
        )

    @classmethod
    def find(cls, message: str) -> Self | None:
        """Read a diagnosis back from a failure's message, which is all that a notebook stores."""
        last_line = message.strip().rpartition("\n")[2]
        found = re.fullmatch(
            r'It looks as if you (.{1,200}?)\. (.{1,600}) See "([^"]+)" in chapter (\d{1,3})\.',
            last_line,
        )
        return cls(found[1], found[2], found[3], int(found[4])) if found else None


@dataclass(frozen=True)
class Mistake:
    """A known way to get a task wrong, what to say about it, and how to recognise it."""

    did: str
    """Completes both "It looks as if you ..." and "41 students ...". No full stop."""
    advice: str
    """A sentence or two that point the way without giving the answer."""
    section: str
    """The heading of the section to reread."""
    _: KW_ONLY
    chapter: int | None = None
    """Where that section is, if not in the task's own chapter."""
    like: Any = None
    """The wrong counterpart of the task's `right`, or a tuple of variants of it."""
    only_when: Callable[..., Any] | None = None
    """True of a case's arguments. It matches an answer that fails only on such cases."""
    returned: Callable[..., Any] | None = None
    """True of a wrong result, or of a sampler's first draw, given before the case's arguments."""
    raised: Callable[..., Any] | None = None
    """The same for the exception that an answer raised. For a loop it also gets `pulls` so far."""

    def seen(self, **signs: Any) -> Self:
        """This mistake, with the `like` or other signs by which one task recognises it."""
        return replace(self, **signs)

    @property
    def variants(self) -> tuple[Any, ...]:
        if self.like is None:
            return ()
        return self.like if isinstance(self.like, tuple) else (self.like,)


@dataclass(frozen=True)
class Task(ABC):
    """One graded question. `name` is its grade id and the name that the student defines."""

    name: str
    _: KW_ONLY
    chapter: int
    mistakes: Sequence[Mistake] = ()

    key_is_hidden: ClassVar[bool] = False
    verdict: ClassVar[str] = "correct"

    @abstractmethod
    def judge(self, answer: object, seed: int) -> None:
        """Raise `CheckFailed` unless the answer is right."""

    def diagnosis(self, mistake: Mistake) -> Diagnosis:
        chapter = mistake.chapter or self.chapter
        return Diagnosis(mistake.did, mistake.advice, mistake.section, chapter)
