"""The claims about the robot."""

from __future__ import annotations

import os
import subprocess
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from ....models import robot as model
from ....models.kinds import WON, End
from ....models.robot import ROBOT
from ....solvers import robot as solver
from ...claims import Claim, Refuted, Run, Undecided, expect, observe
from ...claims.solving import Call, check_calls, start_solve
from ...kinds.interactive.dialogue import Strategy
from ...kinds.interactive.finder import StrategyFinder
from ...progress import Budget
from ...smt.formulas import Term, all_of, implies, negation
from ...smt.prover import Prover, with_prover
from ...smt.subject import DryRun
from . import encoding
from .certificates import tree_of
from .suite import RobotDialogue, centre_forgotten, played

ACTIONS = ROBOT.limit

PATIENCE = 20  # seconds for one game over pipes
REPLY_FORMS = ("{}\n", "{}  \r\n")
LONGEST_LINE = 1000  # the manual's limit, with the line end
NEXT = b"for the next program on this pipe\n"


def _expect_win(strategy: Strategy, special: model.Square) -> None:
    name = model.NAMES[special]
    game = played(strategy, name)
    if game.loss:
        raise Refuted(special=name, game=game.transcript(), expected="a win", got="a loss")


@with_prover("QF_BV")
def check_wins(run: Run, prover: Prover) -> None:
    special = encoding.square("special")
    game = encoding.play("game", special, ACTIONS)

    def obligation(strategy: Strategy) -> tuple[list[Term], Term]:
        obeyed, covered = encoding.follow(tree_of(strategy), game)
        return [encoding.on_field(special), *game.rules, obeyed], all_of([covered, game.won])

    dry_run = DryRun(solver.next_command, solver)
    calls: dict[Sequence[str], str] = {}

    def recorded(replies: Sequence[str]) -> str:
        calls[replies] = solver.next_command(replies)
        return calls[replies]

    premises, goal = obligation(recorded)
    loss = prover.counterexample("wins", premises, goal)
    if loss is not None:
        column, row = (loss.eval(coordinate, True).as_long() for coordinate in special)
        _expect_win(solver.next_command, (column, row))
        raise Undecided("Z3 found a loss that the strategy does not repeat on the model")
    placements = 0  # that the premises allow, and so that the proof is about
    for name, square in model.SQUARES.items():
        _expect_win(lambda replies: solver.next_command(list(replies)), square)
        placed = encoding.same(special, encoding.fixed(square))
        if prover.example(f"{name} premises", [*premises, placed]) is not None:
            placements += 1
    run.pin("placements", placements, 9)
    # The tree is the strategy only if each call is pure, with a tuple and with a list.
    dry_run.confirm(
        (kind(replies), line) for replies, line in calls.items() for kind in (tuple, list)
    )
    run.facts["pure calls"] = len(calls)
    prover.refute_wrong("the centre forgotten", *obligation(centre_forgotten))


@with_prover("QF_BV")
def check_encoding(run: Run, prover: Prover) -> None:
    """Compare the model with the `play` that the other claims use, from each point of a game."""
    position, special = encoding.square("position"), encoding.square("special")
    at = {square: encoding.fixed(square) for square in ROBOT.squares()}
    stands = {square: encoding.same(position, at[square]) for square in at}
    hides = {square: encoding.same(special, at[square]) for square in at}
    texts = (*ROBOT.commands(), "echo win", "echo found", "move up")

    def table(game: encoding.Trace, taken: int) -> list[Term]:
        """Encode what the model says of the game's first action, case by case."""

        @cache
        def outcome(state: model.State | End, code: int) -> Term:
            if isinstance(state, End):
                ends = game.won if state is WON else negation(game.won)
            else:
                ends = encoding.same(game.positions[0], at[state.position])
            return all_of([ends, game.replies[0] == code])

        commands = {text: game.commands[0] == encoding.command_code(text) for text in texts}
        cases = []
        for here, hidden, text in product(at, at, texts):
            expected = negation(game.won)
            if text in ROBOT.commands() or ROBOT.accepts(text):
                state, reply = ROBOT.act(model.State(here, hidden, taken), text)
                expected = outcome(state, encoding.reply_code(text, reply))
            cases.append(implies(all_of([stands[here], hides[hidden], commands[text]]), expected))
        return cases

    covered = 0
    for taken in range(ACTIONS):
        game = encoding.play("game", special, ACTIONS - taken, position)
        cases = table(game, taken)
        difference = prover.counterexample(f"action {taken + 1}", game.rules, all_of(cases))
        if difference is not None:
            raise Refuted(action=taken + 1, encoded=difference, expected="what the model does")
        covered += len(cases)
    run.pin("cases", covered, 6480)

    early = encoding.play("game", special, 1, position)
    prover.refute_wrong("a win on action nine", early.rules, all_of(table(early, ACTIONS - 2)))


@with_prover("QF_BV")
def check_minimal(run: Run, prover: Prover) -> None:
    specials, finder = ROBOT.squares(), StrategyFinder(ROBOT, Budget())
    for actions in range(1, ACTIONS + 1):
        games, premises = encoding.synthesis(actions, specials)
        loses = negation(all_of(game.won for game in games))
        solution = prover.counterexample(f"a strategy for {actions}", premises, loses)
        searched = finder.is_winnable(actions)
        found = {"Z3": solution is not None, "the search": searched}
        for by, exists in found.items():
            expect(exists, actions == ACTIONS, by=by, property=f"{actions} actions can always win")
    for special in specials:
        _expect_win(encoding.synthesised(games, solution), special)

    games, premises = encoding.synthesis(
        ACTIONS - 1, [model.SQUARES["north"], model.SQUARES["centre"]]
    )
    loses = negation(all_of(game.won for game in games))
    prover.refute_wrong("nine are too few even for two placements", premises, loses)


def check_refusals(run: Run) -> None:
    def refusal(replies: Sequence[str]) -> object:
        try:
            solver.follow(replies)
        except solver.ImpossibleReply as error:
            return error.command, list(error.possible), f"`{error.command}`" in str(error)
        return None

    games = [played(solver.next_command, special) for special in model.SQUARES]
    for game in games:
        expect(game.loss, None, game=game.transcript())
    histories = {tuple(game.replies[:taken]) for game in games for taken in range(ACTIONS + 1)}
    for replies in sorted(histories):
        command = str(observe(solver.next_command, replies))
        if len(replies) == ACTIONS:
            eleventh = str(observe(solver.follow, (*replies, "win")))
            for got in command, eleventh:
                expect(got.partition(":")[0], "raised ValueError", after_the_end_of=replies)
            continue
        taken = len(replies)
        possible = {game.replies[taken] for game in games if game.replies[:taken] == [*replies]}
        for reply in sorted({*model.REPORTS, *possible, "", "something else"}):
            expected = None if reply in possible else (command, sorted(possible), True)
            expect(observe(refusal, (*replies, reply)), expected, replies=(*replies, reply))
    run.facts["histories"] = len(histories)


def check_protocol(run: Run) -> None:
    for special in model.SQUARES:
        for form in REPLY_FORMS:
            game = RobotDialogue(special)
            status, unread = _play_process(game, form)
            case = {"special": special, "replies": repr(form), "game": game.transcript()}
            ending = "lost" if game.loss else "won", f"exit status {status}"
            expect(ending, ("won", "exit status 0"), **case)
            expect(unread, NEXT, **case, of="the input that is left unread")
    check_calls(run, _replays(game))  # any of the games would do


def _play_process(game: RobotDialogue, form: str) -> tuple[int, bytes]:
    """Play against the real process. Return its exit status, and the input that it left unread.

    A reply is sent only once its command is read, so a missing flush stalls the game.
    """
    reading, writing = os.pipe()
    with open(reading, "rb") as theirs, open(writing, "wb", 0) as ours:
        player = start_solve(["robot"], bufsize=0, stdin=theirs, stdout=subprocess.PIPE)
        with player:
            assert player.stdout
            watchdog = threading.Timer(PATIENCE, player.kill)
            watchdog.start()
            while not game.loss and (line := player.stdout.readline()):
                reply = game.hear(line.decode(errors="replace").removesuffix("\n"))
                ours.write(form.format(reply).encode() + (NEXT if game.over else b""))
            game.hear_end()
            if game.loss:
                player.kill()
            status = player.wait()
            watchdog.cancel()
        ours.close()
        return status, theirs.read()


def _replays(game: RobotDialogue) -> Iterator[Call]:
    """Yield calls that send a finished game's replies all at once, some of them damaged."""
    commands, replies = game.commands, [f"{reply}\n" for reply in game.replies]
    yield Call("no tenth reply", "robot", commands, piped=replies[:-1])
    yield Call("a BOM, no last line end", "robot", commands, piped=["\ufeff", *replies[:-1], "win"])
    for length in LONGEST_LINE, LONGEST_LINE + 1:
        padded = [*replies[:-1], "win".ljust(length - 1, "\t") + "\n"]
        error = "<stdin>:10" if length > LONGEST_LINE else ""
        yield Call("a long line", "robot", commands, piped=padded, error=error)
    yield Call("an early end", "robot", commands[:9], piped=replies[:8], error="<stdin>:9")
    for last in b"moved\n", b"win\xff\n":
        wrong: list[str | bytes] = [*replies[:-1], last]
        yield Call("an impossible last reply", "robot", commands, piped=wrong, error="<stdin>:10")


CLAIMS = (
    Claim(
        "robot.wins",
        "proved",
        "The strategy moves onto the special square on action ten, wherever that square is.",
        method="The shipped code is fed every reply that it can get; Z3 plays the resulting tree "
        "against the encoded rules, with the placement symbolic. Its source is followed through "
        "each of those calls, to show that it reads nothing but the replies and constants.",
        trusts=("the encoding (robot.encoding)", "the translator", "Z3"),
        covers="solvers.robot.next_command",
        cases="all 9 placements",
        check=check_wins,
        cost=0.3,
    ),
    Claim(
        "robot.encoding",
        "proved",
        "The SMT encoding of the rules gives the model's position, reply and outcome.",
        method="Z3 compares the encoding with the model's whole table.",
        trusts=("the robot model", "that echoes differ only in their phrase", "Z3"),
        covers="the encoding",
        cases="every position, placement, action number and kind of command",
        check=check_encoding,
        cost=0.6,
    ),
    Claim(
        "robot.minimal",
        "proved",
        "No strategy of any shape always wins a game of 9 actions or fewer, and one wins with 10.",
        method="Z3 synthesis for each length, and a search over what the player knows, must "
        "agree; the synthesised strategy is played on the model.",
        trusts=("the robot model", "Z3 or the search: either is enough"),
        covers="the game, not the shipped code",
        cases="every strategy, 1 to 10 actions",
        check=check_minimal,
        cost=3,
    ),
    Claim(
        "robot.refusals",
        "bounded",
        "The strategy refuses exactly the replies that no placement could give.",
        method="After every possible history, each reply is tried and compared with the model.",
        trusts=("the robot model",),
        covers="solvers.robot.follow",
        cases="every possible history, then each report, the echo, an empty line and one other",
        check=check_refusals,
        cost=0.05,
    ),
    Claim(
        "robot.protocol",
        "tested",
        "The real process wins over pipes, flushing each command and reading no further than each "
        "reply, and refuses replies that are cut short or impossible.",
        method="The model referees the command, run as a child process, with replies in the forms "
        "that the manual accepts.",
        trusts=("the robot model", "the operating system"),
        covers="puzzleproof solve robot",
        cases="each of the 9 placements with 2 forms of reply, and 7 replays",
        check=check_protocol,
        cost=1.6,
    ),
)
