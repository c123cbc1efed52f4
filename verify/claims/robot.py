"""The claims about the robot."""

from __future__ import annotations

import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import product, zip_longest

from ...models import robot as model
from ...solvers import robot as solver
from ..claim import Claim, Refuted, Run, Undecided, expect, observe
from ..pool import PACKAGE, python_command, python_environment
from ..smt import robot as encoding
from ..smt.connectives import Term, all_of, implies, negation
from ..smt.prover import Prover, with_prover
from ..strategy import COMMANDS, Knowledge, Strategy, Tree, at_start, can_win, decision_tree, learn

ACTIONS = model.CONTEST.actions
PATIENCE = 20  # seconds for one game over pipes


def _transcript(game: model.Game) -> str:
    pairs = zip_longest(game.commands, game.replies, fillvalue="(no reply: a foul)")
    return "".join(f"{command} -> {reply}\n" for command, reply in pairs)


def _expect_win(strategy: Strategy, special: model.Square) -> None:
    game = model.play(lambda replies: str(observe(strategy, replies)), special)
    if not game.won:
        raise Refuted(
            special=model.NAMES[special], game=_transcript(game), expected="a win", got="a loss"
        )


@with_prover("QF_BV")
def check_wins(run: Run, prover: Prover) -> None:
    special = encoding.square("special")
    game = encoding.play("game", special, ACTIONS)

    def obligation(tree: Tree | None) -> tuple[list[Term], Term]:
        obeyed, covered = encoding.follow(tree, game) if tree else (True, False)
        return [encoding.on_field(special), *game.rules, obeyed], all_of([covered, game.won])

    premises, goal = obligation(decision_tree(solver.next_command))
    loss = prover.counterexample("wins", premises, goal)
    if loss is not None:
        column, row = (loss.eval(coordinate, True).as_long() for coordinate in special)
        _expect_win(solver.next_command, (column, row))
        raise Undecided("Z3 found a loss that the strategy does not repeat on the model")
    for name, square in model.SQUARES.items():
        # The tree is the strategy only if asking again, and with a list, changes nothing.
        _expect_win(lambda replies: solver.next_command(list(replies)), square)
        prover.require_satisfiable(
            name, [*premises, encoding.same(special, encoding.fixed(square))]
        )
    run.pin("placements", len(model.placements()), 9)

    def gives_up(replies: Sequence[str]) -> str:
        command = solver.next_command(replies)
        return command if "found" in replies or len(replies) < ACTIONS - 1 else "echo win"

    prover.refute_wrong("the centre forgotten", *obligation(decision_tree(gives_up)))


@with_prover("QF_BV")
def check_encoding(run: Run, prover: Prover) -> None:
    """It takes the very `play` that the other claims use, begun at each point of a game."""
    position, special = encoding.square("position"), encoding.square("special")
    at = {square: encoding.fixed(square) for square in model.placements()}
    stands, hides = (
        {square: encoding.same(each, at[square]) for square in at} for each in (position, special)
    )
    texts = (*COMMANDS, "echo win", "echo found", "move up")

    def table(game: encoding.Play, taken: int) -> list[Term]:
        """What the model says of the game's first action, case by case."""

        @cache
        def outcome(state: model.State, code: int) -> Term:
            ends = state.actions == ACTIONS
            won = [game.won if state.won else negation(game.won)] * ends
            return all_of(
                [
                    encoding.same(game.positions[0], at[state.position]),
                    game.replies[0] == code,
                    *won,
                ]
            )

        commands = {text: game.commands[0] == encoding.command_code(text) for text in texts}
        cases = []
        for here, hidden, text in product(at, at, texts):
            try:
                state, reply = model.act(model.State(here, taken), text, hidden)
                expected = outcome(state, encoding.reply_code(text, reply))
            except model.Foul:
                expected = negation(game.won)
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
    specials = model.placements()
    for actions in range(1, ACTIONS + 1):
        games, premises = encoding.synthesis(actions, specials)
        loses = negation(all_of(game.won for game in games))
        solution = prover.counterexample(f"a strategy for {actions}", premises, loses)
        rules = model.Rules(actions=actions)
        found = {"Z3": solution is not None, "the search": can_win(at_start(rules), rules)}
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

    histories: list[tuple[tuple[str, ...], Knowledge]] = [((), at_start())]
    for replies, known in histories:
        command = str(observe(solver.next_command, replies))
        if len(replies) == ACTIONS:
            eleventh = str(observe(solver.follow, (*replies, "win")))
            for got in command, eleventh:
                expect(got.partition(":")[0], "raised ValueError", after_the_end_of=replies)
            continue
        foul = command not in model.MOVES and not model.ECHO.fullmatch(command)
        expect(command if foul else "a command", "a command", replies=replies)
        possible = learn(known, command)
        histories += [((*replies, reply), after) for reply, after in possible.items()]
        for reply in sorted({*model.REPORTS, *possible, "", "something else"}):
            expected = None if reply in possible else (command, sorted(possible), True)
            expect(observe(refusal, (*replies, reply)), expected, replies=(*replies, reply))
    run.facts["histories"] = len(histories)


def check_protocol(run: Run) -> None:
    for name, special in model.SQUARES.items():
        game, status = _play_process(special)
        ending = "won" if game.won else "lost", f"exit status {status}"
        expect(ending, ("won", "exit status 0"), special=name, game=_transcript(game))


def _play_process(special: model.Square) -> tuple[model.Game, int]:
    """A reply is sent only once its command is read, so a missing flush stalls the game."""
    environment = python_environment()
    environment.pop("PYTHONUNBUFFERED", None)
    command, pipe = [*python_command(PACKAGE.name), "solve", "robot"], subprocess.PIPE
    with subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, env=environment) as player:
        assert player.stdin and player.stdout
        watchdog = threading.Timer(PATIENCE, player.kill)
        watchdog.start()
        game = model.replay((), special)
        for line in player.stdout:
            game = model.replay((*game.commands, line.decode().rstrip("\r\n")), special)
            if len(game.replies) < len(game.commands):
                player.kill()
                break
            with suppress(BrokenPipeError):
                player.stdin.write(f"{game.replies[-1]}\n".encode())
        status = player.wait()
        watchdog.cancel()
    return game, status


CLAIMS = (
    Claim(
        "robot.wins",
        "proved",
        "The strategy moves onto the special square on action ten, wherever that square is.",
        method="The shipped code is fed every reply at every step; Z3 plays the resulting tree "
        "against the encoded rules, with the placement symbolic.",
        trusts=("the encoding (robot.encoding)", "that the strategy is a pure function", "Z3"),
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
        "The real process wins over pipes, flushing each command, and exits with status 0.",
        method="The model referees the command, run as a child process.",
        trusts=("the robot model", "the operating system"),
        covers="puzzleproof solve robot",
        cases="9 games, one for each placement",
        check=check_protocol,
        cost=0.7,
    ),
)
