"""Find the rules in a user's puzzle file, and give their fields the values of `--set`."""

from __future__ import annotations

import ast
import dataclasses
import inspect
import io
import weakref
from collections.abc import Callable, Mapping
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from types import ModuleType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from ...errors import InputError, quoted
from ...models.kinds import LATER_MEMBERS
from ..puzzle import Origin, Rules
from ..registry import rule_classes
from .modules import in_folder_of, path_of
from .user_code import PRINT, load, mistake, run_file, watched

BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def load_rules(path: str, settings: Mapping[str, str]) -> Rules:
    """Load the rules in a puzzle file. `settings` are the texts that `--set` gives."""
    module = load(path)
    vars(module).setdefault("print", PRINT)  # never into an answer
    return rules_in(module, settings)


def fresh_rules(origin: Origin) -> Rules:
    """Load a puzzle file and its modules again, silently, so that nothing they remember is kept.

    The modules are freed with the rules, so hold these while you use anything made from them.
    """
    with redirect_stderr(io.StringIO()) as unseen, redirect_stdout(unseen):
        modules = run_file(origin.path, unseen)
        rules = rules_in(modules.main, origin.settings)
    modules.builtins["print"] = PRINT
    when_freed(rules, modules.forget)
    return rules


def when_freed(rules: object, action: Callable[[], object]) -> None:
    with suppress(TypeError):  # rules that are a tuple have no weak references
        weakref.finalize(rules, action)


def rules_in(module: ModuleType, settings: Mapping[str, str]) -> Rules:
    """Make an instance of the one subclass of a kind that the module itself defines."""
    rules = rules_class(module)
    values = {name: setting(rules, name, text) for name, text in settings.items()}
    return cast(Rules, make_instance(rules, values))


def rules_class(module: ModuleType) -> type:
    kinds = list(rule_classes().values())
    *others, last = (kind.__name__ for kind in kinds)
    expected = f"expected one subclass of {', '.join(others)} or {last}"
    classes = subclasses_in(module, *kinds)
    if not classes:
        raise InputError(path_of(module), None, f"found no puzzle, {expected}")
    if len(classes) > 1:
        classes.sort(key=lambda found: mistake(found, "").line or 0)
        names = " and ".join(found.__name__ for found in classes)
        raise mistake(classes[1], f"found {names}, {expected}")
    (rules,) = classes
    kind, *further_kinds = (kind for kind in kinds if issubclass(rules, kind))
    if further_kinds:
        raise mistake(rules, f"found {rules.__name__} of two kinds, {expected}")
    _require_methods(rules, kind)
    return cast(type, rules)


def subclasses_in(module: ModuleType, *kinds: type) -> list[Any]:
    """Return the subclasses of these kinds that the module defines, and does not just import."""
    classes = {value for value in vars(module).values() if issubclass(type(value), type)}
    return [
        found
        for found in classes
        if issubclass(found, kinds) and found.__module__ == module.__name__
    ]


def make_instance(user_class: type, values: Mapping[str, object]) -> Any:
    """Make an instance of a user's class, with these values for its fields."""
    for name in sorted(getattr(user_class, "__abstractmethods__", ())):
        raise mistake(user_class, f"found that {name} is abstract, expected it to be defined")
    try:
        inspect.signature(user_class).bind(**values)
    except TypeError as error:
        cause = f"{user_class.__name__} cannot be made with no arguments: {error}"
        raise mistake(user_class, cause) from None
    except ValueError:  # it has a base that is written in C, and no signature
        pass
    with watched(), chdir("."), in_folder_of(user_class)():
        return user_class(**values)


def _require_methods(rules: type, kind: type) -> None:
    """Raise unless the class has each method of its kind, with the right parameters."""
    for name, wanted in inspect.getmembers(kind, inspect.isfunction):
        if name.startswith("_") or name in LATER_MEMBERS:
            continue
        parameters = list(inspect.signature(wanted).parameters)
        expected = f"expected a method {name}({', '.join(parameters)})"
        method = inspect.getattr_static(rules, name)
        if getattr(method, "__isabstractmethod__", False):
            raise mistake(rules, f"found no {name} in {rules.__name__}, {expected}")
        if not callable(getattr(rules, name)):
            raise mistake(rules, f"found {name} as a value in {rules.__name__}, {expected}")
        try:
            if inspect.isfunction(method):
                inspect.signature(method).bind(*parameters)
        except TypeError:
            raise mistake(method, f"found other parameters, {expected}") from None


# ---- Settings


def field_defaults(rules: Any) -> dict[str, object]:
    """Return the default of each field that can be set. Only a dataclass has any."""
    fields = dataclasses.fields(rules) if dataclasses.is_dataclass(rules) else ()
    return {field.name: field.default for field in fields if field.init}


def setting(rules: type, name: str, text: str) -> object:
    """Return the value that `--set name=text` gives a field, read as the field's type."""
    defaults = field_defaults(rules)
    if name not in defaults:
        expected = f"one of {', '.join(defaults)}" if defaults else "a field of a dataclass"
        raise mistake(rules, f"found --set {quoted(name)}, expected {expected}")
    try:
        wanted = get_type_hints(rules)[name]
    except NameError:
        wanted = type(defaults[name])
    try:
        return _read_as(wanted, text)
    except (ValueError, KeyError, SyntaxError, TypeError):
        kind = wanted.__name__ if isinstance(wanted, type) else str(wanted).replace("typing.", "")
        cause = f"found --set {name}={quoted(text)}, expected a value of type {kind}"
        raise mistake(rules, cause) from None


def _read_as(wanted: object, text: str) -> object:
    """Read a text as a value of the type that an annotation names."""
    origin, arguments = get_origin(wanted) or wanted, get_args(wanted)
    if origin is Literal:
        return {str(choice): choice for choice in arguments}[text]
    if origin in (Union, UnionType):
        if text == "None" and type(None) in arguments:
            return None
        return _read_as(next(member for member in arguments if member is not type(None)), text)
    if origin is bool:
        return BOOLEANS[text.lower()]
    if origin in (tuple, list, set, frozenset) and isinstance(origin, type):
        return _read_collection(origin, arguments, text)
    if origin in (int, float, str) and callable(origin):
        return origin(text)
    value = ast.literal_eval(text)
    if isinstance(origin, type) and not isinstance(value, origin):
        raise TypeError(text)
    return value


def _read_collection(collection: type, item_types: tuple[object, ...], text: str) -> object:
    """Read a text such as `1,2` or `[1, 2]`. One item needs no comma, and none needs no text."""
    text = text.strip() or "()"
    whole = ast.parse(text, mode="eval").body
    items = whole.elts if isinstance(whole, ast.Tuple | ast.List | ast.Set) else [whole]
    if not item_types:
        return collection(map(ast.literal_eval, items))
    if collection is not tuple or ... in item_types:  # any number of items, all of one type
        item_types = item_types[:1] * len(items)

    def read(item_type: object, item: ast.expr) -> object:
        value = ast.literal_eval(item)
        if isinstance(value, str) or item_type in (int, bool):
            return _read_as(item_type, str(value))
        return _read_as(item_type, ast.get_source_segment(text, item) or "")  # 000 may be a text

    return collection(read(*pair) for pair in zip(item_types, items, strict=True))
