"""Show that `verify` can fail: break the code that `solve` runs, and see that a claim notices.

A mutant is broken in one spot. A *slip* is a wrong constant, operator or comparison, or a lost
statement, and small inputs show it. A *short cut* is right on small inputs or with default options:
a narrowed integer, a truncated sequence, a capped loop, or a dropped argument or call.

mutmut and cosmic-ray drive a test suite in a checkout, and have none of the short cuts; here the
subject is an installed package and the judge is `verify`, so the mutants are made from the AST.
"""

from __future__ import annotations

import ast
import compileall
import copy
import difflib
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import Literal, NamedTuple

from .claims import Claim, Result, Settings
from .claims.runner import check_built_in
from .pool import PACKAGE, Pool
from .registry import BUILT_IN, quick_entry


class Core(NamedTuple):
    """A piece of the code that `solve` runs."""

    place: str  # a file of the package, or `file:function`
    claims: tuple[str, ...]  # those that cover it, in the order that kills a mutant soonest
    slips: bool = True  # whether to try slips as well as short cuts

    @property
    def file(self) -> str:
        return self.place.partition(":")[0]


def readers(claims: tuple[str, ...], *files: str) -> tuple[Core, ...]:
    """Make cores of readers. They get no slips, most of which would only reword a message."""
    return tuple(Core(file, claims, slips=False) for file in files)


# What several puzzles share.
TEXT_FILES = tuple(f"solvers/formats/{name}.py" for name in ("decoding", "plain_form", "text"))
COMMAND_FILES = ("cli/solve.py", "verify/inputs.py")


MEMORY = 4 << 30  # bytes for a worker: a mutant's loop may never stop growing a list

Kind = Literal["refuted", "hangs", "does not load", "equivalent", "survived"]


class Mutant(NamedTuple):
    """A file of the package with one change."""

    file: str
    line: int
    operator: str
    before: str  # the first line changed, without its indentation
    after: str
    source: str
    diff: str


def mutants(cores: Sequence[Core]) -> list[Mutant]:
    """List every distinct mutant of these cores that compiles, by file and line."""
    sources = {core.file: (PACKAGE / core.file).read_text(encoding="utf-8") for core in cores}
    modules = {file: ast.parse(source) for file, source in sources.items()}
    defaults = names_in(modules.values()).defaults
    found: dict[tuple[str, str], Mutant] = {}
    for core in cores:
        file, _, function = core.place.partition(":")
        names = names_in([modules[file]])._replace(defaults=defaults, options=_options_of(file))
        for top in modules[file].body:
            if function and getattr(top, "name", "") != function:
                continue
            for change in *(slips(top) if core.slips else ()), *short_cuts(top, names):
                mutant = _apply(file, sources[file], change)
                with suppress(SyntaxError):  # such as a `nonlocal` whose assignment is dropped
                    compile(mutant.source, file, "exec")
                    found.setdefault((file, mutant.source), mutant)
    return sorted(found.values(), key=lambda mutant: (mutant.file, mutant.line))


def covering(cores: Sequence[Core]) -> dict[str, list[str]]:
    """List the claims that cover each file. Where puzzles share one, their claims take turns."""
    ranked = sorted(
        ((rank, core.file, claim) for core in cores for rank, claim in enumerate(core.claims)),
        key=lambda entry: entry[0],
    )
    claims: dict[str, list[str]] = {core.file: [] for core in cores}
    for _, file, claim in ranked:
        if claim not in claims[file]:
            claims[file].append(claim)
    return claims


def _options_of(file: str) -> dict[str, str]:
    """If the file is a built-in's quick entry, return its options' defaults as source text."""
    for name in BUILT_IN:
        if file == f"verify/puzzles/{name}/solve.py":
            options = quick_entry(name).USAGE["solve"].options
            return {option.name: repr(option.default) for option in options}
    return {}


def _apply(file: str, source: str, change: Change) -> Mutant:
    lines = source.splitlines(keepends=True)
    (first, start), (last, end) = change.start, change.end
    opening, closing = lines[first - 1].encode()[:start], lines[last - 1].encode()[end:]
    changed = (opening.decode() + change.text + closing.decode()).splitlines(keepends=True)
    mutated = [*lines[: first - 1], *changed, *lines[last:]]
    diff = "".join(difflib.unified_diff(lines, mutated, file, file, n=1))
    before, after = lines[first - 1].strip(), changed[0].strip()
    return Mutant(file, first, change.operator, before, after, "".join(mutated), diff)


# ---- Trying the mutants

Trial = tuple[Claim, Settings]


class Finding(NamedTuple):
    """What came of trying one mutant."""

    kind: Kind
    detail: str  # the claim that killed it, or why it is equivalent

    @property
    def killed(self) -> bool:
        return self.kind not in ("equivalent", "survived")


def equivalents() -> dict[tuple[str, str, str], str]:
    """Read why each equivalent mutant is harmless, by its file and its line before and after."""
    listed = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
    return {
        (entry["file"], entry["before"], after): entry["reason"]
        for entry in listed["equivalent"]
        for after in entry["after"]
    }


def time_limit(sound: Result) -> float:
    """Allow so much more than a claim takes on sound code that a busy machine is no hang."""
    return 5 + 5 * sound.seconds


def try_mutants(
    mutants: Sequence[Mutant], trials: Mapping[str, Sequence[Trial]], recheck: bool = False
) -> Iterator[tuple[Mutant, Finding]]:
    """Run each mutant, in a copy of the package, through its file's trials until one kills it.

    One that is listed as equivalent would sit through them all, so it gets only the first, unless
    the list is to be rechecked.
    """
    listed = equivalents()

    def work(mutant: Mutant) -> Finding:
        why_equivalent = listed.get((mutant.file, mutant.before, mutant.after))
        its_trials = (
            trials[mutant.file][:1] if why_equivalent and not recheck else trials[mutant.file]
        )
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            package = Path(shutil.copytree(original, Path(scratch, PACKAGE.name)))
            target = package / mutant.file
            target.write_text(mutant.source, encoding="utf-8")
            Path(cache_from_source(str(target))).unlink(missing_ok=True)
            for claim, settings in its_trials:
                result = check_built_in(pool, claim, settings._replace(memory=MEMORY), package)
                if result.status == "refuted":
                    return Finding("refuted", claim.id)
                if result.stopped_by:
                    kind: Kind = "hangs" if result.stopped_by == "time" else "does not load"
                    return Finding(kind, claim.id)
        return Finding("equivalent", why_equivalent) if why_equivalent else Finding("survived", "")

    with tempfile.TemporaryDirectory(prefix="puzzleproof-mutants-") as folder, Pool() as pool:
        original = Path(folder, PACKAGE.name)
        shutil.copytree(PACKAGE, original)
        compileall.compile_dir(original, quiet=2)  # only the files that have no bytecode yet
        yield from pool.each(work, mutants)


# ---- The changes that make mutants

OPPOSITES: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,), ast.Sub: (ast.Add,), ast.Mult: (ast.Add,), ast.Pow: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,), ast.Mod: (ast.FloorDiv,),
    ast.BitAnd: (ast.BitOr,), ast.BitOr: (ast.BitAnd,), ast.BitXor: (ast.BitOr,),
    ast.And: (ast.Or,), ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq,), ast.NotEq: (ast.Eq,), ast.In: (ast.NotIn,), ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,), ast.IsNot: (ast.Is,),
    ast.Lt: (ast.LtE, ast.GtE), ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE), ast.GtE: (ast.Gt, ast.Lt),
}  # fmt: skip
DROPPABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Continue, ast.Break)
BLOCKS = (ast.If, ast.For, ast.While)
NOT_CODE = ("annotation", "returns", "bases", "exc")  # types, and the wording of errors

MASK, CAP = "0xFFFF", 4096
SEQUENCE = re.compile(r"bytes|bytearray|Flags|Indices|(list|Sequence|NDArray)\[.*|tuple\[.*\.\]")
TIDYING = ("strip", "lstrip", "rstrip", "lower", "removeprefix")

Position = tuple[int, int]  # a line from 1, and a byte in it from 0


class Change(NamedTuple):
    """Replace the source from `start` to `end` with `text`."""

    operator: str
    start: Position
    end: Position
    text: str


class Names(NamedTuple):
    """What the source says of its names. Scopes are ignored: a word means one thing here."""

    integers: set[str]
    sequences: set[str]
    defaults: dict[str, str]  # of functions' parameters, as source text
    options: dict[str, str]  # the defaults of the command's options, as source text


def names_in(modules: Iterable[ast.Module]) -> Names:
    """Collect the names that hold integers or sequences, and the defaults of parameters."""
    names = Names(set(), set(), {}, {})
    for node in (node for module in modules for node in ast.walk(module)):
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    for name, item in zip(_items(target), _items(value), strict=False):
                        if isinstance(item, ast.Constant) and type(item.value) is int:
                            names.integers.add(ast.unparse(name))
            case ast.arg(word, ast.expr() as annotation):
                if SEQUENCE.fullmatch(ast.unparse(annotation)):
                    names.sequences.add(word)
                elif ast.unparse(annotation) == "int":
                    names.integers.add(word)
            case ast.arguments(args=parameters, defaults=defaults):
                for parameter, default in zip(parameters[::-1], defaults[::-1], strict=False):
                    if isinstance(default, ast.Constant) and _is_option(parameter):
                        names.defaults.setdefault(parameter.arg, ast.unparse(default))
    return names


def _is_option(parameter: ast.arg) -> bool:
    """Say whether a parameter is a switch or a choice, and not a number or a name."""
    return parameter.annotation is None or ast.unparse(parameter.annotation) not in ("int", "str")


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]


def _code(node: ast.AST, returns: str = "") -> Iterator[tuple[ast.stmt | ast.expr, str]]:
    """Yield the statements and expressions that run, each with its function's return type."""
    match node:
        case ast.Expr(ast.Constant()):
            return  # a docstring
        case ast.FunctionDef(returns=ast.expr() as annotation) if not returns.endswith("Error"):
            returns = ast.unparse(annotation)
    if isinstance(node, (ast.stmt, ast.expr)):
        yield node, returns
    if isinstance(node, ast.JoinedStr):
        return  # Python 3.11 gives no reliable positions inside an f-string
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in NOT_CODE:
                yield from _code(child, returns)


def _replace(operator: str, node: ast.stmt | ast.expr, text: str) -> Change:
    assert node.end_lineno and node.end_col_offset
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    return Change(operator, start, end, text)


def _copy_with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def slips(top: ast.stmt) -> Iterator[Change]:
    """Yield every slip in one top-level statement."""
    for node, _ in _code(top):
        if isinstance(node, DROPPABLE + BLOCKS) and node.col_offset:
            yield _replace("slip", node, "pass")
        for variant in _variants(node):
            text = ast.unparse(variant)
            compound = isinstance(variant, ast.expr) and not isinstance(variant, ast.Constant)
            yield _replace("slip", node, f"({text})" if compound else text)


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(str(value)):
            yield ast.Constant(value + "?")
        case ast.Constant(bytes(value)):
            yield ast.Constant(bytes([value[0] ^ 1]) + value[1:] if value else b"?")
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            for other in OPPOSITES.get(type(node.op), ()):
                yield _copy_with(node, op=other())
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                for other in OPPOSITES[type(op)]:
                    yield _copy_with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])


def short_cuts(top: ast.stmt, names: Names) -> Iterator[Change]:
    """Yield every short cut in one top-level class or function."""
    match top:
        case ast.ClassDef() | ast.FunctionDef(args=ast.arguments(args=[_, *_])):  # it has input
            for node, returns in _code(top):
                if not returns.endswith("Error"):  # or it only words a message
                    yield from _narrowed(node, returns, names)
                    yield from _truncated(node, returns, names)
                    yield from _capped(node)
                    yield from _dropped(node, names)


def _narrowed(node: ast.stmt | ast.expr, returns: str, names: Names) -> Iterator[Change]:
    operator = "narrowed integer"
    match node:
        case ast.Attribute(ast.Name("np"), "intp" | "int32" | "int64"):
            yield _replace(operator, node, "np.int16")
        case ast.Call(ast.Name("array"), [ast.Constant() as code, *_]):
            yield _replace(operator, code, '"h"')
        case ast.Call(ast.Name("int")):
            yield _replace(operator, node, f"({ast.unparse(node)} & {MASK})")
        case ast.Return(ast.Name() | ast.BinOp() | ast.IfExp() as value) if returns == "int":
            yield _replace(operator, value, f"({ast.unparse(value)}) & {MASK}")
        case ast.AugAssign(target, ast.Add(), value) if ast.unparse(target) in names.integers:
            name = ast.unparse(target)
            yield _replace(operator, node, f"{name} = ({name} + ({ast.unparse(value)})) & {MASK}")


def _truncated(node: ast.stmt | ast.expr, returns: str, names: Names) -> Iterator[Change]:
    operator = "truncated sequence"
    match node:
        case ast.Subscript(slice=ast.Slice(), ctx=ast.Load()):
            yield _replace(operator, node, f"{ast.unparse(node)}[:{CAP}]")
        case ast.Return(ast.expr() as value) if SEQUENCE.fullmatch(returns):
            if not isinstance(value, (ast.Constant, ast.List)):
                yield _replace(operator, value, f"({ast.unparse(value)})[:{CAP}]")
        case ast.Compare(ast.Name(a), [ast.Eq()], [ast.Name(b)]) if names.sequences & {a, b}:
            yield _replace(operator, node, f"{a}[:{CAP}] == {b}[:{CAP}]")
        case ast.Compare(_, [ast.In()], [ast.Name(a) as searched]) if a in names.sequences:
            yield _replace(operator, searched, f"{a}[:{CAP}]")


def _capped(node: ast.stmt | ast.expr) -> Iterator[Change]:
    operator = "capped loop"
    match node:
        case ast.While(test, [first, *_]):
            indent = "\n" + " " * first.col_offset
            text = f"for _ in range({CAP}):{indent}if not ({ast.unparse(test)}): break{indent}"
            start, end = (node.lineno, node.col_offset), (first.lineno, first.col_offset)
            yield Change(operator, start, end, text)
        case (
            ast.For(iter=items)
            | ast.ListComp(generators=[*_, ast.comprehension(iter=items)])
            | ast.SetComp(generators=[*_, ast.comprehension(iter=items)])
            | ast.DictComp(generators=[*_, ast.comprehension(iter=items)])
            | ast.GeneratorExp(generators=[*_, ast.comprehension(iter=items)])
        ) if _depends_on_input(items):
            capped = f"(each for _, each in zip(range({CAP}), {ast.unparse(items)}))"
            yield _replace(operator, items, capped)


def _depends_on_input(items: ast.expr) -> bool:
    """Say whether a loop's items may grow with the input, unlike constants or a folder's files."""
    used = {node.id for node in ast.walk(items) if isinstance(node, ast.Name)}
    used -= {"range", "enumerate", "os"}
    return not isinstance(items, ast.Tuple) and not all(name.isupper() for name in used)


def _dropped(node: ast.stmt | ast.expr, names: Names) -> Iterator[Change]:
    operator = "dropped argument"
    match node:
        case ast.Attribute(ast.Name("arguments"), option):
            yield _replace(operator, node, names.options[option])
        case ast.Call(ast.Attribute(receiver, method)) if method in TIDYING:
            yield _replace("dropped call", node, f"({ast.unparse(receiver)})")
        case ast.Call(args=arguments, keywords=keywords):
            for keyword in keywords:
                others = [other for other in keywords if other is not keyword]
                yield _replace(operator, node, ast.unparse(_copy_with(node, keywords=others)))
            for argument in arguments:
                if isinstance(argument, ast.Name) and argument.id in names.defaults:
                    yield _replace(operator, argument, names.defaults[argument.id])
