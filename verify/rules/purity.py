"""Establish that some methods of a user's rules are pure, or say why that is in doubt.

`reach.py` finds all that the methods can reach beside their arguments, and sees that it is
understood. Their results can then depend only on the arguments and on the *memory*: the variables
and containers that were found. So it is enough to see, before every call, that the memory is as it
was when the rules were loaded. Rules that have no means to change it are called directly.

    purity = Purity(rules, ["start", "step"])
    after = purity.methods.step(state, operation)
    doubt = purity.doubt()

One change is allowed, which is to fill a memo. From then on `memos.py` checks the calls too.
"""

from __future__ import annotations

import inspect
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from enum import Flag
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from . import settings, special
from .caches import CACHE
from .libraries import UNSET, is_container, is_generated, is_own
from .loading import hidden_library, import_machinery, varying_name
from .main_block import main_blocks
from .memory import Memo, Memory, data_containers, emptied, visible_containers
from .memos import Doubt, Held, LeavesState, MemoCheck, require_unchanged
from .modules import doubt_about_imports, file_of
from .other_methods import OtherMethod, is_written_by_user
from .reach import Reach, constructor_of
from .shapes import OPAQUE, shape_of
from .structure import ChangeableParts, are_twins
from .tables import LAYERS

# What a claim still trusts, once there is no doubt.
TRUSTED = (
    "that no result depends on a set's order, an object's identity, or numpy's unset items or "
    "clock, and that a memo which is right when empty and when full is right at all other times"
)

COMPARING = ("__eq__", "__hash__", "__ne__")
COPYING = ("__copy__", "__deepcopy__")  # with which a copy may differ from its original
PLAIN_MEMBERS = (FunctionType, staticmethod, classmethod, MemberDescriptorType, CACHE)

MOST_COMPARED = 200_000_000  # values of the memory, over all calls; that takes some seconds


class Methods:
    """Stands for the rules. Each method is looked up once, until `vars` of this is cleared."""

    __slots__ = ("__dict__", "_look_up")

    def __init__(self, look_up: Callable[[str], Any]) -> None:
        self._look_up = look_up

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, self._look_up(name))


def _runs_code(member: object) -> bool:
    """Say whether a class's member is a descriptor other than a plain method or a slot."""
    return hasattr(type(member), "__get__") and type(member) not in PLAIN_MEMBERS


class Purity:
    """Make this before the rules are first called, and make every call through `methods`."""

    def __init__(self, rules: object, names: Sequence[str], held: Held | None = None) -> None:
        """With `held`, it shares what another watch has seen in the limited caches."""
        self._rules, self._names = rules, names
        self._held = {} if held is None else held
        self._others: list[OtherMethod] = []
        self._results: dict[int, object] = {}  # by address: see `note_results`
        self._results_seen = 0  # by the `_others`
        self._copies: dict[int, Purity] = {}  # the watches on other instances, by their addresses
        self._doubt = ""
        self._doubt_if_changeable = ""  # see `require_no_brief_change`
        self.has_state = False  # whether calls are known to leave more behind than a memo
        self._compared = 0
        self._remember_memory()
        self._first_memory = self._memory
        # Whether a call may leave something behind, so that the next need not do the same.
        self.may_remember = not self._doubt and bool(self._memory.size or self._memos.is_in_use)
        self.methods: Any = Methods(self._method) if self.may_remember else rules

    def _remember_memory(self) -> None:
        self._reach = Reach(self._rules, self._names)
        self._memory = Memory(self._reach)
        self._memos = MemoCheck(self._memory, self._reach.caches, self._held, self.changeable_parts)
        if unknown := self._reach.unknown:
            self.has_state = self._reach.has_iterator
            self._give_up(f"the methods use {unknown}, which is not known to be pure")

    def for_copy(self, rules: object) -> Purity:
        """Return the watch on another instance, which may share memos with this one."""
        if rules is self._rules:
            return self
        if id(rules) not in self._copies:
            with emptied(self._memory.changes().memos):
                self._copies[id(rules)] = Purity(rules, self._names, self._held)
        return self._copies[id(rules)]

    def as_loaded(self) -> AbstractContextManager[object]:
        """Empty the memos for a while, so that a copy of the rules takes along nothing of play."""
        return emptied(self._first_memory.changes().memos)

    def doubt(self) -> str:
        """Say why the calls made so far may have depended on more than their arguments, if so."""
        if not self._doubt:
            as_loaded = getattr(file_of(self._rules), settings.AS_LOADED, {})
            used = self._reach.homes | ({"warnings"} if self._reach.has_handler else set())
            if setting := settings.changed(used, as_loaded):
                self._give_up(f"other code has changed {setting}, which all files share")
            with self._doubting():
                self._memos.repeat_calls()
            memos = self._memory.changes().memos
            own = (memo for memo in memos if memo.holder is getattr(self._rules, "__dict__", None))
            for memo in own:
                if memo.key in self._names and not self._is_property(memo):
                    self._give_up(f"running assigns {memo.name}, which must not change")
            if len(self._results) > self._results_seen:
                self._renew_others()
            for other in self._others:
                self._doubt_other(other, other.can_change_in(memos, self._held))
            if self._doubt_if_changeable and self._can_change_anything(memos):
                self._give_up(self._doubt_if_changeable)
        return self._doubt

    def spot_check(self) -> None:
        """Look after a call at what the methods seem to have no means to change."""
        if not self._doubt and self._memory.constants.finds_change():
            with self._doubting():
                memos, others = self._memory.changes()
                require_unchanged([*others, *(memo.name for memo in memos)])

    @contextmanager
    def while_copying(self, rules: object) -> Iterator[None]:
        """Doubt rules whose constructor changes what the methods of this instance read."""
        memory = Memory(Reach(rules, self._names))
        yield
        for name in memory.changes().names():
            self._give_up(f"making the rules a second time changes {name}")

    def require_harmless_constructor(self) -> None:
        """Doubt rules of which one instance, as it is made, can change what another's reads."""
        constructor, reach = constructor_of(self._rules), self._reach
        changeable = ["any variable"] if constructor.assigns_any_name else []
        for place, variable in reach.variables.items():
            is_stored = variable.key in constructor.stored and variable.read() is not UNSET
            changeable += [variable.name] if is_stored and place in constructor.variables else []
        read = {id(held) for _, table in reach.tables for held in table.containers}
        read |= {at for at, found in visible_containers(reach).items() if not reach.is_memo(*found)}
        if constructor.can_change_containers:
            changeable += (name for at, (name, _) in constructor.containers.items() if at in read)
        for name in changeable:
            self._give_up(f"making the rules a second time can change {name}")

    def as_given(self, games: Iterable[object]) -> Iterator[object]:
        """Pass on some instances of the rules, and doubt any that changes once it is given."""
        memories = []
        for game in games:
            memories.append(Memory(Reach(game, self._names)))
            yield game
        for name in (name for memory in memories for name in memory.visible_changes()):
            self._give_up(f"{name} changes after a game that uses it has been yielded")

    def require_steady_listing(self, method: str) -> None:
        """Doubt a generator that waits with something changed, as a game may be played then."""
        if self._doubt or not is_written_by_user(self._rules, method):
            return
        reach = Reach(self._rules, self._names)  # with what the caches have come to hold
        if not any(OtherMethod(method, reach).can_change()):
            return
        memory, listing = Memory(reach), getattr(self.methods, method)()
        for _ in () if type(listing) in LAYERS else listing:
            self._compared += memory.whole_size
            if self._compared > MOST_COMPARED:
                self._give_up(f"{memory.largest()} is too large to be compared so often")
            for name in () if self._doubt else memory.visible_changes():
                self._give_up(f"{method} changes {name} as it goes, which is not in the state")

    def filled_memos(self) -> list[Memo]:
        """Return the memos that calls have filled, in these rules or in another instance."""
        memories = (purity._first_memory for purity in (self, *self._copies.values()))
        return [memo for memory in memories for memo in memory.changes().memos]

    def reads_attribute(self, name: str) -> bool:
        return name in self._reach.attributes or self._reach.reads_any_name

    def require_no_brief_change(self, parts: Iterable[object], doubt: str) -> None:
        """Give this doubt if the methods could change these parts, even to put them back.

        The same goes for the memory. That is decided in `doubt`, once the memos are known.
        """
        self._doubt_if_changeable = doubt
        if self._reach.can_change_containers and any(map(is_container, parts)):
            self._give_up(doubt)

    def _can_change_anything(self, memos: Sequence[Memo]) -> bool:
        reach = self._reach
        has_hook = any(found.key in COPYING for found in reach.variables.values())
        has_container = bool(memos or reach.caches or data_containers(reach))
        can_change_container = reach.can_change_containers and has_container
        can_assign = (
            reach.thaws or reach.stored or (reach.assigns_any_name and reach.reads_any_name)
        )
        return bool(can_assign or has_hook or can_change_container)

    def may_change(self, parts: Iterable[object]) -> bool:
        """Say whether the methods could change one of a state's parts by way of a name for it."""
        return self._memory.has_any(parts)

    def remembers_changeable(self) -> bool:
        """Say whether calls have put something in a memo that they could get at and change."""
        if not self._memory.can_change_parts:
            return False
        memos = self._first_memory.changes().memos
        held = [memo.values() for memo in memos]
        held += (tuple(memo.holder) for memo in self._memory.visible(memos) if not memo.key)
        held += (tuple(seen.values()) for seen in self._held.values())
        return bool(ChangeableParts(can_thaw=self.can_thaw).keep_with_caches(tuple(held)))

    @property
    def can_thaw(self) -> bool:
        """Whether the methods have a way to change a frozen dataclass that is no longer new."""
        return self._reach.thaws

    @cached_property
    def has_own_equality(self) -> bool:
        """Whether to hash or compare a state may run code that the user wrote."""
        variables = self._reach.variables.values()
        methods = (found.read() for found in variables if found.key in COMPARING)
        fields = (found.read() for found in variables if found.key in self._reach.fields)
        has_own_method = not all(map(is_generated, filter(special.is_code, methods)))
        return has_own_method or any(map(_runs_code, fields))  # as a field that is a property does

    def changeable_parts(self) -> ChangeableParts:
        """Return a finder of what these methods could change, which may be a frozen dataclass."""
        return ChangeableParts(self._require_known_part, self._reach.assigns_any_name)

    @property
    def can_change_containers(self) -> bool:
        """Whether the methods have any means to change a list, a dict or a set."""
        return self._reach.can_change_containers or bool(self._reach.unknown)

    def require_apart_from(self, others: Sequence[str]) -> None:
        """Doubt methods that read what another of the rules' methods can change, as a header."""
        for name in others:
            if is_written_by_user(self._rules, name):
                self._add_other(name)

    def note_results(self, results: object) -> None:
        """Note what other methods may be given, as they could call its code."""
        changeable, _ = ChangeableParts(self._note_part).keep(results)
        for other in self._others if changeable else ():
            if other.has_results and other.can_change_parts:
                self._give_up(
                    f"{other.name} can change a {type(changeable[0]).__name__} in an output"
                )

    def _note_part(self, part: object) -> None:
        code = part if shape_of(type(part)) is OPAQUE else type(part)
        is_library_container = shape_of(type(part)).can_change and type(part) not in LAYERS
        if is_own(type(part)) or code is part or is_library_container:
            self._results.setdefault(id(code), code)

    def _add_other(self, name: str, function: FunctionType | None = None) -> None:
        self._others.append(
            other := OtherMethod(name, self._reach, self._results.values(), function)
        )
        self._doubt_other(other, other.can_change())

    def _renew_others(self) -> None:
        earlier, self._others, self._results_seen = self._others, [], len(self._results)
        for other in earlier:
            self._add_other(other.name, other.function)

    def _doubt_other(self, other: OtherMethod, changeable: Iterable[str]) -> None:
        for name in changeable:
            self._give_up(f"{other.name} can change {name}, which is not in the state")

    def require_plain_imports(self, module: ModuleType) -> None:
        """Doubt a file that would import another module, were it run as a script."""
        self._give_up(doubt_about_imports(module))
        if name := import_machinery(module):
            self._give_up(f"the file uses `{name}`, so it may import other modules as a script")
        if name := hidden_library(module):
            self._give_up(f"a script's libraries would import the `{name}` beside the file")

    def require_steady_loading(self, module: ModuleType, rules: ModuleType | None) -> None:
        """Doubt a solver whose file could have other values when it is loaded alone, or run."""
        if name := varying_name(module):
            self._give_up(f"the solver's file uses `{name}`, which may differ from run to run")
        if rules and (name := varying_name(rules)):
            self._give_up(f"the puzzle file uses `{name}`, which may change what the solver does")
        for block in main_blocks(module):
            self._add_other("the main block", block.function)
            self._doubt_other(self._others[-1], block.can_also_change(self._reach))

    def require_constant(self, what: str, values: object) -> None:
        """Doubt arguments that outlive a call, if it could change them."""
        for part in self.changeable_parts().keep(values)[0]:
            self._give_up(f"{what} is a {type(part).__name__}, whose attributes may change unseen")

    def _require_known_part(self, part: object) -> None:
        """Doubt a part of a state or a memo if it or its class may change, and is not watched."""
        kind = type(part)
        self._note_part(part)
        is_seen_into = isinstance(part, Flag) or shape_of(kind) is not OPAQUE
        is_watched = self._reach.has(kind) or not is_own(kind)
        if not ((is_seen_into and is_watched) or self._reach.has(part)):
            self._give_up(f"a state or a memo holds a {kind.__name__}, which may change unseen")

    @contextmanager
    def _doubting(self) -> Iterator[None]:
        try:
            yield
        except Doubt as doubt:
            self.has_state |= isinstance(doubt, LeavesState)
            self._give_up(str(doubt))

    def _give_up(self, doubt: str) -> None:
        self._doubt = self._doubt or doubt

    # ---- The watch on each call

    def _method(self, name: str) -> Any:
        method = getattr(self._rules, name)
        if name not in self._names or not callable(method):
            return method
        self.watch_look_up(name)
        return self.watched(name, method)

    def watch_look_up(self, name: str) -> None:
        """Count it as a call to look up this member, if that runs code as a property does."""
        rules = self._rules
        member: Any = inspect.getattr_static(type(rules), name, None)
        if isinstance(member, cached_property):
            self.watched(name, partial(member.func, rules))()
        elif _runs_code(member):
            self.watched(name, partial(member.__get__, rules, type(rules)))()

    def watched(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Watch the calls of a method, or of a function such as `format` that runs their code."""
        if self.methods is self._rules:
            return function

        def call(*arguments: object) -> Any:
            self.compare_memory()
            # Memos are emptied only in the main thread, as the judge's threads share the rules.
            if self._memos.is_due and threading.current_thread() is threading.main_thread():
                self.doubt()
            if self._doubt:
                return function(*arguments)
            return self._memos.call(name, function, arguments)

        return call

    def compare_memory(self) -> None:
        """See that all which a call could change is as it was, but for the memos."""
        look = self._memory.is_rest_unchanged
        if look.size and not self._doubt:
            self._compared += look.size
            if not look() or self._compared > MOST_COMPARED:
                with self._doubting():
                    self._notice_change()

    def _notice_change(self) -> None:
        memos, others = self._memory.changes()
        require_unchanged(others)
        if not memos or self._compared > MOST_COMPARED:
            large = f"{self._memory.largest()} is too large to be compared at every call"
            raise Doubt(f"{large}, and could change; tuples would need no comparing")
        if all(map(self._is_constant_property, memos)):
            self._take_in_properties(memos)
        else:
            self._memory.set_aside(memos)
            self._memos.begin()

    def _take_in_properties(self, memos: Sequence[Memo]) -> None:
        """They have no key to get wrong. Each is made anew, to see that no use has changed it."""
        used, held_memos = [memo.take_entries() for memo in memos], []
        for memo, entries in zip(memos, used, strict=True):
            for name, value in entries.items():
                made = getattr(self._rules, name)
                memo.holder[name] = value
                if isinstance(made, dict) and not made and type(value) is type(made):
                    held_memos.append(Memo(memo.name, value, 0))
                with emptied(held_memos):
                    if not are_twins(made, value):
                        require_unchanged([memo.name])
        earlier = self._memos
        with emptied(held_memos):
            self._remember_memory()
        self._memos.take_over_calls(earlier)
        if any(memo.holder for memo in held_memos):
            self._memos.begin()
        self._renew_others()

    def _is_property(self, memo: Memo) -> bool:
        member = getattr(type(self._rules), memo.key or "", None)
        return isinstance(member, cached_property) and memo.holder is vars(self._rules)

    def _is_constant_property(self, memo: Memo) -> bool:
        """Say whether this is a `cached_property` that reads nothing which a call could change.

        Any other is checked as an ordinary memo, since its value may depend on when it is made.
        """
        if not self._is_property(memo):
            return False
        reach, own = self._reach, Reach(self._rules, [str(memo.key)], goes_on=True)
        if any(cache.is_limited or not reach.has(cache.function) for cache in own.caches):
            return False
        if self._memory.can_change_parts and not self._reads_only_fixed_results(own, memo.key):
            return False
        return not self._memory.could_change(own, reach.stored)

    def _reads_only_fixed_results(self, own: Reach, name: str | None) -> bool:
        """Say whether a property reads nothing changeable from other properties or from caches.

        What those have worked out is not yet part of the memory, so it is looked at here.
        """
        results: list[object] = [cache.values() for cache in own.caches]
        for _, owner, key, read in own.variables.values():
            if key not in own.assigned or isinstance(owner, type) or read() is UNSET:
                continue
            if owner is not self._rules:
                return False
            if key != name:
                results.append(read())
        return all(map(self._is_fixed, ChangeableParts().new_within(tuple(results))))

    def _is_fixed(self, part: object) -> bool:
        """Say whether a part is known to stay as it is, or is watched already."""
        shape = shape_of(type(part))
        return self._reach.has(part) if shape is OPAQUE else not (shape.can_change or shape.caches)
