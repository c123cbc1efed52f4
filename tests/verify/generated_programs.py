"""Seeded random programs that use all that the interpreter allows.

A template's holes are `$e` (an integer that may depend on the arguments), `$k` (a known one), `$i`
(an index with few values), `$t` (a test), `$r` (a row of integers), `$w` (a known text), `$v` (any
value), `$g` (a generator of integers) and `$s` (a statement).
"""

import re
import textwrap

PROGRAM = """\
import collections, copy, functools, itertools, math, operator, sys
from collections import deque
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple, Optional

class Way(Enum):
    UP = "up"
    DOWN = "down"
    def other(self): return Way.UP if self is Way.DOWN else Way.DOWN
class Side(IntEnum):
    TOP = auto()
    BOTTOM = auto()
class Word(StrEnum):
    YES = "yes"
class Mixed(str, Enum):
    NO = "no"
    def __str__(self): return "mixed"
class Pair(NamedTuple):
    x: int
    y: int = 4
    def both(self): return self.x + self.y
Point = collections.namedtuple("Point", "x y")
@dataclass
class Bag:
    n: int = field(default=1)
    items: list[int] = field(default_factory=list)
    def __post_init__(self): self.n += 1
@dataclass(frozen=True)
class Key:
    n: int
class Box:
    n = 1
    def add(self, more):
        self.n += more
        return self.n
    def __init__(self, start=0): self.__hidden = start
    def __repr__(self):
        self.n += 1
        return "Box"
    @property
    def hidden(self): return self.__hidden
    @staticmethod
    def twice(x): return 2 * x
    @classmethod
    def make(cls, x): return cls(x)
count = 0
def bump(*more, by=1, **named):
    global count
    count += by + len(more) + len(named)
    return count

def f(a, b):
    global count
    count = 0
    row = alias = [a, b, 2]
    table, box, data, log = {0: b, 1: 5}, Box(), bytearray(b"\\1\\2\\3"), []
    ring, seen = deque([1, a, 3], maxlen=4), {1, 2}
    def helper(x: int, y: Optional[int] | None = a, /) -> int:
        nonlocal b
        b += 1
        return x + y
    def walk(values, last=None):
        for x in values:
            log.append(x)
            if x == last:
                return
            yield x
            log.append(b)
        yield a
%s
    return a, b, row, alias, box.n, bytes(data), table, list(ring), sorted(seen), log, count
"""


def lines(text):
    return [part for line in text.strip().splitlines() for part in line.strip().split("  ¦  ")]


TEMPLATES = {
    "e": lines("""
        ($e + $e)  ¦  ($e - $e)  ¦  ($e * 3)  ¦  ($e // 2)  ¦  ($e % 3)  ¦  (-$e)  ¦  (~$e)
        (+$e)  ¦  ($e & 3)  ¦  ($e >> 1)  ¦  ($e << 2)  ¦  ($k ** 2)  ¦  ($k | $k)  ¦  ($k ^ $k)
        ($k // $k)  ¦  (($t) | ($t))  ¦  (($t) & ($t))  ¦  (($t) ^ ($t))  ¦  int($k / 2)
        round(float($k) * 1.5)  ¦  abs($e)  ¦  max($e, $e)  ¦  min($r, default=0)
        max($r, key=lambda x: -x)  ¦  sum($r, $e)  ¦  ($e if $t else $e)  ¦  ($e or $e)  ¦  ($t)
        int($e)  ¦  divmod($e, 2)[$i]  ¦  pow($k, 2)  ¦  row[$i]  ¦  alias[$k]  ¦  len(data[$e:$e])
        data[$e]  ¦  helper($e)  ¦  box.add($e)  ¦  table.get($i, $e)  ¦  table[$i]  ¦  box.n
        len(list($r))  ¦  ord($w[0])  ¦  (c := $e)  ¦  bump($e, *$r, by=$e, **{"z": 1})
        Box.make($e).hidden  ¦  box.twice($e)  ¦  ring[$k]  ¦  getattr(box, "n")  ¦  Pair($e).both()
        Point(y=$e, x=$e)[$i]  ¦  Bag($e, [1]).n  ¦  Pair($e, 1)._replace(y=$e).y
        replace(Bag(), n=$e).n  ¦  {Key(1): $e}[Key($k)]  ¦  (Side.TOP + $e)  ¦  Side($k).value
        len(Way)  ¦  {Way.UP: $e}[Way("up")]  ¦  b"abc"[$e]  ¦  next(iter($r), $e)
        next(x for x in $r if $t)  ¦  int($w)  ¦  min(seen)  ¦  sum(seen)
        functools.reduce(lambda x, y: x - y, $r, $e)  ¦  row.index($e)  ¦  row.count($e)
        (1, $e).index($e)  ¦  (1, $e).count($e)  ¦  ring.index($e)  ¦  ring.count($e)  ¦  row.pop()
        ring.pop()  ¦  ring.popleft()  ¦  table.pop($k)  ¦  table.setdefault($k, $e)
        $w.find($w)  ¦  $w.index($w)  ¦  $w.count($w)  ¦  len(table.values())
        math.gcd($k, 6)  ¦  operator.itemgetter(1, $i % 2)([3, $k])[1]
        operator.itemgetter($k)((4, 5, 6))  ¦  functools.cache(lambda x: 2 * x)($i)
        functools.lru_cache(maxsize=2)(lambda x, y: x - y)($k, $i)
    """),
    "t": lines("""
        $e < $e  ¦  $e == $e  ¦  0 <= $e <= $e  ¦  (not $e)  ¦  $e in (1, $e)  ¦  bool($e and $e)
        $e != $e  ¦  $e > $e  ¦  $e >= $e  ¦  $e not in list($r)  ¦  $e in range(1, 3)
        $i in seen  ¦  $v == $v  ¦  $v is None  ¦  ($e < 1) is not True  ¦  alias is row
        ($e, $e) < (1, $e)  ¦  any(x > $e for x in $r)  ¦  all($r)  ¦  $w in $w  ¦  $w < $w
        $e in table.values()  ¦  isinstance($v, (int, list))  ¦  isinstance($v, Box)
        Bag($e) == Bag($e)  ¦  bool($v)  ¦  $w.startswith($w)  ¦  $w.endswith($w)  ¦  $w.isdigit()
        $w.isalpha()  ¦  $k in table.keys()  ¦  seen <= {1, 2, $k}  ¦  Pair($e) == ($e, 4)
        Word.YES == "yes"  ¦  Way.UP != "up"
    """),
    "r": lines("""
        [$e, $e]  ¦  ($e, *$r)  ¦  row[$i:]  ¦  row[::-1]  ¦  (row + [$e])  ¦  ([$e] * $i)
        row.copy()  ¦  [x - $e for x in $r]  ¦  (x + y for x in $r for y in (0, 1) if $t)
        list($r)  ¦  tuple($r)  ¦  sorted($r)  ¦  sorted($r, key=abs, reverse=True)
        reversed(row)  ¦  range($k, 3)  ¦  map(helper, $r)  ¦  map(max, $r, $r)  ¦  filter(None, $r)
        range($k, 3, 1)  ¦  tuple($g)  ¦  [x + 1 for x in $g]
        filter(lambda x: $t, $r)  ¦  [n * 2 + x for n, x in enumerate($r, $e)]
        [x - y for x, y in zip($r, $r)]  ¦  ring.copy()  ¦  table.values()  ¦  table.copy()
        [n + x for n, x in table.items()]  ¦  deque($r)  ¦  {n: $e for n in (2, 1)}.values()
        {**table, $k: $e}.values()  ¦  dict(zip("ab", $r)).values()  ¦  sorted({x % 2 for x in $r})
        sorted(seen - {$k} | set([$k]))  ¦  sorted(frozenset([$k, 1]))  ¦  copy.copy(row)
        copy.deepcopy([row, {1: box}])[0]  ¦  [x.value for x in Side]
        map(sum, itertools.product([$e, 1], repeat=2))
        map(sum, itertools.permutations([$e, 1]))  ¦  (table | {5: $e}).values()
    """),
    "g": lines("""
        walk($r)  ¦  walk($g, $e)  ¦  (x + y for x in $g if $t for y in $g)  ¦  map(helper, $g)
        (n * x for n, x in enumerate($g, start=$k))  ¦  itertools.accumulate($g)
        itertools.accumulate($r, helper, initial=$e)  ¦  itertools.accumulate(row, func=None)
    """),
    "w": lines("""
        $w.lower()  ¦  $w.upper()  ¦  $w.strip()  ¦  $w.lstrip("a")  ¦  $w.rstrip()  ¦  $w.title()
        $w.capitalize()  ¦  $w.replace("a", $w)  ¦  $w.removeprefix("a")  ¦  $w.removesuffix("b")
        $w.zfill(3)  ¦  $w.ljust(4, ".")  ¦  $w.rjust(4)  ¦  $w.partition(" ")[2]  ¦  str.upper($w)
        $w.encode().decode()
        "-".join($w.split())  ¦  "".join($w.splitlines())  ¦  ($w + $w)  ¦  $w[::-1]
        chr(98 + $k)  ¦  str([$k, $w])  ¦  repr($w)  ¦  format($k, "03d")  ¦  f'{ $k:>3}{$k!r}'
        ("%s:%3d" % ($w, $k))  ¦  "{}{x}".format($k, x=$w)  ¦  Way.UP.other().name
        Way["UP"].value  ¦  f'{Word.YES}{Side.TOP}'  ¦  f'{Mixed.NO}'  ¦  (Mixed.NO + "")
        str(box)  ¦  ("%s" % box)  ¦  "{0}{0}".format(box)
    """),
    "v": lines("""
        $e  ¦  $w  ¦  None  ¦  list($r)  ¦  box  ¦  Way.UP  ¦  Side.TOP  ¦  Pair($e)  ¦  Key($k)
        table
    """),
    "s": lines("""
        a = $e  ¦  b += $e  ¦  a, b = b, $e  ¦  row[$i] = $e  ¦  row[0], row[1] = row[1], $e
        pass  ¦  row += $r  ¦  alias = row[:]  ¦  alias[$k] -= $e  ¦  box.n += $e  ¦  table[$i] = $e
        data[$e] = $e  ¦  data.append($e)  ¦  assert $t  ¦  a = b = $e  ¦  a, b = $r
        a, *log, b = $r  ¦  row[1:] = $r  ¦  del row[$k]  ¦  del table[$k]  ¦  c: int = $e
        row *= 2  ¦  seen ^= {$k}  ¦  row.append($e)  ¦  row.extend($r)  ¦  row.insert($k, $e)
        row.remove($e)  ¦  row.reverse()  ¦  row.sort(reverse=$t)  ¦  row.clear()
        ring.append($e)  ¦  ring.appendleft($e)  ¦  ring.clear()  ¦  ring.extend($r)
        ring.insert($k, $e)  ¦  ring.remove($e)  ¦  ring.reverse()
        ring.rotate($i)  ¦  table.update([($k, $e)])  ¦  table.clear()  ¦  seen.clear()
        seen.add($i)  ¦  seen.discard($k)  ¦  seen.remove($k)  ¦  seen.update([$k])
        log.append($w)  ¦  log.append(f'{ $e}:' + str($e))  ¦  log.append("%d %s" % ($e, $e))
        log.append("{}".format($e))  ¦  print($v, $v, sep="", file=sys.stderr)
        sys.stdout.write($w)  ¦  sys.setrecursionlimit(3000)
        log.append(bytes(b"a".ljust($e, b"z") + data))  ¦  log.append(bytes($e))
    """),
}
TEMPLATES["s"] += [
    f"log.append({call})"
    for call in (
        *(
            f"{kind}([1, 2]).{name}([$k, 1])"
            for kind in ("set", "frozenset")
            for name in (
                "union",
                "intersection",
                "difference",
                "issubset",
                "issuperset",
                "isdisjoint",
            )
        ),
        "[seen.copy(), frozenset(seen).copy()]",
        *(f"b' aB '.{name}()" for name in ("lower", "upper", "strip", "lstrip", "rstrip")),
        *(f"b'a b'.{name}()" for name in ("split", "splitlines", "decode")),
        *(f"b'ab'.{name}(b'b')" for name in ("startswith", "endswith", "find", "index", "count")),
    )
]
BLOCKS = [
    "if $t:\n    $s\nelse:\n    $s",
    "if $t:\n    return $e",
    "if $t:\n    raise KeyError($e)",
    *(f"if $t:\n    {leave}($k)" for leave in ("exit", "quit", "sys.exit")),
    "for k in range(2):\n    $s\n    if $t:\n        break\nelse:\n    $s",
    "for k, x in enumerate(row[:2]):\n    if $t:\n        continue\n    a += x * k",
    "for x in row:\n    log.append(x)\n    if len(log) < 2:\n        $s",
    "for x in $g:\n    $s\n    if $t:\n        break\nelse:\n    $s",
    "for x in $g:\n    if $t:\n        continue\n    if $t:\n        return x, log\n    b += x",
    "try:\n    for x in $g:\n        log.append(row[x % 5])\nexcept IndexError:\n    $s",
    "lazy = $g\n$s\nlog.append(sum(lazy))",
    "for x in table:\n    table[x] = $e",
    "k = 0\nwhile k < 2:\n    k += 1\n    $s\nelse:\n    $s",
    "it = iter($r)\n$s\nlog.append(next(it, None))\n$s\nlog.extend(it)",
    "match $e:\n    case 0 | 1:\n        b = 7\n    case other if $t:\n        b = other",
    "match $e, $v:\n    case (1 as x, None):\n        a = x\n    case (_, y):\n        $s",
    "match list($r):\n    case [x, *log] if $t:\n        a = x\n    case []:\n        $s",
    "try:\n    $s\n    a = $e\nexcept (KeyError, IndexError) as error:\n    $s\nelse:\n    $s",
    "try:\n    row.remove($e)\n    return $e\nexcept ValueError:\n    $s",
    "from collections import deque as queue\nlog.append(len(queue($r)))",
]
LEAVES = {
    "e": ["a", "b", "a", "b", "0", "1", "2"],
    "k": ["0", "1", "1", "2", "-1", "3"],
    "i": ["0", "1", "-1", "(a % 2)", "(b & 1)", "(a < b)"],
    "t": ["(a < b)", "(a == 1)"],
    "r": ["row", "[b, 1]", "(a, b)"],
    "g": ["walk([b, 1])", "walk((2, a), 1)"],
    "w": ["'a b'", "'12'", "'b'"],
    "v": ["a", "None"],
    "s": ["a += 1", "row.append(b)"],
}


def filled(template, rng, depth=0):
    def hole(match):
        kind = match[1]
        if kind not in TEMPLATES or depth > 1 or rng.random() < 0.6:
            return rng.choice(LEAVES[kind])
        text = filled(rng.choice(TEMPLATES[kind]), rng, depth + 1)
        return f"({text})" if kind == "t" else text

    return re.sub(r"\$(\w)", hole, template)


def programs(rng):
    """Each template in turn is the heart of a statement, and a program has three statements."""
    uses = {"s": "{}", "v": "print({})"} | dict.fromkeys("gr", "log.append(list({}))")
    statements = BLOCKS + [
        uses.get(kind, "log.append({})").format(template)
        for kind, templates in TEMPLATES.items()
        for template in templates
    ]
    rng.shuffle(statements)
    for start in range(0, len(statements), 3):
        body = "\n".join(filled(statement, rng) for statement in statements[start : start + 3])
        yield PROGRAM % textwrap.indent(body, "    ")
