"""Give each loaded file its own copy of the modules beside it.

Python keeps one module for each name, so two files that both `import config` would share the first
one's. Here a file's code has an `__import__` of its own, which also serves the imports inside its
methods. It loads such a module under a private name, as `user_file_1_modules.config`. The standard
library and installed packages come first, and are shared as usual. While the file loads, `sys.path`
and `__file__` are what they would be for a script.
"""

from __future__ import annotations

import builtins
import importlib
import os
import site
import sys
import sysconfig
import typing
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext
from functools import lru_cache, partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name
from itertools import count, dropwhile
from types import CodeType, ModuleType
from typing import Any, ClassVar
from weakref import WeakValueDictionary

PACKAGE = __name__.partition(".")[0]
_PLACES = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), os.path.dirname(os.__file__))
# The last has the parts of the standard library that are written in C, which may lie elsewhere.
LIBRARIES = (*_PLACES, os.path.dirname(getattr(unicodedata, "__file__", os.__file__)))
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages())
PREFIX = "user_file_"  # before the number of a loaded file's module
SUFFIX = "_modules"  # after the name of a file's module, for the package that holds its others
UNCLEAR_IMPORT = "`import {}` may give another module when the file is run as a script"

_numbers = count(1)


@lru_cache(maxsize=64)
def compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def modules_beside(main: str) -> dict[str, ModuleType]:
    """Return the modules that a loaded file has imported as its own, by the names that it uses."""
    prefix = f"{main}{SUFFIX}."
    loaded = sys.modules.copy().items()  # a finalizer may remove a module at any moment
    return {name.removeprefix(prefix): found for name, found in loaded if name.startswith(prefix)}


def file_of(rules: object) -> ModuleType | None:
    """Return the module of the loaded file that defines these rules, if one does."""
    module = sys.modules.get(type(rules).__module__)
    return module if module and loading_of(vars(module)) else None


def loading_of(scope: dict[str, Any]) -> OwnModules | None:
    """Return what has loaded the module with these globals, if it belongs to a user's file."""
    given = scope.get("__builtins__")
    importer = given.get("__import__") if isinstance(given, dict) else None
    owner = getattr(importer, "__self__", None)
    return owner if isinstance(owner, OwnModules) else None


def path_of(module: object) -> str:
    """Name a module's file as the user did, or return "" if it has none."""
    scope = getattr(module, "__dict__", {})
    loading = loading_of(scope)
    return str((loading and loading.paths.get(id(scope))) or scope.get("__file__") or "")


def in_folder_of(defined: object) -> Callable[[], AbstractContextManager[None]]:
    """Return a context in which to call a user's class or function.

    If its file called `os.chdir` as it loaded, the context enters that folder for the call.
    """
    module = sys.modules.get(getattr(defined, "__module__", ""))
    loading = loading_of(getattr(module, "__dict__", {}))
    folder = loading.working_folder if loading else ""
    return partial(chdir, folder) if folder else nullcontext


def doubt_about_imports(module: ModuleType) -> str:
    """Say why a loaded file may have got other modules than it would get as a script, if so."""
    loading = loading_of(vars(module))
    return min(loading.doubts, default="") if loading else ""


def is_library_or_loaded(
    name: str, members: Sequence[str], scope: dict[str, Any], importer: object
) -> bool:
    """Say whether an import by code with these globals would run no file of the user's."""
    name, owner = resolve_name(name, scope.get("__package__")), getattr(importer, "__self__", None)
    top = name.partition(".")[0]
    if isinstance(owner, OwnModules) and top != owner.package and owner.is_own(top):
        name = f"{owner.package}.{name}"
    elif _is_library(top):
        return True
    return name in sys.modules and set(members) <= vars(sys.modules[name]).keys()


def _is_library(top: str) -> bool:
    return top in (*sys.stdlib_module_names, PACKAGE) or bool(PathFinder.find_spec(top, _INSTALLED))


def _path_of_any_script() -> list[str]:
    """Return `sys.path` without what this process has put in front, such as its own folder."""
    given = [os.path.abspath(e) for e in os.environ.get("PYTHONPATH", "").split(os.pathsep) if e]
    entries = [entry for entry in sys.path if isinstance(entry, str)]
    return list(dropwhile(lambda e: e not in given and not e.startswith(LIBRARIES), entries))


def _forget_earlier_files() -> None:
    """Python remembers which folders were missing, and the order in which a hint first came."""
    importlib.invalidate_caches()
    for clear_cache in getattr(typing, "_cleanups", ()):
        clear_cache()


@contextmanager
def _searching(path: list[str]) -> Iterator[None]:
    earlier, sys.path = sys.path, path
    try:
        yield
    finally:
        sys.path = earlier


class OwnModules:
    """The module of one file, not yet run, and the importer of the modules that belong to it."""

    def __init__(self, path: str) -> None:
        self.main = ModuleType(f"{PREFIX}{next(_numbers)}")
        self._path, self.package = os.path.abspath(path), self.main.__name__ + SUFFIX
        self.builtins = vars(builtins) | {"__import__": self._import}
        vars(self.main).update(__file__=os.path.join(os.getcwd(), path), __builtins__=self.builtins)
        places = os.path.realpath(path), os.path.abspath(path)  # Python follows a script's link
        self._folders = list(dict.fromkeys(map(os.path.dirname, places)))
        self._outer_path, self._inherited = list(sys.path), _path_of_any_script()
        self._is_running, self._final_path = False, list[str]()
        self._own_names: dict[str, bool] = {}
        self.working_folder = ""  # if the file has changed to one
        self.sources: dict[str, bytes] = {}  # of each file that has been run, by its path
        self.paths = {id(vars(self.main)): path}  # by the address of each module's globals
        self.libraries: set[str] = set()  # the others that it has imported
        self.doubts: set[str] = set()  # see `doubt_about_imports`
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module,
            __import__=self._import,
            __getattr__=partial(getattr, importlib),
        )
        sys.modules[self.main.__name__] = self.main
        _Finder.owners[self.package] = self
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Surround the file's run with a script's `sys.path`. Its changes are for it alone."""
        began_in, earlier = os.getcwd(), set(sys.modules)
        _forget_earlier_files()
        with _searching([self._folders[0], *self._inherited]), chdir(began_in):
            self._is_running = True
            try:
                yield
            finally:
                self._final_path, self._is_running = self._search_path(), False
                self.working_folder = os.getcwd() if os.getcwd() != began_in else ""
                self._forget_second_copies(sys.modules.keys() - earlier)

    def _forget_second_copies(self, new_modules: Iterable[str]) -> None:
        """A library that is told a module's name, as `mock.patch` is, imports it for itself."""
        for name in new_modules:
            top = name.partition(".")[0]
            if self._own_names.get(top):
                self.doubts.add(f"a library has imported `{top}`, and got another copy")
                del sys.modules[name]

    def _search_path(self) -> list[str]:
        if not self._is_running:
            return self._final_path
        return [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]

    def _is_path_known(self) -> bool:
        """Say whether it is known where a script would search now.

        It is not if `sys.path` has changed since the file loaded, as any code may have done that.
        """
        return self._is_running or sys.path == self._outer_path

    def folders(self) -> list[str]:
        """Return the file's folder and those that it has added, in the order of its path."""
        path = self._search_path()
        own = Counter(path) - Counter(map(os.path.abspath, self._inherited))
        return [*filter(own.__contains__, path), *self._folders[1:]]

    def forget(self) -> None:
        """Take the modules out of `sys.modules`, so that they can be freed."""
        for name in sys.modules.copy():
            if name.partition(".")[0] in (self.main.__name__, self.package):
                sys.modules.pop(name, None)

    def is_own(self, name: str) -> bool:
        top = name.partition(".")[0]
        if top in sys.builtin_module_names or top == PACKAGE:
            return False
        if top not in self._own_names:
            found = PathFinder.find_spec(top, self.folders())
            if not found:
                return False
            # A folder without `__init__.py` gives way to any module, as it does in Python.
            rival = PathFinder.find_spec(top, _INSTALLED if found.origin else None)
            library = rival and rival.origin
            self._own_names[top] = not (library or top in sys.stdlib_module_names)
            is_another_file = found.origin not in (None, library, self._path)
            if is_another_file and not self._own_names[top]:
                self.doubts.add(f"`import {top}` gave the library, not the module beside the file")
            first = PathFinder.find_spec(top, self._search_path()) or found
            if self._own_names[top] and not (
                self._is_path_known() and first.origin == found.origin
            ):
                self.doubts.add(UNCLEAR_IMPORT.format(top))
        return self._own_names[top]

    def require_same_package(self, name: str) -> None:
        """Doubt the import of a package's module, if a script might look for it elsewhere.

        A package without `__init__.py` follows each change of `sys.path`, and our copy does not.
        """
        top = name.partition(".")[0]
        now = PathFinder.find_spec(top, self.folders())
        loaded = sys.modules[f"{self.package}.{top}"].__path__
        if not now or now.origin:
            return
        places = [
            list(dict.fromkeys(found or ())) for found in (now.submodule_search_locations, loaded)
        ]
        if places[0] != places[1] or not self._is_path_known():
            self.doubts.add(UNCLEAR_IMPORT.format(name))

    def _as_process(self) -> AbstractContextManager[None]:
        """Surround the import of a library, which must not find the file's neighbours."""
        return _searching(list(self._outer_path)) if self._is_running else nullcontext()

    def _note_shared(self, name: str) -> None:
        """Note a module that Python itself has imported, and that all files therefore share."""
        top = name.partition(".")[0]
        if top not in self.libraries and not _is_library(top):
            shared = f"the module `{top}` is neither beside the file nor installed"
            self.doubts.add(f"{shared}, so other code may share it")
        self.libraries.add(top)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level:
            self._require_parent(level, (globals or {}).get("__package__"))
            return builtins.__import__(name, globals, locals, fromlist, level)
        if not self.is_own(name):
            with self._as_process():
                module = builtins.__import__(name, globals, locals, fromlist, level)
            self._note_shared(name)
            return self._importlib if module is importlib else module
        module = builtins.__import__(f"{self.package}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{name.partition('.')[0]}"]

    def _require_parent(self, level: int, package: str | None) -> None:
        """The modules beside a script are in no package, so theirs here must not show."""
        if level and package and resolve_name("." * level, package) == self.package:
            raise ImportError("attempted relative import with no known parent package")

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        self._require_parent(len(name) - len(name.lstrip(".")), package)
        name = resolve_name(name, package)
        if name.startswith(self.package):
            return importlib.import_module(name)
        return self._import(name, fromlist=["__name__"])  # which gives the innermost module


class _Finder:
    """Finds the modules with private names, for Python's import system."""

    owners: ClassVar[WeakValueDictionary[str, OwnModules]] = WeakValueDictionary()

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if not (owner := cls.owners.get(package)):
            return None
        if not inner:
            return ModuleSpec(name, None, is_package=True)
        if "." in inner:
            owner.require_same_package(inner)
        spec = PathFinder.find_spec(name, path if "." in inner else owner.folders())
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, owner)
        elif spec and spec.origin:  # compiled, or in an archive: its own imports are Python's
            owner.doubts.add(f"the module `{inner}` is not a file of Python source")
        return spec


class _Loader(SourceFileLoader):
    """Runs the source, since a `.pyc` file would hide an edit made within the same second."""

    def __init__(self, name: str, path: str, owner: OwnModules) -> None:
        super().__init__(name, path)
        self.builtins, self.sources, self.paths = owner.builtins, owner.sources, owner.paths

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"], self.paths[id(vars(module))] = self.builtins, self.path
        source = self.sources.setdefault(self.path, self.get_data(self.path))
        exec(compiled(source, self.path), vars(module))
