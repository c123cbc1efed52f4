"""What the tests of `export` share."""

import subprocess

from conftest import OLDEST_PYTHON, ROOT

EXAMPLES = ROOT / "examples/puzzles"


PILE = '''\
from dataclasses import dataclass, field

from puzzleproof import Game


@dataclass(frozen=True)
class Pile(Game):
    """Take stones."""

    takes: tuple[int, ...] = (1, 2)
    secret: float = field(default=0.5, repr=False)

    def inputs(self):
        return map(str, range(12))

    def start(self, text):
        return int(text), 0

    def player(self, state):
        return state[1]

    def moves(self, state):
        return [(state[0] - take, 1 - state[1]) for take in self.takes if take <= state[0]]
'''


def alone(statement):
    """The rules, with something that they do only inside an exported program."""
    return PILE.replace(
        "        return int(",
        f"        if __name__ == '__main__': {statement}\n        return int(",
    )


def run(source, given, *arguments):
    command = [OLDEST_PYTHON, "-I", "-S", "-c", source, *arguments]
    return subprocess.run(command, input=given, capture_output=True, text=True, timeout=120)
