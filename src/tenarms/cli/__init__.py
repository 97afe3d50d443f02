"""The `tenarms` command. Each subcommand is a module here that parses arguments and prints."""

import argparse
import atexit
import gc
import importlib
import io
import sys
from collections.abc import Sequence

from tenarms.errors import UserError

# Each subcommand, in the order of `--help`, with the extra that it needs.
COMMANDS = {
    "start": "student",
    "check": "student",
    "release": "teach",
    "sample": "teach",
    "grade": "teach",
    "export": "teach",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Names and diagnoses hold letters that some terminals cannot show.
            stream.reconfigure(errors="backslashreplace")
    # nbformat would spend a second loading this optional grammar, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Looking for garbage among nbgrader's imports, and again at exit, is a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    arguments = parser().parse_args(argv)
    try:
        return arguments.run(arguments)
    except BrokenPipeError:
        return 141  # The reader, such as `head`, has seen enough.
    except (UserError, OSError) as error:
        problem = str(error)
    except ModuleNotFoundError as error:
        from tenarms.running.installation import install_command

        command = install_command(COMMANDS[arguments.command])
        problem = f"this command needs {error.name}, which is not installed. Run:\n\n    {command}"
    except KeyboardInterrupt:
        print(f"tenarms {arguments.command}: stopped", file=sys.stderr)
        return 130
    print(f"tenarms {arguments.command}: {problem}", file=sys.stderr)
    return 2


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="tenarms", description="Solve and grade the exercises of the Ten Arms course."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"tenarms.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return top
