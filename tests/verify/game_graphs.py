"""What the tests of games on arbitrary graphs share, whether for a verdict or for a score."""

import copy
from dataclasses import dataclass

from puzzleproof import Game, Invalid
from puzzleproof.verify import checker
from puzzleproof.verify.kinds.game.puzzle import GamePuzzle
from puzzleproof.verify.progress import Budget


@dataclass
class Graph(Game):
    """A game with one row for each state, as in a certificate. Every state is an input."""

    rows: list

    def inputs(self):
        return map(str, range(len(self.rows)))

    def start(self, text):
        return int(text)


def puzzle_of(rules):
    return GamePuzzle("graph", rules, Budget())


def accepted_alterations(certificates, alter):
    """Alter each certificate in 12 ways, and return the statements that the checker still accepts.

    Both outcomes must be common, or the alterations would show little.
    """
    tried, accepted = 0, []
    for made in certificates:
        assert "about the table" in checker.check(made)
        for _ in range(12):
            altered = copy.deepcopy(made)
            stated = altered["statement"]
            alter(stated["table"], stated["inputs"], altered["evidence"])
            tried += 1
            try:
                checker.check(altered)
            except Invalid:
                continue
            accepted.append(stated)
    assert 0.1 < len(accepted) / tried < 0.5
    return accepted
