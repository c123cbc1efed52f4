"""What is known of Python's libraries: which parts are pure, and which can change a container."""

from __future__ import annotations

import dataclasses
import dis
import re
import sys
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from io import IOBase
from types import BuiltinFunctionType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from .modules import LIBRARIES, PACKAGE
from .shapes import HEAP_TYPE, is_numpy_data


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What these libraries give depends only on what they are given.
PURE_MODULES = words(
    "array bisect cmath collections copy fractions graphlib heapq itertools json math numbers "
    "operator re string textwrap unicodedata"
)
# These make and inspect classes. A file may use them all as it loads, but a method only in part.
DEFINING_MODULES = words("dataclasses enum functools typing")
# Of these, only some functions are so. All of Python's own types and numpy's ufuncs are too.
PURE_MEMBERS = {
    "builtins": words(
        "abs all any ascii bin callable chr divmod format getattr hasattr hex isinstance "
        "issubclass iter len max min next oct ord pow print repr round sorted sum vars"
    ),
    "numpy": words(
        "all any append arange argmax argmin argsort argwhere array array_equal asarray bincount "
        "clip concatenate copy count_nonzero cumsum delete diag diagonal diff dot eye flatnonzero "
        "flip fliplr flipud frombuffer full full_like hstack insert int8 int16 int32 int64 isin "
        "max min ndenumerate ndindex nonzero ones ones_like outer prod repeat reshape roll "
        "rot90 searchsorted sort stack sum take tile trace transpose uint8 uint16 uint32 uint64 "
        "unique vstack where zeros zeros_like"
    ),
    "abc": words("ABC ABCMeta _abc_data abstractmethod"),
    "ast": words("literal_eval"),
    "contextlib": words("suppress"),
    "dataclasses": words(
        "FrozenInstanceError asdict astuple is_dataclass replace "
        "_dataclass_getstate _dataclass_setstate _replace"  # which it puts into classes
    ),
    "decimal": words("Decimal"),
    "enum": words("Enum EnumType Flag IntEnum IntFlag ReprEnum StrEnum property"),
    "functools": words("cache cmp_to_key lru_cache partial partialmethod reduce"),
    "io": words("StringIO"),
    "statistics": words("mean median median_high median_low mode multimode"),
    "sys": words("exit intern"),
    "time": words("sleep"),
    "types": words("SimpleNamespace UnionType"),
    "typing": words("Annotated Any Generic Union _TypedDictMeta assert_never assert_type cast"),
}
# Code that need not be pure may also use these. Their functions change only what they are given,
# and their own library's settings.
SELF_CONTAINED = words(
    "datetime decimal genericpath io networkx nt ntpath numpy os pathlib posix posixpath random "
    "statistics thread threading time"
)
# The modules whose objects it may use too. Those of the others could hide a list or a function.
PLAIN_OBJECTS = ("datetime", "decimal", "numpy.random", "pathlib", "random")
CONSOLE = {  # and these, which change nothing that rules can read
    "builtins": words("MemoryError RecursionError exit hash id input open quit"),
    "sys": words("getrecursionlimit setrecursionlimit stdin stdout"),
}
LOGGING = words("critical debug error exception getLogger info warning")  # functions of `logging`
# These write into containers only by the `CHANGING_NAMES`. Any other library may in further ways.
READING_LIBRARIES = words(
    "bisect cmath collections copy fractions itertools math numbers operator re string unicodedata"
)
WRITING_LIBRARIES = (PURE_MODULES - READING_LIBRARIES) | {"numpy"}
ORDERING = re.compile(r"_[gl][et]_from_[gl][et]")  # the methods that `total_ordering` adds

CONTAINERS = (OrderedDict, defaultdict, dict, list, set, deque, bytearray, array)
# The methods and functions that can change a container, and some that cannot.
CHANGING_NAMES = words(
    "deepcopy shuffle heapify heappop heappush heappushpop heapreplace insort_left insort_right "
    "add_note readinto readinto1 subtract iadd iand iconcat imul ior isub ixor setitem delitem "
    "__setitem__ __delitem__ __iadd__ __iand__ __imul__ __ior__ __isub__ __ixor__"
).union(
    name
    for container in CONTAINERS
    for name in dir(container)
    if not any(hasattr(fixed, name) for fixed in (tuple, frozenset, bytes, MappingProxyType))
)
# The methods that Python generates for a dataclass look these up among the program's globals.
USED_BY_DATACLASSES = words("hash NotImplemented super type")
GENERATED = ("__create_fn__.", "namedtuple.", "recursive_repr.", "_recursive_repr.")  # methods
MACHINERY = (  # types of what Python puts into classes
    ("collections", "_tuplegetter"),
    ("abc", "_abc_data"),
    ("dataclasses", "_AutoDocstring"),
)

UNSET = object()  # in place of the value of a variable that has none


class Substitute:
    """A base for what this package puts into a user's class for a while, which is no change."""

    replaced: object  # the member that it stands for, or UNSET


def is_container(value: object) -> bool:
    return isinstance(value, CONTAINERS) or is_numpy_data(type(value))


def home_of(value: Any) -> str:
    """Return the name of the top package that defines a module, a class or a function."""
    if isinstance(value, FunctionType):
        module = value.__globals__.get("__name__")
    else:
        module = (
            value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        )
    return str(module).partition(".")[0]


def defining_library(value: object) -> str:
    """Name the package that defines a value, or else its class. Its part in C counts as itself."""
    is_defined = isinstance(value, ModuleType | type | FunctionType | BuiltinFunctionType)
    return home_of(value if is_defined else type(value)).lstrip("_")


def is_lazy(result: object) -> bool:
    """Say whether this is a generator, or another iterator that is not of a class of the user's."""
    return isinstance(result, Iterator) and not is_own(type(result))


def may_write(value: type | FunctionType) -> bool:
    """Say whether a library's class or function, in Python, may write into what it is given.

    The `CHANGING_NAMES` cover a `Counter`'s methods only as long as they are called by their names.
    """
    if is_own(value) or home_of(value) not in PURE_MODULES or is_generated(value):
        return False
    if isinstance(value, FunctionType):
        return "." in value.__qualname__ or value.__name__ in CHANGING_NAMES
    has_method = any(type(member) is FunctionType for member in vars(value).values())
    return has_method and value not in (Counter, Fraction)


def is_console(value: object) -> bool:
    homes = ((sys.modules[home], names) for home, names in CONSOLE.items())
    return any(value is getattr(home, name, UNSET) for home, names in homes for name in names)


def keeps_to_itself(value: object) -> bool:
    """Say whether a library's value, though not pure, can change only what it is given."""
    if is_own(value) or is_own(type(value)):
        return False
    if defining_library(value) == "logging":
        return _only_logs(value)
    if value is sys or is_console(value):
        return True
    if isinstance(value, ModuleType):
        return defining_library(value) in SELF_CONTAINED
    module, name = (str(getattr(value, key, "")) for key in ("__module__", "__qualname__"))
    members = getattr(sys.modules.get(module), "__dict__", {})
    if name.partition(".")[0] in members and "<locals>" not in name:  # it holds nothing of ours
        return module.partition(".")[0].lstrip("_") in SELF_CONTAINED
    return type(value).__module__.lstrip("_").startswith(PLAIN_OBJECTS)


def _only_logs(value: object) -> bool:
    """Say whether this is a logger or a function that logs, and no code of the user's listens."""
    logging = sys.modules["logging"]
    is_function = any(value is getattr(logging, name) for name in LOGGING)
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    loggers += [value] if isinstance(value, logging.Logger) else []
    handlers = [handler for logger in loggers for handler in getattr(logger, "handlers", ())]
    streams = [handler.stream for handler in handlers if getattr(handler, "stream", None)]
    parts = [*loggers, *handlers, *streams, *(handler.formatter for handler in handlers)]
    is_listening = any(is_own(type(part)) or getattr(part, "filters", ()) for part in parts)
    usual = {*vars(logging.Logger("")), *vars(logging.PlaceHolder(logging.root)), "manager"}
    is_listening |= any(vars(logger).keys() - usual for logger in loggers)
    is_listening |= not all(isinstance(stream, IOBase) for stream in streams)
    return (
        is_function or value is logging or isinstance(value, logging.Logger)
    ) and not is_listening


def is_own(value: object) -> bool:
    """Say whether this is a module, class or function of the user's, or of this package."""
    if not isinstance(value, ModuleType | type | FunctionType):
        return False
    is_class = isinstance(value, type) and value.__flags__ & HEAP_TYPE
    if (
        is_class
        and getattr(sys.modules.get(getattr(value, "__module__", "")), value.__name__, None)
        is not value
    ):
        return True  # a class that `exec` or `type` made may name a library as its module
    if isinstance(value, FunctionType):
        named = sys.modules.get(str(value.__globals__.get("__name__")))
        if getattr(named, "__dict__", None) is not value.__globals__:
            return True  # its globals have been copied, as for `eval`
    home = home_of(value)
    if file := getattr(sys.modules.get(home), "__file__", None):  # a script's may hide a library
        return home == PACKAGE or not file.startswith(LIBRARIES)
    return home not in sys.stdlib_module_names


def is_computing_class(kind: type) -> bool:
    """Say whether this is a class of a library that only computes, such as `re.Scanner`."""
    return home_of(kind) in PURE_MODULES and not is_own(kind)


def is_generated(method: object) -> bool:
    """Say whether Python wrote this method, as for a dataclass or a named tuple."""
    if not isinstance(method, FunctionType):
        return False
    code = method.__code__
    if not code.co_qualname.startswith(GENERATED):
        return False
    return not is_own(method) or (code.co_filename == "<string>" and _looks_generated(code))


@lru_cache(maxsize=1024)
def _looks_generated(code: CodeType) -> bool:
    """Say whether the code reaches out for no more than a dataclass's methods do."""
    steps = list(dis.get_instructions(code))
    used = {step.argval for step in steps if step.opname.endswith(("GLOBAL", "NAME"))}
    is_plain = not any(isinstance(constant, CodeType) for constant in code.co_consts)
    return is_plain and used <= USED_BY_DATACLASSES


def is_pure(value: Any) -> bool:
    """Say whether a library's module, class or function is among those that are allowed."""
    home = home_of(value).lstrip("_")
    if home == "builtins" and isinstance(value, type):
        return value not in (MemoryError, RecursionError)  # they tell of the process
    if isinstance(value, ModuleType):  # each member that is used is judged by itself
        return home in PURE_MODULES | DEFINING_MODULES
    # A method is as pure as the class or the function that defines it.
    name = getattr(getattr(value, "__code__", None), "co_qualname", value.__qualname__)
    name = name.partition(".")[0]
    is_ordering = home == "functools" and ORDERING.fullmatch(name)
    return bool(is_ordering) or is_pure_member(home, name)


def is_pure_member(home: str, name: str) -> bool:
    """Say whether a function or class of this library is among those that are allowed."""
    is_ufunc = type(getattr(sys.modules.get(home), "__dict__", {}).get(name)).__name__ == "ufunc"
    is_public = home in PURE_MODULES and not name.startswith("_")
    return is_ufunc or is_public or name in PURE_MEMBERS.get(home, ())


def is_inert(value: Any) -> bool:
    """Say whether an object holds nothing that one call could change and another read."""
    kind = type(value).__name__
    if kind == "ufunc":  # one from `frompyfunc` calls the user's code
        return getattr(sys.modules["numpy"], value.__name__, None) is value
    if kind == "_ArrayFunctionDispatcher":
        return is_pure(value)
    is_marker = any(value is marker for marker in (UNSET, dataclasses.MISSING))
    return is_marker or is_machinery(value)


def is_machinery(value: object) -> bool:
    kind = type(value)
    return (home_of(kind).lstrip("_"), kind.__name__) in MACHINERY
