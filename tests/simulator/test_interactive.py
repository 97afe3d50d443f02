"""The package in a real kernel and at a real terminal."""

import os
import pty
import signal
import subprocess
import sys
import termios

import pytest
from jupyter_client.manager import run_kernel

SET_UP = """
import tenarms as ta
ta.engine.progress.QUIET_SECONDS = 0
def run(steps=5, jobs=1):
    agents = {"a": ta.UCB(), "b": ta.UCB()}
    return ta.simulate(ta.GaussianBandit(), agents, 50, steps, jobs=jobs)
"""


@pytest.fixture(scope="module")
def execute():
    with run_kernel() as kernel:

        def execute(code, live=False):
            messages = []
            kernel.execute_interactive(
                code, allow_stdin=live, output_hook=messages.append, timeout=120
            )
            return [
                m["content"] for m in messages if m["msg_type"] not in ("status", "execute_input")
            ]

        execute(SET_UP + "%matplotlib inline")
        yield execute


@pytest.mark.parametrize("code", ["run().plot()", "p = run().plot()", "p = run().plot(); p"])
def test_a_notebook_shows_a_plot_once_and_nothing_else(execute, code):
    assert ["image/png" in output.get("data", {}) for output in execute(code)] == [True]


def test_a_notebook_shows_an_earlier_plot_again_on_request(execute):
    execute("earlier = run().plot()")
    assert ["image/png" in output["data"] for output in execute("earlier")] == [True]


def test_only_a_live_notebook_shows_progress_and_not_on_stderr(execute):
    (table,) = execute("run()")
    assert "<table" in table["data"]["text/html"]
    outputs = execute("_ = run()", live=True)
    assert {output["name"] for output in outputs} == {"stdout"}
    assert "Simulating" in "".join(output["text"] for output in outputs)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_terminal_shows_progress_and_ctrl_c_stops_everything(jobs):
    code = SET_UP + (
        f"try: run(5_000_000, {jobs})\nexcept KeyboardInterrupt: print(len(run(jobs={jobs})))"
    )
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    child = subprocess.Popen(
        [sys.executable, "-c", code],
        stdout=subprocess.PIPE,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        shown = b""
        while shown.count(b"Simulating") < 2:
            shown += os.read(ours, 1000)
        child.send_signal(signal.SIGINT)
        # Workers inherit the pipe, so it ends only once they have all gone.
        assert child.communicate(timeout=60)[0] == b"2\n"
        assert b"Traceback" not in os.read(ours, 100_000)
    finally:
        child.kill()
        os.close(ours)
        os.close(theirs)
