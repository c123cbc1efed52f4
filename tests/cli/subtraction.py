"""A small Game to break, for the tests of games in puzzle files."""

import json

NIM, TICTACTOE = "examples/puzzles/nim.py", "examples/puzzles/tictactoe.py"

STONES = """\
from dataclasses import dataclass
from functools import cache
from itertools import count
from puzzleproof import Game

calls = count()

class Box:
    def __init__(self, n): self.n = n

one = Box(0)

@dataclass
class Stones(Game):
    most: int = 2
    def inputs(self): return map(str, range(9))
    def start(self, text): return int(text), 0
    def player(self, state): return state[1]
    def moves(self, state):
        return [(state[0] - n, 1 - state[1]) for n in range(1, self.most + 1) if n <= state[0]]
"""
SOLVE = 'def solve(self, text): return "First" if int(text) % (self.most + 1) else "Second"'
LARGE = "def large_inputs(self, random): return [str(10**12 + n) for n in range(3)]"
RIGHT = 'n = int(input()); print("First" if n % 3 else "Second")'


def stones(write, *more):
    """Later methods replace earlier ones. The first that is added is on line 21."""
    return write("stones.py", STONES + "".join(f"    {each}\n" for each in more))


def claims(done):
    return {each["id"]: each for each in json.loads(done.stdout)["claims"]}
