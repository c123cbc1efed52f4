"""Puzzle files of every kind, into which a test puts a few lines of its own."""

import puzzleproof

HEAD = """\
import collections, copy, dataclasses, enum, functools, heapq, io, itertools, math, re, sys, typing
from puzzleproof import *
{top}
"""
# Each kind asks `hook(state, usual)` for one of its results. A right hook returns `usual`.
KINDS = {
    "Game": """
    def inputs(self): return [str(n) for n in range(7)]
    def start(self, text): return int(text), 0
    def player(self, state): return state[1]
    def moves(self, state):
        for k in 1, 2:
            if k <= state[0]: yield self.hook((*state, k), (state[0] - k, 1 - state[1]))
""",
    "Solitaire": """
    def inputs(self): return [str(n) for n in range(7)]
    def start(self, text): return int(text), 0
    def is_goal(self, state): return state[0] == 0
    def moves(self, state):
        return [("take", self.hook(state, (max(0, state[0] - 1 - state[1]), 1 - state[1])))]
""",
    "Machine": """
    def start(self): return 0, 0
    def operations(self): return ["a", "b"]
    def output(self, state): return state[0]
    def step(self, state, name):
        return self.hook((*state, name), ((sum(state) + 1) % 5, int(name == "a")))
""",
    "Interactive": """
    limit = 2
    def starts(self): return range(3)
    def commands(self): return [f"{sign} {n}" for sign in "?!" for n in range(3)]
    def act(self, state, command):
        if command[0] == "!": return (WON if command == f"! {state}" else LOST), None
        return state, self.hook((state, command), str(state < int(command[2])))
""",
}


def rule_writer(write):
    def written(top="", hook="return usual", kind="Machine", members="", name="rules.py"):
        body = f"{KINDS[kind]}    {members}\n    def hook(self, key, usual):\n"
        lines = "".join(f"        {line}\n" for line in hook.split("\n"))
        return write(name, f"{HEAD.format(top=top)}class Rules({kind}):{body}{lines}")

    return written


def checked(*files):
    """Return the last claim's strength, and the notes."""
    report = puzzleproof.check_claims(*files)
    return report.claims[-1]["strength"], " ".join(report.notes)
