"""The one guard on users' rules: it checks what their methods return before a search believes it.

Every mistake becomes an `InputError` that names the file, the line and the call:

    nim.py:21: player(state=(0, 0)) returned 2, expected 0 for First or 1 for Second

A kind supplies a table from each method to the form of its result. A form is a function that
returns what it expected of a value, or None if the value is right. A `Listing` describes a method
that gives many values. Outside a search, ask the rules through the guard:

    FORMS = {"start": a_state, "step": a_state, "operations": Listing("names", a_text)}
    guard = Guard(rules, FORMS, budget)
    operations = guard.call_twice("operations")
    start = guard.call_twice("start")

A search is too hot for that. It calls the rules directly, and lets a `Sample` make some of the
calls. The sample checks those in full, sees that they leave their arguments unchanged, and asks
them all again at the end:

    sample = Sample(guard)
    for state in states:
        moves = sample.call("moves", state) if sample.is_due() else guard.methods.moves(state)
        ...
    sample.ask_again()

It keeps its states in a `merging.SeenStates`, which decides when two of them are the same.
A search that works out a whole row of calls at once repeats those at `Sample.due_among`.
A sample can find that a method is not pure, and name the call. That it is pure is for `purity.py`
and `changes.py` to show, so a search makes every call through `guard.methods`. What the rules raise
is not caught here: `user_code.watched` reports it. Exported programs run without the guard, so the
code that is cut into them must not use it.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import islice
from types import GeneratorType
from typing import Any, NamedTuple

from ...errors import InputError
from ..progress import Budget, tell
from .changes import StateWatch, size_of
from .libraries import is_lazy, is_own
from .modules import in_folder_of
from .purity import Methods, Purity
from .special import is_pythons
from .spelling import spelled
from .structure import Snapshot, are_plain
from .user_code import mistake, shown

# To ask everything twice would double the time of a large search.
THOROUGH = 40_000  # calls and listed values, up to which a sample takes every call
STRIDE = 61  # after that, it takes one call in so many
REPEATED_INPUTS = 2000  # the most inputs that are asked about twice

MOST_DIGITS = 1000  # of a cost or a gain, as Python refuses to write a number that is much longer
TOO_LARGE = 10**MOST_DIGITS

PLAIN_LISTINGS = (list, GeneratorType, tuple, set, range)
CHANGED = "changed its state to this, expected it to be left as it was"
YIELDED = (
    "yielded a state and then changed it, or a part of it, to {}, expected a new state each time"
)
SHARED_WITH_MEMO = (
    "both the states and a memo hold parts that could change, so two equal states may differ in "
    "what they share with the memo; tuples could not change"
)

Form = Callable[[Any], str | None]


class Listing(NamedTuple):
    """The form of a result that is looped over, such as a list, a set or a generator."""

    noun: str  # what it lists, in the plural
    item: Form | None = None
    at_least_one: bool = False
    allows_dict: bool = False  # which then stands for its keys
    of_pairs: bool = False  # one that is a list is taken as it is when it is yielded
    # Give this if the order matters. It sorts a set, whose own order can change from run to run.
    # Without it, two answers with the same members count as the same.
    sort: Callable[[Iterable[Any]], list[Any]] | None = None


# ---- The common forms


def anything(value: object) -> None:
    return None


def a_state(value: object) -> str | None:
    if is_hashable(value):
        return None
    return "a hashable state: a tuple for a list, a frozenset for a set"


def a_text(value: object) -> str | None:
    return None if isinstance(value, str) else "a text"


def a_writable_number(value: int) -> str | None:
    return None if abs(value) < TOO_LARGE else f"at most {MOST_DIGITS:,} digits"


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def is_encodable(text: str) -> bool:
    """Say whether a text can be written in UTF-8, which has no lone surrogates."""
    return text.isascii() or not any("\ud800" <= char <= "\udfff" for char in text)


class Guard:
    """Some rules, with the form that each of their methods must return."""

    def __init__(
        self,
        rules: Any,
        forms: Mapping[str, Form | Listing],
        budget: Budget,
        purity: Purity | None = None,
    ) -> None:
        """Without `purity`, nothing that is asked through this guard may be called proved."""
        self.rules, self.forms, self.budget, self.purity = rules, forms, budget, purity
        self.methods: Any = Methods(self._method)
        self.in_files_folder = in_folder_of(type(rules))  # where `inputs` may open a file
        self.doubt = ""  # why the searches of these rules are only tests
        self.states_can_change = False  # whether one that can has been met
        self.watch = StateWatch()  # each search brings a new one
        self._latest_listings: dict[str, Sequence[object]] = {}  # each method's arguments
        for name, method in vars(type(rules)).items():
            if hasattr(method, "cache_clear") and not isinstance(rules, Hashable):
                cause = f"found a cache on {name}, which needs @dataclass(frozen=True)"
                raise mistake(inspect.unwrap(method), cause)

    def call(self, method: str, *arguments: object) -> Any:
        """Call a method and return its checked result. A listing comes back as a list."""
        with self.in_files_folder():
            result = getattr(self.methods, method)(*arguments)
            if type(result) is GeneratorType and isinstance(self.forms[method], Listing):
                result = self._with_steady_hashes(method, arguments, result)
            result = self.check(method, arguments, result)
        if self.purity:
            self.purity.spot_check()
        return result

    def _with_steady_hashes(
        self, method: str, arguments: Sequence[object], given: Iterable[Any]
    ) -> Iterator[Any]:
        """Pass on what a generator yields. This also sees a frozen state changed by force."""
        if self.purity and self.purity.has_own_equality:  # no such code may run while it waits
            yield from given
            return
        yielded = []
        for value in given:
            yielded.append((value, _hash_or_none(value)))
            yield value
        for value, first_hash in yielded:
            if _hash_or_none(value) != first_hash:
                raise self.wrong(method, arguments, YIELDED.format(shown(value)))

    def call_leaving(self, method: str, state: object, *more: object) -> Any:
        """Like `call`, but also see that the state keeps its hash."""
        before = fingerprint(state)
        result = self.call(method, state, *more)
        if fingerprint(state) != before:
            raise self.wrong(method, (state, *more), CHANGED)
        return result

    def call_twice(self, method: str, *arguments: object) -> Any:
        """Like `call`, but also see that a second call gives the same."""
        result = self.call(method, *arguments)
        self.confirm(method, arguments, result)
        return result

    def first_values(self, method: str, most: int) -> list[Any]:
        """Return the beginning of a listing, which may be endless, whatever the budget."""
        with self.in_files_folder():
            values: list[Any] = self.check(method, (), getattr(self.methods, method)(), most)
        return values

    def check(
        self, method: str, arguments: Sequence[object], result: Any, most: int | None = None
    ) -> Any:
        """Check a result that the caller got for itself, and return it as `call` would."""
        form = self.forms[method]
        if isinstance(form, Listing):
            return self._listed(method, arguments, result, form, most)
        if expected := form(result):
            raise self.wrong(method, arguments, f"returned {shown(result)}, expected {expected}")
        return result

    def _listed(
        self, method: str, arguments: Sequence[object], result: Any, form: Listing, most: int | None
    ) -> list[Any]:
        if not _can_be_listed(result, form):
            cause = f"returned {shown(result)}, expected a list of {form.noun}"
            raise self.wrong(method, arguments, cause)
        if self.purity and type(result) not in PLAIN_LISTINGS and _has_own_loop(result):
            listed = self.purity.watched("list", _first_values)  # its code runs after the call
            result = listed(result, self.budget.max_states + 1 if most is None else most)
        if most is not None or type(result) is list:  # the budget is for what may have no end
            values = list(islice(result, most))
        else:
            given: Iterable[Any] = islice(result, self.budget.max_states + 1)
            if form.of_pairs:
                given = (tuple(pair) if isinstance(pair, list) else pair for pair in given)
            if self.states_can_change or (self.purity and self.purity.may_remember):
                values = self._as_given(method, arguments, given)
            else:
                values = list(given)
                if not (form.item and are_plain(values)):  # such as the texts of inputs
                    self._latest_listings[method] = arguments
            if len(values) > self.budget.max_states:
                self.budget.spend(len(values), f"{form.noun} from one call of {method}")
        if form.at_least_one and not values:
            raise self.wrong(method, arguments, f"gave no {form.noun}, expected at least one")
        if form.item:
            for value in values:
                if expected := form.item(value):
                    raise self.wrong(method, arguments, f"gave {shown(value)}, expected {expected}")
        if not (form.sort and isinstance(result, set | frozenset)):
            return values
        with self.watch.leaving(values, "sorting a set"):  # which may call `repr`
            values = form.sort(values)
        self.doubt = self.doubt or self.watch.doubt
        return values

    def expect_changes(self) -> None:
        """From here on, compare the states before each call, and what a generator yields.

        That takes time, so it begins with the first state that can change. The listings that may
        have given that state are repeated. Where a repeat could differ, they were watched at once.
        """
        if not self.states_can_change:
            self.states_can_change = True
            vars(self.methods).clear()
        while self._latest_listings:
            method, arguments = self._latest_listings.popitem()
            self.call(method, *arguments)

    def _method(self, name: str) -> Any:
        """Return a method of the rules, behind the watches that are needed at present."""
        method = getattr(self.purity.methods if self.purity else self.rules, name)
        has_own_equality = bool(self.purity and self.purity.has_own_equality)

        def look_after(arguments: Sequence[object], values: Sequence[object]) -> None:
            """A `__hash__` or a `__str__` could undo what a call has changed, so look at once."""
            self.watch.compare(arguments, is_counted=False)
            if self.purity and has_own_equality:
                self.purity.compare_memory()
                for value in values:
                    self.watch.try_equality(value)
            self.doubt = self.doubt or self.watch.doubt  # a start comes before its search's watch

        def passing_on(arguments: Sequence[object], given: Iterable[object]) -> Iterator[object]:
            values = []
            for value in given:
                values.append(value)
                yield value
            look_after(arguments, values)

        def call(*arguments: object) -> Any:
            self.watch.compare(arguments)
            result = method(*arguments)
            if is_lazy(result):
                return passing_on(arguments, result)
            look_after(arguments, [result])
            return result

        return call if self.states_can_change or has_own_equality else method

    def _as_given(
        self, method: str, arguments: Sequence[object], given: Iterable[Any]
    ) -> list[Any]:
        """List what a generator yields, and raise if it changes one of those values afterwards."""
        if self.watch.is_spent:
            return list(self._with_steady_hashes(method, arguments, given))
        before = Snapshot(self.watch.changeable_within(tuple(arguments)))
        yielded, values, size = Snapshot(), [], 0
        for value in given:
            yielded.add(parts := self.watch.changeable_within(value))
            size += sum(map(size_of, parts))
            values.append(value)
        # If its arguments stay changed, it may be filling a cache, and the search sees that.
        if (changed := yielded.changed()) and not before.changed():
            raise self.wrong(method, arguments, YIELDED.format(shown(changed[0])))
        self.watch.count(size, len(values))
        return values

    def conclude(self, doubt: str = "") -> str:
        """Return the first doubt: an earlier one, this one, or one about the calls' purity."""
        self.doubt = self.doubt or doubt or (self.purity.doubt() if self.purity else "")
        if self.watch.has_merged_copies and self.purity and not self.doubt:
            self.doubt = SHARED_WITH_MEMO if self.purity.remembers_changeable() else ""
        return self.doubt

    def confirm(self, method: str, arguments: Sequence[object], first: Any) -> Any:
        """Repeat a call that gave `first`, and return the second result, which must be equal."""
        second = self.call(method, *arguments)
        form = self.forms[method]
        is_unordered = isinstance(form, Listing) and not form.sort
        has_own_equality = self.purity and self.purity.has_own_equality
        with self.watch.leaving((first, second)) if has_own_equality else nullcontext():
            is_equal = second is first or second == first
            is_equal = is_equal or (is_unordered and _have_same_members(first, second))
        self.doubt = self.doubt or self.watch.doubt  # a start comes before its search's watch
        if not is_equal:
            raise self.inconsistent(method, arguments, first, second)
        return second

    def wrong(self, method: str, arguments: Sequence[object], cause: str) -> InputError:
        """Return an error at the method's definition, which reads `method(arguments) cause`."""
        return wrong_call(getattr(self.rules, method), method, arguments, cause)

    def inconsistent(
        self, method: str, arguments: Sequence[object], first: object, second: object
    ) -> InputError:
        """Return the error for a call that gave two different results."""
        if _lacks_equality(second) or shown(first) == shown(second):
            advice = (
                "results are compared with ==, so a state needs __eq__ and __hash__, and no NaN"
            )
        else:
            advice = "it may depend only on what it is given"
        both = f"returned {shown(first)} and then {shown(second)}"
        cause = f"{both}, expected the same when asked twice: {advice}"
        return self.wrong(method, arguments, cause)


def wrong_call(function: Any, name: str, arguments: Sequence[object], cause: str) -> InputError:
    """Return an error at a user's function, which reads `name(parameter=argument) cause`."""
    texts = [shown(argument) for argument in arguments]
    try:
        parameters = list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # it is written in C
        parameters = []
    if len(parameters) >= len(texts):
        texts = [f"{parameter}={text}" for parameter, text in zip(parameters, texts, strict=False)]
    return mistake(inspect.unwrap(function), f"{name}({', '.join(texts)}) {cause}")


class _Call(NamedTuple):
    method: str
    arguments: tuple[object, ...]
    result: object


class Sample:
    """The calls of one search that are asked twice: all of them at first, and then a stride."""

    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._calls: list[_Call] = []
        self._starts: list[_Call] = []
        self._work, self._stride, self._turn = 0, 1, 0

    def is_due(self) -> bool:
        """Count one step of the search, and say whether its calls belong in the sample."""
        self._turn += 1
        return not self._turn % self._stride

    def due_among(self, calls: int) -> range:
        """Count a row of so many calls, and return the places of those that belong in the sample.

        The places shift from row to row, so that no column is always left out.
        """
        self._turn += 1
        places = range(self._turn % self._stride, calls, self._stride)
        self._count(2 * len(places))  # each is a call, and a value in the row
        return places

    def call(self, method: str, state: object, *more: object) -> Any:
        """Make a checked call that must leave its state unchanged, and put it in the sample."""
        result = self.guard.call_leaving(method, state, *more)
        self.add(method, (state, *more), result)
        return result

    def add(self, method: str, arguments: tuple[object, ...], result: Any) -> None:
        """Put a call in the sample that the search has made for itself."""
        self._calls.append(_Call(method, arguments, result))
        self._count(1 + len(result) if type(result) is list else 1)

    def _count(self, work: int) -> None:
        self._work += work
        if self._work >= THOROUGH:
            self._stride = STRIDE

    def start_states(self, method: str, texts: Sequence[str]) -> list[Any]:
        """Return the state that `method` makes of each input. No input is started over 3 times."""
        states = [self.guard.call(method, text) for text in texts]
        spread = range(0, len(texts), len(texts) // REPEATED_INPUTS + 1)
        self._starts = [_Call(method, (texts[index],), states[index]) for index in spread]
        for start in self._starts:  # at once, as states that are never equal would fill the search
            self.guard.confirm(*start)
        return states

    def ask_again(self) -> None:
        """Repeat the sampled calls in another order, and raise if a result is new.

        If there are several inputs, each is started again before its share of the calls. That
        exposes rules which remember the last input.
        """
        calls, self._calls = self._calls[::-1], []
        shares = max(1, min(len(self._starts), len(calls)))
        for share in range(shares):
            if len(self._starts) > 1:
                self.guard.confirm(*self._starts[share])
            for number, call in enumerate(calls[share::shares], 1):
                self.guard.confirm(*call)
                if number % 65536 == 0:
                    tell("asking the rules again")


def _can_be_listed(value: object, form: Listing) -> bool:
    """A text can be looped over, but what comes out is not what was meant."""
    if type(value) in PLAIN_LISTINGS:  # this spares the slow tests below
        return True
    if isinstance(value, Mapping):
        return form.allows_dict
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _has_own_loop(listing: Any) -> bool:
    return is_own(type(listing)) and not is_pythons(type(listing).__iter__)


def _first_values(listing: Iterable[object], count: int) -> Iterator[object]:
    yield from islice(listing, count)


def _have_same_members(first: list[Any], second: list[Any]) -> bool:
    return is_hashable((*first, *second)) and set(first) == set(second)


def _is_compared_by_identity(value: object) -> bool:
    return value is not None and type(value).__eq__ is object.__eq__


def _lacks_equality(result: object) -> bool:
    """Say whether a result, or one of its members, is of a class that has no `__eq__`."""
    members = result if isinstance(result, list | tuple) else [result]
    return any(map(_is_compared_by_identity, members))


def fingerprint(state: object) -> object:
    """Return a value that changes if the state does. A hash by identity would not."""
    if _is_compared_by_identity(state):
        return spelled(state, depth=1)
    return _hash_or_none(state)


def _hash_or_none(value: object) -> int | None:
    try:
        return hash(value)
    except TypeError:
        return None
