"""What the exported programs share. They are cut from this file, and run on their own."""

from __future__ import annotations

import faulthandler
import io
import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, NoReturn, cast

from ...errors import InputError
from ..judge.validation import Refused, insist

ACCEPT, REJECT = 42, 43  # Kattis's exit statuses
TESTLIB_ACCEPT, TESTLIB_REJECT = 0, 1  # testlib's, which DMOJ takes too
OWN_FAILURE = 3  # in either convention, this is no verdict on the submission


def answer_input(answer: Callable[..., str], **options: object) -> None:
    """Be a solution: print the answer to standard input."""
    sys.stdout.buffer.write(answer(sys.stdin.buffer.read().decode(), **options).encode())


def validate_input(validate: Callable[..., None], **options: object) -> None:
    """Be a validator: the exit status says whether standard input is valid."""
    try:
        validate(sys.stdin.buffer.read(), **options)
    except Refused as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(REJECT)
    sys.exit(ACCEPT)


def validate_answer(answer: Callable[..., str], **options: object) -> None:
    """Be a validator of `.ans` files. One is on standard input, and an argument names its input."""
    with open(sys.argv[1], encoding="utf-8") as given:
        right = answer(given.read(), **options)
    validate_input(lambda data: insist(data == right.encode(), "the right answer, byte for byte"))


def is_kattis() -> bool:
    """Say whether the arguments follow Kattis's convention, and not testlib's.

    Kattis's are INPUT ANSWER FEEDBACK_FOLDER, and testlib's are INPUT OUTPUT [ANSWER [REPORT]].
    """
    return len(sys.argv) > 3 and os.path.isdir(sys.argv[3])


def conclude(find_fault: Callable[[], str | None], success: str = "accepted") -> NoReturn:
    """Give the verdict of a checker or an interactor, in the convention that its arguments show.

    `find_fault` returns why the submission is wrong. Whatever it raises is a failure of our own.
    """
    try:
        fault = find_fault()
        report = os.path.join(sys.argv[3], "judgemessage.txt") if is_kattis() else None
        for path in [report] if report else sys.argv[4:5]:
            with open(path, "w", encoding="utf-8", errors="backslashreplace") as message:
                print(fault or success, file=message)
    except (Exception, SystemExit):
        traceback.print_exc()
        sys.exit(OWN_FAILURE)
    if report:
        sys.exit(REJECT if fault else ACCEPT)
    print(f"wrong answer {fault}" if fault else f"ok {success}", file=sys.stderr)
    sys.exit(TESTLIB_REJECT if fault else TESTLIB_ACCEPT)


def check_output(checker: Callable[..., str | None], **options: object) -> None:
    """Be the checker of a problem that has several right answers."""

    def find_fault() -> str | None:
        if is_kattis():
            answer, output = _file_text(sys.argv[2]), _decoded(sys.stdin.buffer.read())
        else:
            answer = _file_text(sys.argv[3]) if len(sys.argv) > 3 else ""
            output = _file_text(sys.argv[2])
        return checker(_file_text(sys.argv[1]), answer, output, **options)

    conclude(find_fault)


def validate_checked_answer(checker: Callable[..., str | None], **options: object) -> None:
    """Like `validate_answer`, where any answer will do that the checker accepts."""

    def validate(data: bytes) -> None:
        fault = checker(_file_text(sys.argv[1]), _decoded(data), _decoded(data), **options)
        insist(not fault, f"a right answer, but {fault}")
        is_tidy = data == tidied(data.decode(errors="replace")).encode()
        insist(is_tidy, "one line end after the answer, and no spaces before it or after a line")
        if data[:1] in b"0+" and data[1:2].isdigit():
            shorter = checker(
                _file_text(sys.argv[1]), _decoded(data), _decoded(data[1:]), **options
            )
            insist(shorter, "no needless 0 or + before the first number")

    validate_input(validate)


def tidied(answer: str) -> str:
    """Return an answer as a package keeps it where a checker reads its words."""
    return "".join(f"{line.rstrip()}\n" for line in answer.strip().split("\n"))


def _file_text(path: str) -> str:
    with open(path, "rb") as file:
        return _decoded(file.read())


def _decoded(data: bytes) -> str:
    return data.decode(errors="surrogateescape").replace("\r\n", "\n")


def print_aside(*values: object, **options: Any) -> None:
    """Print to standard error, since what the rules print is never part of an answer."""
    print(*values, **{"file": sys.stderr, **options})


def standard_input() -> io.BufferedReader:
    return cast(io.BufferedReader, sys.stdin.buffer)


def print_all(answers: Iterable[object]) -> None:
    try:
        for answer in answers:
            print(answer, flush=True)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


def run_on_tests(patience: float) -> None:
    """Run one script on many inputs in one Python, since starting that takes longer than a test.

    The arguments are SCRIPT SUFFIX RESULTS TEST ... Each run reads the test's file with that
    suffix, leaves its output in TEST.SCRIPT.out, and gets a line of JSON in RESULTS.
    """
    _, script, suffix, results, *tests = sys.argv
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec", dont_inherit=True)
    for test in tests:
        faulthandler.dump_traceback_later(patience, exit=True, file=2)
        output, errors, started = io.BytesIO(), io.StringIO(), time.process_time()
        feedback = f"{test}.feedback"
        os.makedirs(feedback, exist_ok=True)
        sys.argv = [script, f"{test}.in", f"{test}.ans", feedback]
        sys.stdout, sys.stderr = io.TextIOWrapper(output), errors
        sys.modules["__main__"] = fresh = ModuleType("__main__")
        fresh.__file__ = script
        status: object = 0
        with open(f"{test}{suffix}") as sys.stdin:
            try:
                exec(code, vars(fresh))
            except SystemExit as ending:
                status = ending.code or 0
            except Exception as error:
                status = 1
                errors.write(f"\n{type(error).__name__}: {error}")
        sys.stdout.flush()
        with open(f"{test}.{script}.out", "wb") as kept:
            kept.write(output.getvalue())
        printed = output.getvalue().decode(errors="replace")
        result = [str(status), printed, errors.getvalue()[-999:], time.process_time() - started]
        with open(results, "a") as lines:
            lines.write(f"{json.dumps(result)}\n")
