"""Find all that some methods of a user's rules can reach, apart from their arguments.

Code gets at a value only by a name. So the search starts from the methods' names, reads in their
bytecode which further names they use, and looks each up wherever it might be found: among the
globals, and in every module, class and object met so far.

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
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from enum import Enum
from functools import cache, cached_property, cmp_to_key, lru_cache, partial
from itertools import takewhile
from string import Formatter
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    UnionType,
)
from typing import Any, NamedTuple, get_args, get_origin

from .libraries import (
    CHANGING_NAMES,
    CONTAINERS,
    UNSET,
    Substitute,
    home_of,
    is_inert,
    is_own,
    is_pure,
    words,
)
from .modules import PACKAGE, is_library_or_loaded
from .structure import ATOMS, OPAQUE, are_plain, is_numpy_data, shape_of
from .tables import ALL, Table, Uses, as_table

# The other special attributes lead into the interpreter, where names do not tell what is reached.
PLAIN_SPECIAL_NAMES = words(
    "__class__ __contains__ __dict__ __doc__ __eq__ __getitem__ __init__ __len__ __lt__ "
    "__members__ __name__ __new__ __post_init__ __qualname__ __repr__ __str__"
)
# Each of these only in such methods. A hash differs from run to run, which only sets and dicts see.
CONSTRUCTORS = ("__init__", "__post_init__")
ONLY_WITHIN = {"hash": ("__hash__",), "__hash__": ("__hash__",), "__setattr__": CONSTRUCTORS}
ONLY_WITHIN["__init_subclass__"] = ("__init_subclass__",)
ONLY_VARYING = words("hash id input")  # builtins that are not pure, but change no variable
SPECIAL_NAME = re.compile(r"__\w+__|\w\w_frame|cache_info|today")
IN_A_TEMPLATE = re.compile(r"\.(\w+)(?=[^{}]*\})")  # an attribute, as in "{0.size}"
TYPE_HINTS = words("__annotations__ __annotate__ __annotate_func__")
GENERATED = ("__create_fn__.", "namedtuple.", "recursive_repr.", "_recursive_repr.")  # methods

READING_ANY_NAME = (getattr, hasattr, operator.attrgetter, operator.methodcaller, Formatter)
FORMATTING = ("format", "format_map")

CONSTANTS = ATOMS | {float, complex, range, re.Pattern, UnionType, type(...), type(NotImplemented)}
DESCRIPTORS = (MemberDescriptorType, GetSetDescriptorType, type(str.upper), type(str.__len__))
# These only pass a call or a look-up on to what they hold.
WRAPPERS: tuple[type, ...] = (
    *(partial, property, staticmethod, classmethod, MethodType, MappingProxyType, slice),
    *(operator.attrgetter, operator.itemgetter, operator.methodcaller),
    *(type(cmp_to_key(max)), type({}.keys()), type({}.values())),
)
CACHE = type(cache(len))


class _Unknown(Exception):
    """Its argument names something that is not understood."""


class Variable(NamedTuple):
    """A name in a module, a class, an object or a closure."""

    name: str  # for messages
    owner: Any  # a module's globals, or else the class, object or cell
    key: str
    read: Callable[[], object]  # which gives UNSET if it has no value


class Cache(NamedTuple):
    """A cache of `functools`. Only the garbage collector can tell what it holds."""

    name: str
    function: Any

    @property
    def is_limited(self) -> bool:
        return self.function.cache_info().maxsize is not None

    @property
    def table(self) -> dict[Any, Any]:
        """Its keys. Without a limit it has the values too, and is a memo like any other."""
        return next(part for part in reversed(self._parts()) if type(part) is dict)

    @property
    def has_object_in_key(self) -> bool:
        """Whether a key may leave out something that the function can see."""
        return not all(
            are_plain(key if isinstance(key, tuple | list) else [key]) for key in self.table
        )

    def entries(self) -> dict[Any, Any]:
        """With a limit, each value follows its key among the parts."""
        if not self.is_limited:
            return self.table
        table = self.table
        keys, parts = set(map(id, table)), takewhile(lambda part: part is not table, self._parts())
        return {key: next(parts) for key in parts if id(key) in keys}

    def values(self) -> tuple[object, ...]:
        """With a limit, the keys are among them."""
        entries = self.entries()
        return (*entries, *entries.values()) if self.is_limited else tuple(entries.values())

    def _parts(self) -> list[object]:
        return [part for part in gc.get_referents(self.function) if part is not vars(self.function)]


class Reach:
    """`unknown` names the first thing found that is not understood, and is "" if there is none."""

    def __init__(
        self,
        rules: object,
        methods: Iterable[str],
        goes_on: bool = False,
        without: Iterable[object] = (),
    ) -> None:
        """With `goes_on`, what is unknown is passed over, and does not end the search.

        The functions in `without` are not entered.
        """
        self._goes_on = goes_on
        self.variables: dict[tuple[int, str], Variable] = {}  # by the owner's address and the key
        self.containers: dict[int, tuple[str, Any]] = {}  # by address, with the name that led there
        self.tables: list[tuple[Variable, Table]] = []  # those that are only read
        self.caches: list[Cache] = []
        self.can_change_containers = False  # whether the code has any means to
        self.has_iterator = False  # whether that is what is unknown
        self.rules = rules
        self.attributes, self.assigned = set(methods), set[str]()
        self.stored: set[str] = set()  # those of `assigned` that a statement assigns
        self.stored_in_rules: set[str] = set()  # those that are plainly the rules' attributes
        self.fields: set[str] = set()  # the attributes that constructors give to new objects
        self.codes: set[CodeType] = set()
        self.reads_any_name = self.assigns_any_name = False
        self._layers_passed: dict[str, int] = {}  # by name: the fewest, over all its uses
        self._owners: list[tuple[str, Any]] = [("self", rules)]  # in which to look for attributes
        self._met: dict[int, object] = {id(value): value for value in (rules, *without)}
        self._waiting: list[tuple[str, Any]] = []
        self._holds_class = False  # whether a container or the like holds that of the rules
        self._passes_rules = False  # whether a method uses `self` as a whole
        self.changed: set[str] = set()  # such as `memo` in `memo[key] = 1` or `memo.clear()`
        self._wrappers: list[tuple[str, Any]] = []  # on which the user may have put attributes
        self.texts: set[str] = set()  # the constants that `getattr` may be given
        self.unknown = "`self` (a container)" if isinstance(rules, CONTAINERS) else ""
        self._follow(type(rules).__name__, [type(rules)])
        self._search()

    def may_read(self, name: str) -> bool:
        """Say whether the code has any way to this attribute of the rules, as by `astuple`."""
        return self.loads(name) or name in self.texts or self.reads_any_name or self._passes_rules

    def loads(self, name: str) -> bool:
        """Say whether the code reads an attribute or a global of this name."""
        return name in self._layers_passed

    @property
    def reads_namespaces(self) -> bool:
        """Whether the code can read an attribute from an object's dict, without asking for it."""
        return self.has(vars) or "__dict__" in self._layers_passed

    def is_memo(self, name: str, container: object) -> bool:
        """Say whether this is a dict that the code changes under its own name."""
        if not (isinstance(container, dict) and name.rpartition(".")[2] in self.changed):
            return False
        return any(variable.read() is container for variable in self.variables.values())

    def can_assign(self, variable: Variable) -> bool:
        return variable.key in self.assigned or (
            self.assigns_any_name and variable.read() is not UNSET
        )

    def has(self, value: object) -> bool:
        return type(value) in CONSTANTS or id(value) in self._met

    def _search(self) -> None:
        """New code may name more attributes of what has been met, and those may hold more code."""
        try:
            while self._waiting and not self.unknown:
                for name, value in self._waiting:
                    if not self.has(value):
                        self._met[id(value)] = value
                        with suppress(_Unknown) if self._goes_on else nullcontext():
                            self._visit(name, value)
                self._waiting = []
                for name, owner in self._owners:
                    self._look_up_attributes(name, owner)
                for name, wrapper in self._wrappers:
                    members = vars(wrapper)
                    for key in sorted(self.attributes & (self.assigned | members.keys())):
                        read = partial(members.get, key, UNSET)
                        self._add(Variable(f"{name}.{key}", wrapper, key, read))
                self._follow_exposed_tables()
        except _Unknown as unknown:
            self.unknown = str(unknown)

    def _follow(self, name: str, values: Iterable[object]) -> None:
        self._waiting += ((name, value) for value in values if type(value) not in ATOMS)

    def _follow_held(self, name: str, values: Iterable[object]) -> None:
        """The same for values that have no name of their own, and may be the rules' class."""
        first = len(self._waiting)
        self._follow(name, values)
        self._holds_class |= any(value is type(self.rules) for _, value in self._waiting[first:])

    def _add(self, variable: Variable) -> None:
        if self.variables.setdefault((id(variable.owner), variable.key), variable) is variable:
            if table := as_table(value := variable.read()):
                self.tables.append((variable, table))
                self._follow_held(variable.name, table.objects)
            else:
                self._follow(variable.name, [value])
            is_constructor = type(value) is FunctionType and value.__name__ in CONSTRUCTORS
            if is_constructor and not variable.key.startswith("__"):  # it may get an old object
                self._use_attribute("__init__")

    def _follow_exposed_tables(self) -> None:
        """Those that the code may get hold of are containers like any other."""
        tables, self.tables = self.tables, []
        for variable, table in tables:
            if self.reads_any_name or self._layers_passed.get(variable.key, 0) < table.layers:
                self._follow(variable.name, [variable.read()])
            else:
                self.tables.append((variable, table))

    # ---- Values

    def _visit(self, name: str, value: Any) -> None:
        kind = type(value)
        if any(way is value or way is kind for way in READING_ANY_NAME):
            self._read_any_name()
        if value is vars:
            self._use_attribute("__dict__")
        is_hint = kind.__module__ == "typing" or get_origin(value)
        if (is_hint or kind in (CACHE, cached_property, *WRAPPERS)) and hasattr(value, "__dict__"):
            self._wrappers.append((name, value))
        if isinstance(value, ModuleType | type):
            self._visit_namespace(name, value)
        elif kind is FunctionType:
            self._visit_function(name, value)
        elif kind in (BuiltinFunctionType, MethodWrapperType, *DESCRIPTORS):
            self._use_attribute(value.__name__)
            if not isinstance(bound := getattr(value, "__self__", None), ModuleType):
                self._follow(name, [bound, getattr(value, "__objclass__", None)])
            elif not is_pure(value) or value.__name__.startswith("_"):
                self.can_change_containers = True
                if bound is builtins and value.__name__ not in ONLY_VARYING:  # such as `setattr`
                    self._use_attribute("__setattr__")
                raise _Unknown(f"`{name}`")
        elif kind is CACHE:
            self.caches.append(held := Cache(name, value))
            self._follow(name, [value.__wrapped__, *held.values()])
            if not held.is_limited:
                self.containers[id(held.table)] = name, held.table
        elif kind is cached_property:
            self.assigned.add(value.attrname)
            self._follow(name, [value.func])
        elif kind in WRAPPERS:
            is_print = kind is partial and value.func is print  # as a puzzle file's `print` is
            self._follow_held(name, [] if is_print else gc.get_referents(value))
        elif is_hint:
            self._follow(name, [get_origin(value), *get_args(value)])
        elif not is_inert(value):
            self._visit_object(name, value)

    def _visit_namespace(self, name: str, value: Any) -> None:
        if not (is_own(value) or is_pure(value)):
            raise _Unknown(f"`{name}`")
        if isinstance(value, type) and is_own(value):
            self._follow(name, [*value.__bases__, type(value)])
            self._follow(name, value.__members__.values() if issubclass(value, Enum) else ())
            for field in dataclasses.fields(value) if dataclasses.is_dataclass(value) else ():
                held = field.default, field.default_factory, *field.metadata.values()
                self._follow(f"{name}.{field.name}", held)
                self.fields.add(field.name)
        self._owners.append((value.__name__ if isinstance(value, type) else name, value))

    def _visit_object(self, name: str, value: Any) -> None:
        kind, shape = type(value), shape_of(type(value))
        base = next((base for base in CONTAINERS if isinstance(value, base)), None)
        is_opaque = shape is OPAQUE and not isinstance(value, Enum)
        if is_opaque or (base and kind.__iter__ is not base.__iter__):
            self.has_iterator = isinstance(value, Iterator)
            raise _Unknown(f"`{name}` (of type {kind.__name__})")
        is_numpy = is_numpy_data(kind)
        if base or (is_numpy and shape.can_change):
            self.containers[id(value)] = name, value
            self.can_change_containers |= is_numpy or base is defaultdict
            self._follow(name, [value.base] if is_numpy else [])  # which a view shares
        if kind.__module__ != "builtins" and not is_numpy:
            self._follow(name, [kind])
            if hasattr(value, "__dict__") or _slots(value.__class__):
                self._owners.append((name, value))
        self._follow_held(name, value if kind in (set, frozenset) else shape.parts(value))

    def _look_up_attributes(self, name: str, owner: Any) -> None:
        members = getattr(owner, "__dict__", {})
        keys = self.attributes & self.assigned
        if isinstance(owner, ModuleType | type):
            is_users = is_own(owner)
            if is_users or isinstance(owner, ModuleType):  # a library's class is understood whole
                keys |= self.attributes if self.assigns_any_name else self.attributes & set(members)
            if is_users:
                keys |= {key for key in members if self._is_reached_unnamed(owner, key)}
        else:
            if self.assigns_any_name and hasattr(owner, "__dict__"):
                self.containers[id(members)] = name, members
            is_by_name = owner is self.rules and not self.reads_any_name
            keys |= self.attributes if is_by_name else members.keys() - TYPE_HINTS
            if self._passes_rules:  # as to `asdict`
                keys |= set(getattr(owner, "__dataclass_fields__", ()))
            for key in _slots(owner.__class__):
                read = partial(getattr, owner, key, UNSET)
                self._add(Variable(f"{name}.{key}", owner, key, read))
        get = partial(_class_member, members) if isinstance(owner, type) else members.get
        for key in sorted(keys):
            if (id(owner), key) not in self.variables:
                self._add(Variable(f"{name}.{key}", owner, key, partial(get, key, UNSET)))

    def _is_reached_unnamed(self, owner: Any, key: str) -> bool:
        """Python and its libraries call methods by themselves, and `getattr` can reach any.

        Only the rules' own class is spared that, since it also holds methods such as `inputs`.
        """
        is_of_rules, member = owner in type(self.rules).__mro__, vars(owner)[key]
        if key.startswith("_") and key.endswith("_"):
            if key in (*CONSTRUCTORS, "__init_subclass__") and is_of_rules:
                return home_of(owner) != PACKAGE and self._may_make_rules()
            is_code = callable(member) or hasattr(type(member), "__get__")
            is_code &= not isinstance(member, GetSetDescriptorType)  # such as `__dict__`
            return is_code and key not in TYPE_HINTS
        if home_of(owner) == PACKAGE:
            return False
        if isinstance(owner, type) and not is_of_rules:
            return True
        is_of_kind = any(
            home_of(base) == PACKAGE and key in vars(base) for base in type(self.rules).__mro__
        )
        return self.reads_any_name and (key in self.texts or not is_of_kind)

    def _may_make_rules(self) -> bool:
        """The rules' constructor has run already, and counts only if their class can be had."""
        used = self._layers_passed.keys()
        if self.reads_any_name or self._holds_class or "type" in used or "__class__" in used:
            return True
        ways = set(map(id, (*type(self.rules).__mro__, dataclasses.replace))) - {id(object)}
        found = (variable.read() for variable in self.variables.values() if variable.key in used)
        return any(id(value) in ways or isinstance(value, classmethod) for value in found)

    # ---- Code

    def _visit_function(self, name: str, function: FunctionType) -> None:
        code = function.__code__
        self._owners.append((name, function))
        if code.co_qualname.startswith(GENERATED):
            scope = function.__globals__  # a dataclass's methods use the file's own `hash`
            for key in {"hash", "NotImplemented"}.intersection(code.co_names):
                self._add(Variable(key, scope, key, partial(scope.get, key, UNSET)))
            return
        if not (is_own(function) or is_pure(function)):
            self.can_change_containers = True
            raise _Unknown(f"`{name}`")
        for key, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(Variable(key, cell, key, partial(_contents, cell)))
        if is_own(function):
            defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
            self._follow_held(function.__qualname__, defaults)
            self._read_code(code, function.__globals__)

    def _read_code(self, code: CodeType, scope: dict[str, Any]) -> None:
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        self.codes.add(code)
        new_object, uses = _new_object(code, steps), Uses(code, scope)
        could_change = self.can_change_containers
        for before, step, after in zip(steps, steps[1:], [*steps[2:], steps[0]], strict=False):
            action, _, target = step.opname.partition("_")
            name, is_change = step.argval, action in ("STORE", "DELETE")
            self._note_changes(code, new_object, before, step)
            if not is_change and (step.opcode in dis.hasname or target.endswith("DEREF")):
                if uses.changes(step):
                    self.changed.add(name)
                layers = uses.layers_passed(step)
                self._layers_passed[name] = min(layers, self._layers_passed.get(name, ALL))
            is_in_its_place = type(name) is str and code.co_name in ONLY_WITHIN.get(name, ())
            if step.opname == "MATCH_CLASS":
                self._use_unseen(before.argval)
                self.reads_any_name |= step.argval > 0  # by their places
            elif step.opname == "IMPORT_NAME":
                self._import(name, before.argval, steps[steps.index(before) - 1].argval, scope)
            elif target.endswith(("GLOBAL", "GLOBALS", "NAME")):
                if not (is_in_its_place or step.opname == "STORE_NAME"):
                    self._look_up_global(name, scope, after)
            elif step.opcode in dis.hasname:
                is_plain = not is_change and (is_in_its_place or name in PLAIN_SPECIAL_NAMES)
                if SPECIAL_NAME.fullmatch(name) and not (is_plain or self._goes_on):
                    raise _Unknown(f"`{name}`")
                is_from_base = "super" in code.co_names and name in CONSTRUCTORS
                sets_own_field = is_in_its_place and after.argrepr.split(", ")[0] == new_object
                if not (new_object and (is_from_base or (self._goes_on and sets_own_field))):
                    self._use_attribute(name)
                if name in FORMATTING and before.opname != "LOAD_CONST":  # any template at all
                    self._read_any_name()
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self._read_code(constant, scope)
            elif isinstance(constant, str):
                if SPECIAL_NAME.fullmatch(constant) and not self._goes_on:  # as for `getattr`
                    raise _Unknown(f"`{constant}`")
                self.texts.add(constant)
                self._use_unseen(IN_A_TEMPLATE.findall(constant))
        if self._goes_on and uses.changes_only_its_own():
            self.can_change_containers = could_change or self.assigns_any_name
        if code.co_name == "__new__":  # which may hand an old object to a constructor
            self._use_attribute("__init__")

    def _note_changes(
        self, code: CodeType, new_object: str, before: dis.Instruction, step: dis.Instruction
    ) -> None:
        """Note what a step changes, and whether it passes the rules on as a whole."""
        action, _, target = step.opname.partition("_")
        name, is_change = step.argval, action in ("STORE", "DELETE")
        is_in_place = step.opname == "BINARY_OP" and step.argrepr.endswith("=")
        self.can_change_containers |= is_in_place or (is_change and target in ("SUBSCR", "SLICE"))
        is_of_rules = _loaded_variable(before) == "self" and self._is_method_of_rules(code)
        is_nonlocal = target == "DEREF" and name in code.co_freevars  # other cells are new
        if is_change and target == "ATTR" and _loaded_variable(before) == new_object:
            self.fields.add(name)
        elif is_change and (is_nonlocal or target in ("GLOBAL", "ATTR")):
            self.assigned.add(name)
            self.stored.add(name)
            self.stored_in_rules |= {name} if is_of_rules else set()
        sets_field = step.opname == "LOAD_CONST" and "__setattr__" in code.co_names
        is_for_attribute = target.endswith(("ATTR", "METHOD")) or action == "COPY" or sets_field
        self._passes_rules |= is_of_rules and not is_for_attribute

    def _is_method_of_rules(self, code: CodeType) -> bool:
        prefixes = tuple(f"{kind.__qualname__}." for kind in type(self.rules).__mro__)
        return code.co_qualname.startswith(prefixes)

    def _use_unseen(self, names: Iterable[str]) -> None:
        """Note attributes that a pattern or a format names."""
        for name in names:
            self._use_attribute(name)
            self._layers_passed[name] = 0

    def _read_any_name(self) -> None:
        """Rules that must be pure could also get hold of `__dict__` in that way."""
        self.reads_any_name = True
        if not self._goes_on:
            self._use_attribute("__dict__")

    def _use_attribute(self, name: str) -> None:
        self.attributes |= {name} - {"__dict__"}
        self.reads_any_name |= name == "__dict__"
        self.assigns_any_name |= name in ("__dict__", "__setattr__", *CONSTRUCTORS)
        self.can_change_containers |= name in CHANGING_NAMES or self.assigns_any_name

    def _look_up_global(self, name: str, scope: dict[str, Any], after: dis.Instruction) -> None:
        """In `sys.maxsize`, only that member of the module is reached."""
        value = scope.get(name)
        if _is_plain_module(value) and after.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            variable = Variable(name, scope, name, partial(scope.get, name, UNSET))
            self.variables.setdefault((id(scope), f"{name}."), variable)
            key = after.argval
            if (value, key) == (sys, "stderr"):  # which is only written to, and may be redirected
                return
            self._add(Variable(f"{name}.{key}", value, key, partial(getattr, value, key, UNSET)))
            return
        self._add(Variable(name, scope, name, partial(scope.get, name, UNSET)))
        if name not in scope:
            self._follow(name, [getattr(builtins, name, None)])

    def _import(self, name: str, members: Any, level: int, scope: dict[str, Any]) -> None:
        """Do an import that a function would do, unless that would run the user's code."""
        given = scope.get("__builtins__", builtins)
        importer = (given if isinstance(given, dict) else vars(given))["__import__"]
        try:
            is_safe = is_library_or_loaded("." * level + name, members or (), scope, importer)
            module = importer(name, scope, None, members, level) if is_safe else None
        except Exception:
            module = None
        if module is None:
            self.assigns_any_name = True
            if not self._goes_on:
                raise _Unknown(f"an import of `{'.' * level}{name}` that loading did not make")
        self.attributes.update(name.split("."))
        self._follow(name, [module])


def _new_object(code: CodeType, steps: list[dis.Instruction]) -> str:
    """Return the name of a constructor's `self`, whose fields are no memory, or else ""."""
    if code.co_name not in CONSTRUCTORS or not code.co_argcount:
        return ""
    name = code.co_varnames[0]
    stores = (step.argrepr.split(", ") for step in steps if step.opname.startswith("STORE_FAST"))
    return "" if any(name in stored for stored in stores) else name


def _loaded_variable(step: dis.Instruction) -> str | None:
    """Return the local variable that a step leaves on top of the stack. It may load two."""
    if not step.opname.startswith("LOAD_FAST"):
        return None
    return str(step.argval[-1] if isinstance(step.argval, tuple) else step.argval)


@lru_cache(maxsize=1024)
def _slots(kind: Any) -> list[str]:
    members = (member for base in kind.__mro__ if is_own(base) for member in vars(base).values())
    return [member.__name__ for member in members if isinstance(member, MemberDescriptorType)]


def _is_plain_module(value: object) -> bool:
    """Say whether this is a module in which to look up a member runs no code of the user's."""
    if type(value) is not ModuleType:
        return False
    return "__getattr__" not in vars(value) or not is_own(value) or home_of(value) == PACKAGE


def _class_member(members: Any, key: str, default: object) -> object:
    member = members.get(key, default)
    return member.replaced if issubclass(type(member), Substitute) else member


def _contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return UNSET
