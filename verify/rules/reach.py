"""Find all that some methods of a user's rules can reach, apart from their arguments.

Code gets at a value only by a name. So the search starts from the methods' names, has `bytecode.py`
tell which further names they use, and looks each up wherever it might be found: among the globals,
and in every module, class and object met so far.

Each thing found must be of a sort that is understood: a constant, the user's own code, a library
function whose result depends only on its arguments, or *memory*, which is a container or a
variable. Anything else, such as a clock, a file or an iterator, is `unknown`, and ends the search.
`purity.py` watches the memory.
"""

from __future__ import annotations

import builtins
import dataclasses
import dis
import gc
import operator
import re
import sys
from abc import ABC, ABCMeta, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from enum import Enum, EnumType
from functools import cached_property, cmp_to_key, partial
from string import Formatter
from types import (
    BuiltinFunctionType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any, Generic, get_args, get_origin

from . import special
from .attributes import AttributeSearch, slots_of
from .bytecode import FORMATTING, Unknown
from .caches import CACHE, Cache
from .libraries import (
    CONTAINERS,
    UNSET,
    USED_BY_DATACLASSES,
    WRITING_LIBRARIES,
    defining_library,
    home_of,
    is_computing_class,
    is_console,
    is_generated,
    is_inert,
    is_own,
    is_pure,
    keeps_to_itself,
    may_write,
    words,
)
from .modules import PACKAGE, is_library_or_loaded
from .shapes import ATOMS, OPAQUE, is_numpy_data, shape_of
from .special import CONSTRUCTORS
from .tables import LAYERS, Table, as_table
from .user_code import ASIDE, PRINT
from .variables import (
    Variable,
    attribute,
    cell_contents,
    closure_variable,
    global_variable,
    members_so_far,
)

HINT_MODULES = words("annotationlib typing")
READING_ANY_NAME = (getattr, hasattr, operator.attrgetter, operator.methodcaller, Formatter)

PLAIN_BASES = (object, ABC, Generic)  # of the rules; another may read attributes unseen
DESCRIPTORS = (MemberDescriptorType, GetSetDescriptorType, type(str.upper), type(str.__len__))
# These only pass a call or a look-up on to what they hold.
WRAPPERS: tuple[type, ...] = (
    *(partial, property, staticmethod, classmethod, MethodType, MappingProxyType, slice),
    *(operator.attrgetter, operator.itemgetter, operator.methodcaller),
    *(type(cmp_to_key(max)), type({}.keys()), type({}.values())),
)


class Reach(AttributeSearch):
    """`unknown` names the first thing found that is not understood, and is "" if there is none."""

    def __init__(
        self,
        rules: object,
        methods: Iterable[str],
        goes_on: bool = False,
        without: Iterable[object] = (),
        given: Iterable[object] = (),
    ) -> None:
        """With `goes_on`, what is unknown is passed over, and does not end the search.

        The functions in `without` are not entered. The search also begins at what is `given`.
        """
        super().__init__(rules, methods, goes_on)
        self.tables: list[tuple[Variable, Table]] = []  # those that are only read
        self.caches: list[Cache] = []
        self.homes: set[str] = set()  # the packages that define what has been found
        self.passed_over = ""  # with `goes_on`: the first thing that is not understood
        self.passed_libraries: set[str] = set()  # the packages that define all such things
        self.library_namespaces: set[int] = set()  # the dicts of libraries' objects: no memos
        self.has_module = False  # whether the code gets hold of one of the user's as a whole
        self.has_iterator = False  # whether one is among the things that are not understood
        self._met |= {id(value): value for value in without}
        self._waiting: list[tuple[str, Any]] = []
        self._may_hold_slice = False  # as a value; `GRID[index]` may then hold whole rows
        self._hidden_names: dict[str, frozenset[str]] = {}  # the attributes that each thing bars
        bases = (base for base in type(rules).__mro__ if not (is_own(base) or base in PLAIN_BASES))
        self.unknown = next((f"`self` (a {base.__name__})" for base in bases), "")
        self._waiting.append((type(rules).__name__, type(rules)))
        self._follow("a result", given)
        self._search()

    @property
    def cache_tables(self) -> set[int]:
        """The addresses of the caches' own dicts, into which no code can look."""
        return {id(cache.table) for cache in self.caches}

    def is_memo(self, name: str, container: object) -> bool:
        """Say whether this is a dict that the code changes under its own name."""
        if not (isinstance(container, dict) and name.rpartition(".")[2] in self.changed):
            return False
        return any(variable.read() is container for variable in self.variables.values())

    def can_assign(self, variable: Variable) -> bool:
        return variable.key in self.assigned or (
            self.assigns_any_name and variable.read() is not UNSET
        )

    def _search(self) -> None:
        """New code may name more attributes of what has been met, and those may hold more code."""
        try:
            while self._waiting and not self.unknown:
                for name, value in self._waiting:
                    if not self.has(value):
                        self._met[id(value)] = value
                        self._visit_or_pass_over(name, value)
                self._waiting = []
                for name, owner in self._owners:
                    self._look_up_attributes(name, owner)
                for name, wrapper in self._wrappers:
                    self._look_into_wrapper(name, wrapper)
                self._follow_exposed_tables()
            for name, owner in self._owners:
                self._watch_for_new_attributes(name, owner)
            self._require_no_hidden_names()
        except Unknown as unknown:
            self.unknown = str(unknown)

    def _require_no_hidden_names(self) -> None:
        """Code that need not be pure may use most of them, as they only tell about the process."""
        if self._can_get_class():
            self._hidden_names["an abstract class"] = special.HIDDEN_IN_ABSTRACT_CLASSES
        if self._name_beginnings and self.passed_over:
            self._could_do_anything(f"{self.passed_over} together with a computed name")
        for what, hidden in self._hidden_names.items():
            if not self._goes_on or hidden is special.HIDDEN_IN_ABSTRACT_CLASSES:
                for key in sorted(filter(self._may_name, hidden)):
                    self._could_do_anything(f"{what} together with the name `{key}`")

    def _visit_or_pass_over(self, name: str, value: object) -> None:
        try:
            self._visit(name, value)
        except Unknown as unknown:
            if not self._goes_on:
                raise
            self.passed_over = self.passed_over or str(unknown)
            self._pass_over(name, value)

    def _pass_over(self, name: str, value: object) -> None:
        """Allow for all that something could do which is not known to be pure."""
        if not keeps_to_itself(value):
            self._could_do_anything(f"`{name}`")
        elif isinstance(value, ModuleType):  # each member that is named is judged by itself
            self._owners.append((name, value))
        elif not (is_console(value) or defining_library(value) == "logging"):
            self.passed_libraries.add(defining_library(value))
            self.can_change_containers = True
            held = vars(value).values() if hasattr(value, "__dict__") else gc.get_referents(value)
            self._follow(name, [] if callable(value) else held)

    def _follow(self, name: str, values: Iterable[object]) -> None:
        for value in values:
            if type(value) is date:
                self._hidden_names["a date"] = special.HIDDEN_NAMES
            if type(value) not in ATOMS:
                if special.is_hashing(value):  # under another name
                    self._could_do_anything("`__hash__`")
                self._waiting.append((name, value))
                self._passes_rules |= value is self.rules
                self._holds_class |= id(value) in self._classes
                self._can_construct |= value is type or value is dataclasses.replace
                if special.is_setter(value):  # it can then be called for an old object
                    self._use_attribute("__init__")

    def _add(self, variable: Variable) -> None:
        if self.variables.setdefault((id(variable.owner), variable.key), variable) is variable:
            is_member = isinstance(variable.owner, type)
            value = variable.read()
            is_special = variable.key in special.SETTERS and special.is_setter(value)
            is_special |= variable.key == "__hash__" and special.is_hashing(value)
            is_for_super = variable.key == "__class__" and id(value) in self._classes
            if table := as_table(value):
                self.tables.append((variable, table))
                self._follow(variable.name, table.objects)
            elif is_for_super or (is_member and is_special):  # which are where they belong
                self._waiting.append((variable.name, value))
            else:
                self._follow(variable.name, [value])
            if value is not UNSET and is_member:
                self._note_member(variable.owner, variable.key, value)
            is_pythons = special.is_special(variable.key) and special.is_pythons(value)
            if id(variable.owner) in self._classes and not is_pythons:
                self._passes_rules |= not self._shows_use_of_rules(value)
                self._can_construct |= special.may_get_class(value)

    def _note_member(self, owner: type, key: str, value: Any) -> None:
        """Allow for a special method that makes ordinary code do more than it seems to."""
        is_pythons = special.is_pythons(value)
        if key == "__new__" and not special.makes_new_object(owner, value):
            self._use_attribute("__init__")  # which may then be given an old object
        if key == "__match_args__" and type(value) is tuple:
            self._use_unseen(name for name in value if isinstance(name, str))
        self._may_hold_slice |= key.endswith("item__") and not is_pythons
        self.can_change_containers |= self._goes_on and key in special.REFLECTED  # `0 + x`

    def _follow_exposed_tables(self) -> None:
        """Those that the code may get hold of are containers like any other."""
        tables, self.tables = self.tables, []
        for variable, table in tables:
            layers = self._layers_passed.get(variable.key, 0)
            is_exposed = self.reads_any_name or self._may_hold_slice or self._is_handed_on(variable)
            if is_exposed or layers < table.layers:
                self._follow(variable.name, [variable.read()])
            else:
                self.tables.append((variable, table))

    def _is_handed_on(self, variable: Variable) -> bool:
        """Say whether a library could get this from its owner, as `dataclasses.replace` does."""
        if variable.owner is self.rules or id(variable.owner) in self._classes:
            return self.can_pass_rules
        return id(variable.owner) in self.objects and not isinstance(variable.owner, ModuleType)

    # ---- Values

    def _visit(self, name: str, value: Any) -> None:
        kind = type(value)
        if any(way is value for way in READING_ANY_NAME) or kind is Formatter:
            self._read_any_name("")
        if any(way is value or way is kind for way in special.HAVE_OBJ):
            self._hidden_names[f"`{name}`"] = frozenset({"obj"})
        self._may_hold_slice |= value is slice or kind is slice
        self.homes.add(home := defining_library(value))
        self.can_change_containers |= home in WRITING_LIBRARIES
        if home == "fractions" or kind is CACHE:
            self._hidden_names[f"`{name}`"] = special.HIDDEN_NAMES
        if home == "re":  # its cache keeps the first of two equal patterns
            self._hidden_names["re"] = frozenset({"pattern"})
        if home == "numpy":
            self._hidden_names["numpy"] = special.hidden_in_numpy()
        if value is vars:
            self._use_attribute("__dict__")
        is_hint = (home_of(kind) in HINT_MODULES or get_origin(value)) and not is_own(kind)
        if is_hint or (kind in (CACHE, cached_property, *WRAPPERS) and hasattr(value, "__dict__")):
            self._wrappers.append((name, value))
        if isinstance(value, ModuleType | type):
            self._visit_namespace(name, value)
        elif kind is FunctionType:
            self._visit_function(name, value)
        elif kind in (BuiltinFunctionType, MethodWrapperType, *DESCRIPTORS):
            self._use_attribute(value.__name__)
            if value.__name__ in FORMATTING and value is not format:
                self._read_any_name()
            if value.__name__ not in (*special.ORDINARY_METHODS, "__setattr__"):
                self._note_text(value.__name__)
            if not isinstance(bound := getattr(value, "__self__", None), ModuleType):
                self._follow(name, [bound, getattr(value, "__objclass__", None)])
            elif not is_pure(value) or value.__name__.startswith("_"):
                raise Unknown(f"`{name}`")
        elif kind is CACHE:
            self.caches.append(held := Cache(name, value))
            self._follow(name, [value.__wrapped__, *held.values()])
            self._follow(name, held.table if held.has_object_in_key else ())
            if not held.is_limited:
                self.containers[id(held.table)] = name, held.table
        elif kind is cached_property:
            self.assigned.add(value.attrname)
            self._follow(name, [value.func])
        elif kind in WRAPPERS:
            if value is PRINT:
                self._hidden_names["`print`"] = frozenset({"keywords"})
            self._follow(name, [] if value is PRINT else gc.get_referents(value))
            if kind in (operator.attrgetter, operator.methodcaller):
                self._use_unseen(re.findall(r"\w+", repr(value)))
        elif is_hint:
            self._follow(name, [get_origin(value), *get_args(value)])
            self._owners += [(kind.__name__, kind)]
        elif value is ASIDE or value is sys.stderr:
            self._hidden_names["standard error"] = special.HIDDEN_IN_STREAMS
            self._wrappers.append((name, value))
        elif is_inert(value):
            self._wrappers += [(name, value)] if hasattr(value, "__dict__") else []
        elif is_console(value) or (callable(value) and keeps_to_itself(value)):
            raise Unknown(f"`{name}`")  # whatever object stands for it, its parts do not matter
        else:
            self._visit_object(name, value)

    def _visit_namespace(self, name: str, value: Any) -> None:
        if not (is_own(value) or is_pure(value)):
            raise Unknown(f"`{name}`")
        if isinstance(value, type):  # even to read a `defaultdict` may change it
            self.can_change_containers |= value is defaultdict or any(map(may_write, value.__mro__))
        if isinstance(value, ABCMeta) and value is not ABC and id(value) not in self._classes:
            self._hidden_names["an abstract class"] = special.HIDDEN_IN_ABSTRACT_CLASSES
        if is_own(value) and home_of(value) != PACKAGE and id(value) not in self._classes:
            self.has_module |= isinstance(value, ModuleType)
            self.objects[id(value)] = value
        if isinstance(value, type) and is_own(value):
            if home_of(value) != PACKAGE and (unusual := special.unusual_member(value)):
                self._could_do_anything(unusual)
            self._follow(name, special.texts_of(value))
            self._waiting += ((name, kind) for kind in (*value.__bases__, type(value)))
            for field in dataclasses.fields(value) if dataclasses.is_dataclass(value) else ():
                self._follow(f"{name}.{field.name}", [field.default, field.default_factory])
                self.fields.add(field.name)
        self._follow(name, members_so_far(value) if isinstance(value, EnumType) else ())
        self._owners.append((value.__name__ if isinstance(value, type) else name, value))

    def _visit_object(self, name: str, value: Any) -> None:
        kind, shape = type(value), shape_of(type(value))
        base = next((base for base in CONTAINERS if isinstance(value, base)), None)
        is_opaque = shape is OPAQUE and not isinstance(value, Enum)
        is_opaque |= defining_library(value) == "logging"  # whose parts lead to all other loggers
        if is_opaque or (base and special.hides_contents(kind, base)):
            self.has_iterator |= isinstance(value, Iterator)
            raise Unknown(f"`{name}` (of type {kind.__name__})")
        is_numpy = is_numpy_data(kind)
        if is_numpy and (value.dtype.names or value.dtype.metadata or value.dtype.hasobject):
            raise Unknown(f"`{name}` (an array of records or objects)")
        if kind not in LAYERS:
            self.objects[id(value)] = value
        if base or (is_numpy and shape.can_change):
            self.containers[id(value)] = name, value
            self.can_change_containers |= base is defaultdict
            self._follow(name, [value.base] if is_numpy else [])  # which a view shares
        if base is defaultdict:
            self._add(attribute(name, value, "default_factory"))
        if is_own(kind) or not (home_of(kind) == "builtins" or is_numpy):
            self._follow(name, [kind])  # another instance of the rules counts as their class
            if hasattr(value, "__dict__") or slots_of(value.__class__):
                self._owners.append((name, value))
            has_unread_methods = any(map(is_computing_class, kind.__mro__))
            if has_unread_methods and hasattr(value, "__dict__"):  # they may set any attribute
                self.containers[id(vars(value))] = name, vars(value)
                self.library_namespaces.add(id(vars(value)))
        self._follow(name, value if kind in (set, frozenset) else shape.parts(value))

    # ---- Code

    def _visit_function(self, name: str, function: FunctionType) -> None:
        code = function.__code__
        defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
        if not (is_generated(function) or is_own(function) or is_pure(function)):
            raise Unknown(f"`{name}`")
        self._owners.append((name, function))
        self.can_change_containers |= may_write(function)
        if function is abstractmethod:  # it sets an attribute of what it is given
            self._use_attribute("__setattr__")
        if is_generated(function):
            scope = function.__globals__
            for key in USED_BY_DATACLASSES.intersection(code.co_names):
                self._add(global_variable(key, scope))
            for part in *defaults, *map(cell_contents, function.__closure__ or ()):
                is_running = type(part) is set and not is_own(function)  # of `recursive_repr`
                is_marker = home_of(type(part)) == "dataclasses" and not is_own(type(part))
                if not (is_running or is_marker or id(part) in self._classes):
                    self._follow(name, [part])
            return
        for key, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(closure_variable(key, cell))
        if is_own(function):
            self._follow(function.__qualname__, [*defaults, *special.texts_of(function)])
            self._read_code(code, function.__globals__, self._parameter_for_rules(code))

    def _look_up_global(self, name: str, scope: dict[str, Any], after: dis.Instruction) -> None:
        """In `sys.maxsize`, only that member of the module is reached."""
        value = scope.get(name)
        is_for_member = after.opname in ("LOAD_ATTR", "LOAD_METHOD")
        if not (is_for_member and (_is_plain_module(value) or id(value) in self._classes)):
            self._add(global_variable(name, scope))
            self._follow(name, [] if name in scope else [_builtins_of(scope).get(name)])
            return
        self._watch_global(name, scope)
        key = after.argval
        if (value, key) == (sys, "stderr"):  # which may be redirected
            self._follow(f"{name}.{key}", [sys.stderr])
        elif isinstance(value, ModuleType):
            self._add(attribute(name, value, key))

    def _watch_global(self, name: str, scope: dict[str, Any]) -> None:
        self.variables.setdefault((id(scope), f"{name}."), global_variable(name, scope))

    def _import(self, name: str, members: Any, level: int, scope: dict[str, Any]) -> None:
        """Do an import that a function would do, unless that would run the user's code."""
        importer = _builtins_of(scope)["__import__"]
        try:
            is_safe = is_library_or_loaded("." * level + name, members or (), scope, importer)
            module = importer(name, scope, None, members, level) if is_safe else None
        except Exception:
            module = None
        if module is None:
            self.assigns_any_name = True
            if not self._goes_on:
                raise Unknown(f"an import of `{'.' * level}{name}` that loading did not make")
        self.attributes.update(name.split("."))
        self._follow(name, [module])


def constructor_of(rules: object) -> Reach:
    """Return all that the making of another instance can reach."""
    return Reach(object.__new__(type(rules)), (*CONSTRUCTORS, "__new__"), goes_on=True)


def _builtins_of(scope: dict[str, Any]) -> dict[str, Any]:
    given = scope.get("__builtins__", builtins)
    return given if isinstance(given, dict) else vars(given)


def _is_plain_module(value: object) -> bool:
    """Say whether this is a module in which to look up a member runs no code of the user's."""
    if type(value) is not ModuleType:
        return False
    return "__getattr__" not in vars(value) or not is_own(value) or home_of(value) == PACKAGE
