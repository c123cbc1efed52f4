"""Right die solvers and robot strategies, each written as a different student would."""

TURNS = """
TURNS = {"North": (1, 5, 2, 3, 0, 4), "South": (4, 0, 2, 3, 5, 1), "East": (3, 1, 0, 5, 4, 2),
         "West": (2, 1, 5, 0, 4, 3), "Right": (0, 2, 4, 1, 3, 5), "Left": (0, 3, 1, 4, 2, 5)}
"""
TOUR = """
TOUR = "north east south south west west north north east south".split()
BACK = dict(north="south", south="north", east="west", west="east")
"""

DICE = {
    "globals that are set afresh": """
import sys
input = sys.stdin.readline
top = front = right = score = 0

def roll(op):
    global top, front, right, score
    if op == "North": top, front = front, 7 - top
    elif op == "South": top, front = 7 - front, top
    elif op == "East": top, right = 7 - right, top
    elif op == "West": top, right = right, 7 - top
    elif op == "Right": front, right = right, 7 - front
    else: front, right = 7 - right, front
    score += top

def total(operations):
    global top, front, right, score
    top, front, right, score = 1, 2, 3, 1
    for op in operations:
        roll(op)
    return score

def main():
    while n := int(input()):
        print(total([input().strip() for _ in range(n)]))

if __name__ == "__main__":
    main()
""",
    "debugging prints": TURNS
    + """
import sys
DEBUG = True
def total(operations):
    faces, result = [1, 2, 3, 4, 5, 6], 1
    print("got", len(operations), operations)
    for i, op in enumerate(operations):
        faces = [faces[k] for k in TURNS[op]]
        result += faces[0]
        if DEBUG:
            print(f"{i:3d} {op:>6}: {faces} sum={result}", file=sys.stderr)
    print("total %d" % result)
    return result

if __name__ == "__main__":
    import random
    ops = [random.choice(list(TURNS)) for _ in range(9)]
    print(ops, total(ops), TURNS["North"][0])
""",
    "a dataclass": """
from dataclasses import dataclass

@dataclass
class Die:
    top: int = 1
    south: int = 2
    east: int = 3

    def roll(self, op: str) -> None:
        t, s, e = self.top, self.south, self.east
        self.top, self.south, self.east = {
            "North": (s, 7 - t, e), "South": (7 - s, t, e), "East": (7 - e, s, t),
            "West": (e, s, 7 - t), "Right": (t, e, 7 - s), "Left": (t, 7 - e, s)}[op]

def total(operations: list[str]) -> int:
    die, result = Die(), 1
    for op in operations:
        die.roll(op)
        result += die.top
    return result

assert total(["North", "East"]) == 7
""",
    "a named tuple, an enum and match": """
from enum import Enum
from typing import Iterable, NamedTuple

class Op(Enum):
    NORTH = "North"; SOUTH = "South"; EAST = "East"; WEST = "West"; RIGHT = "Right"; LEFT = "Left"

class Die(NamedTuple):
    top: int
    south: int
    east: int

    def after(self, op: Op) -> "Die":
        match op:
            case Op.NORTH: return self._replace(top=self.south, south=7 - self.top)
            case Op.SOUTH: return self._replace(top=7 - self.south, south=self.top)
            case Op.EAST: return self._replace(top=7 - self.east, east=self.top)
            case Op.WEST: return self._replace(top=self.east, east=7 - self.top)
            case Op.RIGHT: return Die(self.top, self.east, 7 - self.south)
            case Op.LEFT: return Die(self.top, 7 - self.east, self.south)
        raise ValueError(f"unknown {op}")

def total(operations: Iterable[str]) -> int:
    die, result = Die(1, 2, 3), 1
    for op in map(Op, operations):
        die = die.after(op)
        result += die.top
    return result
""",
    "slots, and a check of the argument": TURNS
    + """
from dataclasses import dataclass

class Die:
    __slots__ = ("faces",)
    def __init__(self): self.faces = (1, 2, 3, 4, 5, 6)

@dataclass(slots=True)
class Score:
    points: int = 1

def total(operations):
    if not isinstance(operations, (list, tuple)):
        raise TypeError("expected a list")
    die, score = Die(), Score()
    for op in operations:
        die.faces = tuple(die.faces[k] for k in TURNS[op])
        score.points += die.faces[0]
    return score.points
""",
    "a deque": """
from collections import deque
RINGS = {"North": ((0, 1, 5, 4), -1), "South": ((0, 1, 5, 4), 1), "East": ((0, 2, 5, 3), 1),
         "West": ((0, 2, 5, 3), -1), "Right": ((1, 2, 4, 3), -1), "Left": ((1, 2, 4, 3), 1)}

def total(operations):
    faces, result = [1, 2, 3, 4, 5, 6], 1
    for op in operations:
        places, by = RINGS[op]
        ring = deque(faces[p] for p in places)
        ring.rotate(by)
        for p, f in zip(places, ring):
            faces[p] = f
        result += faces[0]
    return result
""",
    "two buffers": TURNS
    + """
def total(operations):
    dice, result = [[1, 2, 3, 4, 5, 6], [0] * 6], 1
    for i in range(len(operations)):
        for k in range(6):
            dice[(i + 1) % 2][k] = dice[i & 1][TURNS[operations[i]][k]]
        result += dice[(i + 1) & 1][0]
    return result
""",
    "a table made by a search": TURNS
    + """
from collections import deque
START = (1, 2, 3, 4, 5, 6)
number, queue, NEXT = {START: 0}, deque([START]), {}
while queue:
    state = queue.popleft()
    for op, places in TURNS.items():
        after = tuple(state[i] for i in places)
        if after not in number:
            number[after] = len(number)
            queue.append(after)
        NEXT[number[state], op] = number[after]
TOP = [state[0] for state in number]

def total(operations):
    at, result = 0, 1
    for op in operations:
        at = NEXT[at, op]
        result += TOP[at]
    return result
""",
    "a sum over a generator": TURNS
    + """
import copy
class Die:
    def __init__(self):
        self.faces = list(range(1, 7))
    def __repr__(self):
        return f"Die({self.faces})"
    def roll(self, op):
        old = copy.deepcopy(self.faces)
        for i, j in enumerate(TURNS[op]):
            self.faces[i] = old[j]
        return self.faces[0]

def total(operations):
    die = Die()
    return 1 + sum(die.roll(op) for op in operations)
""",
    "a list of tops, and a cache": TURNS
    + """
from functools import lru_cache
@lru_cache(maxsize=None)
def roll(faces, op):
    return tuple(faces[k] for k in TURNS[op])

def total(operations):
    faces = (1, 2, 3, 4, 5, 6)
    tops = [faces[0]]
    for op in operations:
        faces = roll(faces, op)
        tops.append(faces[0])
    return sum(tops)
""",
    "a list that is filled by index": TURNS
    + """
def total(operations):
    tops, faces = [None] * len(operations), [1, 2, 3, 4, 5, 6]
    for i, op in enumerate(operations):
        faces = [faces[k] for k in TURNS[op]]
        tops[i] = faces[0]
    return sum(tops, 1)
""",
    "reduce": TURNS
    + """
from functools import reduce
def step(state, op):
    faces, result = state
    faces = tuple(faces[i] for i in TURNS[op])
    return faces, result + faces[0]

total = lambda operations: reduce(step, operations, ((1, 2, 3, 4, 5, 6), 1))[1]
""",
    "a global die that is reset, and try": TURNS
    + """
faces = [0] * 6
def total(operations):
    for i in range(6):
        faces[i] = i + 1
    answer, i = 1, 0
    while True:
        if i >= len(operations):
            return answer
        try:
            faces[:] = [faces[k] for k in TURNS[operations[i].strip().capitalize()]]
        except KeyError:
            print("bad operation")
        answer += faces[0]
        i += 1
""",
}

ROBOTS = {
    "an enum": """
from enum import Enum
class D(Enum):
    N = "north"; E = "east"; S = "south"; W = "west"

TOUR = [D.N, D.E, D.S, D.S, D.W, D.W, D.N, D.N, D.E, D.S]
BACK = {D.N: D.S, D.S: D.N, D.E: D.W, D.W: D.E}

def next_command(replies):
    n = len(replies)
    if "found" not in replies:
        return f"move {TOUR[n].value}"
    d = TOUR[replies.index("found")]
    if replies[-1] == "found":
        return f"move {BACK[d].value}"
    return f"move {d.value}" if n == 9 else "echo ."
""",
    "try, and a main block": TOUR
    + """
def next_command(replies):
    try:
        at = replies.index("found")
    except ValueError:
        return "move " + TOUR[len(replies)]
    if len(replies) == at + 1:
        return "move %s" % BACK[TOUR[at]]
    return "move {}".format(TOUR[at]) if len(replies) == 9 else "echo hi"

if __name__ == "__main__":
    replies = []
    for _ in TOUR:
        print(next_command(replies), flush=True)
        replies.append(input())
""",
    "a queue of commands": TOUR
    + """
from collections import deque
def next_command(replies):
    plan = deque(f"move {way}" for way in TOUR)
    for turn, reply in enumerate(replies, start=1):
        last = plan.popleft()
        if reply == "found":
            plan = deque([f"move {BACK[last.split()[1]]}", *["echo z"] * (8 - turn), last])
    return plan[0]
""",
    "a robot that is replayed": TOUR
    + """
from dataclasses import dataclass, field
from typing import List, Optional

@dataclass
class Robot:
    heard: List[str] = field(default_factory=list)
    found: Optional[int] = None

    def hear(self, reply: str) -> None:
        if reply == "found" and self.found is None:
            self.found = len(self.heard)
        self.heard.append(reply)

    @property
    def command(self) -> str:
        if self.found is None:
            return f"move {TOUR[len(self.heard)]}"
        way = TOUR[self.found]
        special = {self.found + 1: f"move {BACK[way]}", 9: f"move {way}"}
        return special.get(len(self.heard), "echo x")

def next_command(replies):
    robot = Robot()
    for reply in replies:
        robot.hear(reply)
    print(robot)
    return robot.command
""",
    "a scratch global": TOUR
    + """
turn = 0
def move(way):
    print("turn", turn)
    return " ".join(["move", way])

def next_command(replies):
    global turn
    turn = len(replies)
    if (at := next((i for i, r in enumerate(replies) if r == "found"), None)) is None:
        return move(TOUR[turn])
    return move(BACK[TOUR[at]]) if turn == at + 1 else move(TOUR[at]) if turn == 9 else "echo w"
""",
    "coordinates": """
from collections import namedtuple
Square = namedtuple("Square", ["x", "y"])
WAYS = {(0, 1): "north", (1, 0): "east", (0, -1): "south", (-1, 0): "west"}
XS, YS = [0, 0, 1, 1, 1, 0, -1, -1, -1, 0, 0], [0, 1, 1, 0, -1, -1, -1, 0, 1, 1, 0]
PATH = [Square(x, y) for x, y in zip(XS, YS)]

def go(a, b):
    return "move " + WAYS[b.x - a.x, b.y - a.y]

def next_command(replies):
    n = len(replies)
    if not any(r.startswith("found") for r in replies):
        return go(*PATH[n : n + 2])
    k = replies.index("found")
    if n == k + 1:
        return go(PATH[k + 1], PATH[k])
    return go(PATH[k], PATH[k + 1]) if n == 9 else "echo wait"
""",
    "a table of all games": TOUR
    + """
TABLE = {}
for k in range(9):
    commands = [f"move {way}" for way in TOUR]
    answers = ["moved"] * 10
    if k < 8:
        commands[k + 1 :] = [f"move {BACK[TOUR[k]]}"] + ["echo e"] * (7 - k) + [commands[k]]
        answers[k:] = ["found", "moved"] + ["e"] * (8 - k)
    for n, command in enumerate(commands):
        TABLE[tuple(answers[:n])] = command

def next_command(replies):
    return TABLE[tuple(replies)]
""",
    "a closure and a decorator": TOUR
    + """
def logged(function):
    def wrapper(*args, **kwargs):
        result = function(*args, **kwargs)
        print(args, "->", result)
        return result
    return wrapper

@logged
def next_command(replies):
    n, hits = len(replies), [i for i in range(len(replies)) if replies[i] == "found"]
    way = TOUR[min(hits, default=n)]
    if not hits or n == 9:
        return f"move {way}"
    return f"move {BACK[way]}" if n == hits[0] + 1 else "echo e"
""",
    "an IntEnum": """
import enum
class Way(enum.IntEnum):
    north = 0
    east = 1
    south = 2
    west = 3

def next_command(replies):
    tour, n = [Way(int(c)) for c in "0122330012"], len(replies)
    if replies.count("found") == 0:
        return "move " + tour[n].name
    way = tour[replies.index("found")]
    if replies[-1] in {"found"}:
        return "move " + Way((way + 2) % 4).name
    return "move " + way.name if n == 9 else "echo e"
""",
    "recursion": TOUR
    + """
def plan(commands, replies, left=10):
    match replies:
        case []:
            return commands[0]
        case ["found", *rest]:
            back = "move " + BACK[commands[0].removeprefix("move ")]
            return plan([back] + ["echo e"] * (left - 3) + commands[:1], rest, left - 1)
    return plan(commands[1:], replies[1:], left - 1)

def next_command(replies):
    return plan(["move " + way for way in TOUR], list(replies))
""",
}
