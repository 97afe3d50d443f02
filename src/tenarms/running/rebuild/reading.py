"""What a cell's text defines and uses, found without running it."""

import ast
import difflib
import keyword
import operator
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

# A longer cell is pasted data. It still runs, but we read only its definitions' first lines.
_LONGEST = 200_000
_LONGEST_WITH_PROSE = 20_000
_MAX_PROSE_LINES = 100
_FILE = "<student cell>"
_MAGIC = re.compile(r"^([ \t]*)(?:[%!].*|[\w.]+\?+[ \t]*)$", re.M)
_DEFINITION = re.compile(r"^[ \t]*(?:(?:def|class)\s+(\w+)|(\w+)[ \t]*=(?!=))", re.M)
_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*\n((?s:.*?))^[ \t]*(?:```|~~~)", re.M)

# Python warns of doubtful syntax as it parses. The student sees that when the cell runs.
warnings.filterwarnings("ignore", module=_FILE)


@dataclass(frozen=True)
class Code:
    """A cell as Python reads it. A `from module import *` binds the name "*"."""

    tree: ast.Module | None  # None if it is not Python
    binds: frozenset[str]
    uses: frozenset[str]  # global names that it does not bind itself


@lru_cache(maxsize=256)
def read(source: str) -> Code:
    """Read a cell, passing over IPython's magics."""
    if len(source) <= _LONGEST:
        # IPython also accepts a cell that is indented throughout.
        for text in (source, textwrap.dedent(_MAGIC.sub(r"\1pass", source))):
            try:
                return _analyse(text)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    names = {found[1] or found[2] for found in _DEFINITION.finditer(source)}
    return Code(None, frozenset(names), frozenset())


def _analyse(text: str) -> Code:
    tree = ast.parse(text, _FILE)
    module = symtable.symtable(text, _FILE, "exec")
    binds, uses = set(), set()
    scopes = [module]
    for scope in scopes:
        scopes.extend(scope.get_children())
        for symbol in scope.get_symbols():
            if scope is module and (symbol.is_assigned() or symbol.is_imported()):
                binds.add(symbol.get_name())
            elif symbol.is_referenced() and (scope is module or symbol.is_global()):
                uses.add(symbol.get_name())
    if any(isinstance(node, ast.ImportFrom) and node.names[0].name == "*" for node in tree.body):
        binds.add("*")
    return Code(tree, frozenset(binds), frozenset(uses - binds))


def lines(source: str) -> list[str]:
    """The lines that hold anything, without the space around them."""
    return [line.strip() for line in source.splitlines() if line.strip()]


def typed_into(given: str, source: str) -> str:
    """The text that was inserted into `given`, or that replaced all of it."""
    if set(lines(given)).isdisjoint(lines(source)):
        return source
    old, new = given.splitlines(), source.splitlines()
    changes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    added = [
        _inserted("\n".join(old[old_start:old_end]), "\n".join(new[start:end]))
        for change, old_start, old_end, start, end in changes
        if change in ("insert", "replace")
    ]
    return "\n".join(filter(None, added)).strip("\n")


def _inserted(old: str, new: str) -> str:
    """What makes `new` of `old`, if that is one insertion."""
    start = sum(takewhile(bool, map(operator.eq, old, new)))
    rest = old[start:]
    return new[start : len(new) - len(rest)] if new[start:].endswith(rest) else ""


def code_in(text: str) -> str:
    """The code in a text cell: its fenced blocks, or else all of it."""
    return without_prose(textwrap.dedent("\n".join(_FENCE.findall(text)) or text.strip("`")))


@lru_cache(maxsize=256)
def without_prose(source: str) -> str:
    """Comment out the sentences around code, if that is all that keeps it from being Python."""
    code = read(source)
    if code.tree is not None or not code.binds or len(source) > _LONGEST_WITH_PROSE:
        return source
    kept = source.split("\n")
    for _ in range(_MAX_PROSE_LINES):
        try:
            ast.parse(_MAGIC.sub(r"\1pass", "\n".join(kept)), _FILE)
            return "\n".join(kept)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(kept)) - 1
            if _may_be_code(kept[at]):
                break
            kept[at] = f"# {kept[at]}"
        except (ValueError, RecursionError, MemoryError):
            break
    return source


def _may_be_code(line: str) -> bool:
    """Whether a faulty line is rather a slip in the code, of which its author should hear."""
    first_word = re.split(r"\W", line)[0]
    return not line[:1].strip() or keyword.iskeyword(first_word) or bool(_DEFINITION.match(line))


def continues(first: str, second: str) -> bool:
    """Whether two cells are the halves of one that was split inside a block."""
    if not re.match(r"\n*[ \t]+\S", second) or read(f"{first}\n{second}").tree is None:
        return False
    return read(first).tree is None or bool(re.search(r"^\s+return\b", second, re.M))


def is_words(source: str, comments: bool = True) -> bool:
    """Whether a code cell holds sentences: bare, or else as comments or strings."""
    code = read(source)
    if code.tree is None:
        return not code.binds and bool(re.search(r"\w,? \w+,? \w", source))
    return comments and all(map(_is_filler, code.tree.body))


def is_blank(source: str, name: str, stub: str) -> bool:
    """Whether a cell defines `name`, but only as a stub of this release or an earlier one."""
    definitions = _definitions(source, name)
    return bool(definitions) and all(_is_stub(each, name, stub) for each in definitions)


def has_def(source: str, name: str) -> bool:
    """Whether a cell imports `name` or makes it a function or a class, as far as its text shows."""
    word = rf"\b{re.escape(name)}\b"
    return bool(re.search(rf"\b(def\s+|class\s+|import .*){word}|{word}\s*=\s*lambda\b", source))


def given_to_check(source: str, name: str) -> str:
    """What a cell last passes to `check` as the answer to `name`, or ""."""
    tree = read(source).tree
    for statement in reversed(tree.body if tree else []):
        match statement:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(task), answer])) if (
                task == name
            ):
                return ast.unparse(answer)
    return ""


def without_leftovers(source: str, name: str, stub: str) -> str:
    """Comment out what remains of the stub, where it would undo the answer beside it."""
    tree = read(source).tree
    if tree is None:
        return source
    leftovers = [each for each in _definitions(source, name) if _is_stub(each, name, stub)]
    for node in ast.walk(tree) if "NotImplementedError" in source else ():
        block = getattr(node, "body", None)
        # With no work beside it, it is meant. After a `return`, it does no harm.
        if isinstance(block, list) and _work(node):
            reached = takewhile(lambda each: not isinstance(each, ast.Return), block)
            leftovers += filter(_is_raise, reached)
    gone = _line_numbers(leftovers)
    mended = "\n".join(
        f"# {line}" if number in gone else line for number, line in enumerate(source.split("\n"), 1)
    )
    return mended if name in read(mended).binds else source


def added_statements(given: str, source: str) -> list[str]:
    """What a student added to a locked cell, short of tests and of changes to its own names."""
    tree, given_tree = read(source).tree, read(given).tree
    if tree is None:
        imports = (line for line in lines(source) if re.match(r"(import|from) ", line))
        tree = read("\n".join(line for line in imports if read(line).tree)).tree
    if tree is None or given_tree is None:
        return []
    known = {ast.unparse(node) for node in given_tree.body}
    statements = []
    for node in tree.body:
        if isinstance(node, ast.Import):
            statements += [f"import {ast.unparse(alias)}" for alias in node.names]
        elif not isinstance(node, ast.Assert | ast.Pass | ast.Raise):
            statements.append(ast.unparse(node))
    return [
        text
        for text in statements
        if text not in known
        and "check" not in read(text).uses
        and read(text).binds.isdisjoint({"check", *read(given).binds})
    ]


def _definitions(source: str, name: str) -> list[ast.stmt]:
    tree = read(source).tree
    return [node for node in tree.body if _binds(node, name)] if tree else []


def _binds(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name == name
    return any(
        (isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store))
        or (isinstance(node, ast.alias) and (node.asname or node.name) == name)
        for node in ast.walk(statement)
    )


def _is_stub(definition: ast.stmt, name: str, stub: str) -> bool:
    if isinstance(definition, ast.Assign):
        return isinstance(definition.value, ast.Constant) and definition.value.value is ...
    if not isinstance(definition, ast.FunctionDef | ast.ClassDef):
        return False
    work = _work(definition)
    return not work or any(
        len(work) == len(given) and list(map(ast.dump, work)) == list(map(ast.dump, given))
        for given in map(_work, _definitions(stub, name))
    )


def _work(owner: ast.AST) -> list[ast.stmt]:
    body = getattr(owner, "body", [])
    return [node for node in body if not (_is_filler(node) or _is_raise(node))]


def _is_filler(node: ast.AST) -> bool:
    """A docstring, `...` or `pass`."""
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _is_raise(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) and ast.unparse(node) in (
        "raise NotImplementedError",
        "raise NotImplementedError()",
    )


def _line_numbers(statements: Iterable[ast.stmt]) -> set[int]:
    return {
        number
        for node in statements
        for number in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }
