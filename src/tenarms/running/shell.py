"""IPython's shell as a notebook's kernel would set it up, with its output capped and sent on."""

import base64
import ctypes
import io
import json
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tenarms.running.failures import STUDENT_FILE_PREFIX
from tenarms.running.outputs import MEDIA_TYPES

_MAX_PRINTED_BYTES = 20_000
_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_RUN_STUDENT_CODE = ("run", "time", "timeit", "prun")


class _Stream(io.RawIOBase):
    def __init__(self, name: str, shell: "NotebookShell") -> None:
        self.name = name
        self._shell = shell

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._shell.show_text(self.name, data)
        return len(data)

    def close(self) -> None:
        """Stay open, as later cells print here too."""


class _LastValue(DisplayHook):
    shell: Any

    def quiet(self) -> bool:
        # IPython would look in its history, which we do not keep.
        result = self.exec_result
        return result is not None and result.info.raw_cell.rstrip().endswith(";")

    def write_output_prompt(self) -> None:
        """A notebook has no `Out[1]:` in its text."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.show_data(format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Display(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        self.shell.show_data(data)

    def clear_output(self, wait: bool = False) -> None:
        """Keep all that was shown."""


class NotebookShell(InteractiveShell):
    """Runs a student's cells. Each output goes to `send`, until the cell's allowance is spent."""

    send: Callable[[dict[str, Any]], None] = staticmethod(lambda message: None)

    @classmethod
    def create(cls) -> "NotebookShell":
        config = Config(HistoryManager={"enabled": False})
        # An empty profile: the user's own is neither read nor written.
        with TemporaryDirectory() as profile:
            shell = cls.instance(
                config=config,
                ipython_dir=profile,
                displayhook_class=_LastValue,
                display_pub_class=_Display,
                display_page=True,
            )
        for name in _INSTALLERS:
            shell.register_magic_function(shell.system, magic_name=name)
        warnings.filterwarnings("ignore", "To exit: use")
        sys.breakpointhook = lambda *args, **kwargs: None
        shell.open_streams()
        return shell

    def open_streams(self) -> None:
        self._streams = [
            io.TextIOWrapper(_Stream(name, self), "utf-8", "replace", "\n", line_buffering=True)
            for name in ("stdout", "stderr")
        ]
        self._output_left = self._printing_left = 0
        self._was_cut = True

    def run(self, source: str, output_bytes: int) -> BaseException | None:
        """Run a cell, and return the exception that best says what went wrong, if any."""
        with self.capturing(output_bytes):
            result = self.run_cell(source)
        return (
            result.error_in_exec if result.error_before_exec is None else result.error_before_exec
        )

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement of a cell, and say whether to stop there. Only `exit()` does that.

        A file or a module that the student had may be missing here, and the answer comes after it.
        """
        earlier, result.error_in_exec = result.error_in_exec, None
        await super().run_code(code_obj, result, async_=async_)
        error = result.error_in_exec
        if error is not None and isinstance(earlier, ModuleNotFoundError):
            error.__cause__ = earlier  # The import may have been needed after all.
        elif earlier is not None:
            result.error_in_exec = earlier
        return isinstance(error, SystemExit)

    @contextmanager
    def capturing(self, output_bytes: int) -> Iterator[None]:
        self._output_left, self._printing_left = output_bytes, _MAX_PRINTED_BYTES
        self._was_cut = False
        sys.stdout, sys.stderr = self._streams
        try:
            yield
        finally:
            # A tracer left behind would watch the tests, and could make them skip lines.
            sys.settrace(None)
            sys.setprofile(None)
            _end_leftover_threads()
            self._flush()
            sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__

    def show_text(self, stream: str, data: bytes) -> None:
        kept = bytes(data[: self._printing_left])
        self._printing_left -= len(kept)
        if kept:
            self._show({"kind": stream, "text": kept.decode(errors="replace")})
        if len(kept) < len(data):
            self._note_cut()

    def show_data(self, data: dict[str, Any]) -> None:
        self._flush()
        texts = {
            media: base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
            for media, value in data.items()
            if media in MEDIA_TYPES
        }
        self._show({"kind": "display", "data": texts})

    def _show(self, message: dict[str, Any]) -> None:
        size = len(json.dumps(message)) + 1
        if size > self._output_left:
            self._note_cut()
        else:
            self._output_left -= size
            self.send(message)

    def _note_cut(self) -> None:
        if not self._was_cut:
            self._was_cut = True
            self.send({"kind": "stdout", "text": "\n[More output was left out.]\n"})

    def _flush(self) -> None:
        for stream in self._streams:
            stream.flush()

    @contextmanager
    def _tee(self, channel: str) -> Iterator[None]:
        """IPython 9 would keep its own copy of all that is printed, with no cap."""
        yield

    def system(self, cmd: str, *args: Any, **kwargs: Any) -> list[str]:
        print("Shell commands and installs are not run when a notebook is checked or graded.")
        return []

    getoutput = system

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        """`%cd` or `%load_ext` worked on the student's machine, so here it stops no cell."""
        try:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        except Exception as error:
            if magic_name in _RUN_STUDENT_CODE:
                raise
            print(f"%{magic_name} was passed over: {error}")
            return None

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Figures are always inline, whatever `%matplotlib` asks for."""
        return None, "inline"

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """`run` returns the exception instead."""

    showsyntaxerror = showindentationerror = showtraceback


def _end_leftover_threads() -> None:
    """A thread still in the student's code would spend the time of every later cell."""
    for thread, top in sys._current_frames().items():
        if thread != threading.get_ident() and any(
            frame.f_code.co_filename.startswith(STUDENT_FILE_PREFIX)
            for frame, _ in traceback.walk_stack(top)
        ):
            exit_request = ctypes.c_ulong(thread), ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(*exit_request)
