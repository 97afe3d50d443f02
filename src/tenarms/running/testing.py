"""Run test cells beside a student's code, out of reach of what that code has redefined."""

import builtins
import gc
import sys
from operator import attrgetter, is_
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from IPython.core.inputtransformer2 import TransformerManager

import tenarms as ta
from tenarms.checks import CheckFailed, all_tasks, check

# The modules on which a verdict rests, besides our own.
_RELIED_ON = ("builtins", "json", "math", "numpy", "numpy.random")
_TRUSTED_NAMES = {"check": check, "np": np, "ta": ta, "__builtins__": builtins}
_behaviour = attrgetter("__code__", "__defaults__", "__kwdefaults__")


class Tester:
    """Remembers the checks as they are now, and puts them back around each test."""

    def __init__(self) -> None:
        tasks = all_tasks()
        self._modules = {
            name: module
            for name, module in sys.modules.items()
            if name in _RELIED_ON or _is_ours(name)
        }
        self._builtins = vars(builtins).copy()
        self._namespaces: list[_Namespace] = []
        self._functions: dict[FunctionType, tuple[Any, ...]] = {}
        seen: set[int] = set()
        self._remember(tasks, seen)
        for module in self._modules.values():
            if _is_ours(module.__name__):
                self._remember(module, seen)
            else:
                self._namespaces.append(_Namespace(module, may_grow=True))
        self._function_parts = gc.get_referents(*self._functions)
        self._code: CodeType | SyntaxError = compile("", "<test>", "exec")
        self._made_by_tests: dict[str, Any] = {}

    def prepare(self, source: str) -> None:
        """Compile the next test. Its text is kept nowhere, so no traceback can show it."""
        try:
            self._code = compile(source, "<test>", "exec")
        except SyntaxError:
            try:
                self._code = compile(TransformerManager().transform_cell(source), "<test>", "exec")
            except SyntaxError as error:
                self._code = SyntaxError(error.msg, ("<test>", error.lineno, 0, ""))

    def run(self, student_names: dict[str, Any]) -> BaseException | None:
        """Run the prepared test, and return the exception that ended it, if any.

        It gets a copy of the student's names, so their functions keep their own `check` or `np`.
        """
        if isinstance(self._code, SyntaxError):
            return self._code
        given = self._made_by_tests | student_names | _TRUSTED_NAMES
        names = given.copy()
        failure = None
        try:
            exec(self._code, names)
        except BaseException as error:
            failure = error
        if self.undo_changes():
            return CheckFailed("Your answer replaces part of the checks or of NumPy as it runs.")
        self._made_by_tests |= {name: names[name] for name in names.keys() - given.keys()}
        return failure

    def undo_changes(self) -> bool:
        """Put everything back, and say whether a function had been swapped for another."""
        builtins.__dict__.update(self._builtins)
        sys.modules.update(self._modules)
        swapped = any([namespace.restore() for namespace in self._namespaces])  # noqa: C419
        # One call shows that no function has changed. Each attribute would wake the audit hook.
        if all(map(is_, gc.get_referents(*self._functions), self._function_parts)):
            return swapped
        for function, behaviour in self._functions.items():
            if _behaviour(function) != behaviour:
                function.__code__, function.__defaults__, function.__kwdefaults__ = behaviour
                swapped = True
        return swapped

    def _remember(self, thing: Any, seen: set[int]) -> None:
        if id(thing) in seen:
            return
        seen.add(id(thing))
        parts: Any = ()
        if isinstance(thing, FunctionType):
            if _is_ours(thing.__module__):
                self._functions[thing] = _behaviour(thing)
        elif isinstance(thing, list | tuple):
            parts = thing
        elif type(thing) is dict or (_is_ours(_home(thing)) and hasattr(thing, "__dict__")):
            namespace = _Namespace(thing, may_grow=type(thing) is dict)
            self._namespaces.append(namespace)
            parts = [part for name, part in namespace.saved.items() if not _is_bookkeeping(name)]
        for part in parts:
            self._remember(part, seen)


class _Namespace:
    """The attributes of a module, class or instance, or the items of a dictionary."""

    def __init__(self, owner: Any, may_grow: bool) -> None:
        self._class = owner if isinstance(owner, type) else None
        self._live = owner if isinstance(owner, dict) else vars(owner)
        self._may_grow = may_grow
        self.saved = dict(self._live)

    def restore(self) -> bool:
        live, saved = self._live, self.saved
        same_size = len(live) >= len(saved) if self._may_grow else len(live) == len(saved)
        if same_size and all(map(is_, live.values(), saved.values())):
            return False
        changed = [name for name in saved if name not in live or live[name] is not saved[name]]
        swapped = any(callable(saved[name]) and callable(live.get(name)) for name in changed)
        for name in changed:
            if self._class:
                setattr(self._class, name, saved[name])
            else:
                live[name] = saved[name]
        for name in () if self._may_grow else live.keys() - saved.keys():
            # A new function could shadow a built-in or an inherited method.
            if callable(live[name]):
                if self._class:
                    delattr(self._class, name)
                else:
                    del live[name]
        return swapped


def _home(thing: Any) -> str:
    if isinstance(thing, ModuleType):
        return thing.__name__
    return (thing if isinstance(thing, type) else type(thing)).__module__


def _is_ours(module: str | None) -> bool:
    parts = (module or "").split(".")
    return parts[0] == "tenarms" and parts[1:2] != ["running"]


def _is_bookkeeping(name: object) -> bool:
    return name in ("__builtins__", "__annotations__", "__dataclass_fields__")
