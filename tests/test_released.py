"""What has been released keeps working. The pins may gain entries, and never lose one.

`data/released.json` pins the first release, and `data/release-2` the second. The pins allow
additions, and they reach the code only as a user can: by the command line and the public names.
"""

import csv
import inspect
import json
import re
import shlex

import pytest
from conftest import ROOT

import puzzleproof

RELEASED = json.loads((ROOT / "tests/data/released.json").read_text())
SECOND = "tests/data/release-2"
PINS = json.loads((ROOT / SECOND / "pins.json").read_text())


def key_paths(value, path=""):
    if isinstance(value, list):
        return {each for item in value for each in key_paths(item, path)}
    if not isinstance(value, dict):
        return set()
    inner = (key_paths(item, f"{path}{key}.") for key, item in value.items())
    return {path + key for key in value}.union(*inner)


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command, cli):
    """A flag counts where it heads an entry, and not in an example or another flag's help."""
    heads = re.findall(r"(?m)^  (-.*?)(?:  |$)", cli(*command.split(), "--help").stdout)
    shown = re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(heads))
    assert set(RELEASED["flags"][command]) - set(shown) == set()


@pytest.mark.parametrize("command", RELEASED["json"])
def test_json_keys_and_exit_statuses(command, cli):
    done, released = cli(*command.split()), RELEASED["json"][command]
    assert done.returncode == released["status"]
    assert set(released["keys"]) - key_paths(json.loads(done.stdout)) == set()


def test_claim_ids(cli):
    listed = json.loads(cli("verify", "--list", "--json").stdout)["claims"]
    assert set(RELEASED["claims"]) - {claim["id"] for claim in listed} == set()


def test_public_names():
    assert set(RELEASED["names"]) - set(puzzleproof.__all__) == set()
    assert [name for name in RELEASED["names"] if not callable(getattr(puzzleproof, name))] == []


# The second release. In its pins, `@/` stands for the folder of its frozen files.


def words(command):
    return shlex.split(command.replace("@/", f"{SECOND}/"))


def help_entries(text):
    """The choices and the default of each flag in a --help, and whether it takes a value."""
    entries = {}
    for head, rest in re.findall(r"(?m)^  (-.*?)(?:  |$)(.*(?:\n {3,}.*)*)", text):
        choices = re.search(r"\{(.*?)\}", head)
        default = re.search(r"\(default: (.*?)\)", " ".join(rest.split()))
        flags = re.findall(r"(?<![\w-])--?[a-z][\w-]*", head)
        entry = {"takes a value": head != ", ".join(flags)}
        if choices:
            entry["choices"] = choices[1].split(",")
        if default:
            entry["default"] = default[1]
        entries |= dict.fromkeys(flags, entry)
    return entries


def missing(pinned, found, path=""):
    """What is pinned and not found. A dictionary may gain keys, and a list may gain items."""
    if isinstance(pinned, dict) and isinstance(found, dict):
        lost = [f"{path}/{key}" for key in pinned if key not in found]
        for key in pinned.keys() & found.keys():
            lost += missing(pinned[key], found[key], f"{path}/{key}")
        return lost
    if isinstance(pinned, list) and isinstance(found, list):
        return [f"{path}/{item}" for item in pinned if item not in found]
    return [] if pinned == found else [f"{path} was {pinned!r} and is {found!r}"]


@pytest.mark.parametrize("command", PINS["flags"])
def test_flags_with_their_choices_and_defaults(command, cli):
    shown = help_entries(cli(*words(command), "--help").stdout)
    assert missing(PINS["flags"][command], shown) == []


@pytest.mark.parametrize("command", PINS["statuses"])
def test_exit_statuses(command, cli, tmp_path):
    done = cli(*(tmp_path / word if word.startswith("OUT") else word for word in words(command)))
    assert done.returncode == PINS["statuses"][command], done.stderr


def json_shape(done):
    """The exit status, the keys, and the id of each claim with the keys of its facts."""
    printed = json.loads(done.stdout)
    shape = {"status": done.returncode, "keys": sorted(key_paths(printed))}
    if "claims" in printed:
        shape["claims"] = {each["id"]: sorted(each.get("facts", ())) for each in printed["claims"]}
    return shape


@pytest.mark.parametrize("command", PINS["json"])
def test_json_keys_claim_ids_and_facts(command, cli):
    assert missing(PINS["json"][command], json_shape(cli(*words(command)))) == []


def csv_columns(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return next(csv.reader(file))


@pytest.mark.parametrize("command", PINS["columns"])
def test_csv_columns_keep_their_order(command, cli, tmp_path):
    assert cli(*words(command), "--csv", tmp_path / "marks.csv").returncode == 0
    pinned = PINS["columns"][command]
    assert [each for each in csv_columns(tmp_path / "marks.csv") if each in pinned] == pinned


@pytest.mark.parametrize("folder", PINS["certificates"])
def test_stored_certificates_match_their_puzzle_files(folder, cli, tmp_path):
    """`certify` also still writes files of the same names."""
    stored, puzzle = ROOT / SECOND / "certificates" / folder, words(PINS["certificates"][folder])
    names = {path.name for path in stored.glob("*.json")}
    done = cli("check", stored, "--json", "--model", *puzzle)
    assert done.returncode == 0, done.stdout
    assert len(json.loads(done.stdout)["certificates"]) == len(names) > 0
    assert cli("certify", *puzzle, "-o", tmp_path / "made").returncode == 0
    assert names - {path.name for path in (tmp_path / "made").iterdir()} == set()


def parameters(function):
    """Those by position, in order, and those by keyword only: each as `name` or `name=default`.

    What `*args` and `**options` accept is pinned by calls, so either may be spelt out later.
    """
    found = {"positional": [], "keyword": []}
    for each in inspect.signature(function).parameters.values():
        text = each.name if each.default is each.empty else f"{each.name}={each.default!r}"
        if each.kind is each.KEYWORD_ONLY:
            found["keyword"].append(text)
        elif each.kind is each.POSITIONAL_OR_KEYWORD:
            found["positional"].append(text)
    return found


def public(name):
    """A public name, or an attribute of one, such as `Game.moves`."""
    first, _, attribute = name.partition(".")
    value = getattr(puzzleproof, first)
    return getattr(value, attribute) if attribute else value


def test_every_public_name_loads():
    assert missing(PINS["names"], puzzleproof.__all__) == []
    assert [name for name in PINS["names"] if not hasattr(puzzleproof, name)] == []


@pytest.mark.parametrize("name", PINS["parameters"])
def test_parameters(name):
    pinned, found = PINS["parameters"][name], parameters(public(name))
    count = len(pinned["positional"])
    assert found["positional"][:count] == pinned["positional"]
    others = found["positional"][count:] + found["keyword"]
    assert missing(pinned["keyword"], others) == []
    assert [each for each in others if "=" not in each and each not in pinned["keyword"]] == []


def test_a_report_is_made_as_it_was():
    found = [each.partition("=")[0] for each in parameters(puzzleproof.Report)["positional"]]
    assert found[:5] == ["claims", "notes", "settings", "pictures", "trusted"]
    real = puzzleproof.check_claims("examples/puzzles/divisible.py")
    made = puzzleproof.Report(real.claims, ["A note."], real.settings)
    assert made.holds and "A note." in repr(made) and "A note." in made.page()


@pytest.mark.parametrize("kind", PINS["abstract"])
def test_a_kind_requires_no_new_method(kind):
    assert set(public(kind).__abstractmethods__) - set(PINS["abstract"][kind]) == set()


def evaluated(expression):
    """A pinned expression may use the public names, and `PROGRAM`, a command that is wrong."""
    names = {name: getattr(puzzleproof, name) for name in PINS["names"]}
    return eval(expression.replace("@/", f"{SECOND}/"), names | {"PROGRAM": ["echo", "First"]})


@pytest.mark.parametrize("expression", PINS["attributes"])
def test_attributes(expression):
    value = evaluated(expression)
    assert [name for name in PINS["attributes"][expression] if not hasattr(value, name)] == []


@pytest.mark.parametrize("expression", PINS["values"])
def test_calls_and_their_values(expression):
    assert evaluated(expression) == PINS["values"][expression]


@pytest.mark.parametrize("expression", PINS["errors"])
def test_calls_and_their_errors(expression):
    with pytest.raises(evaluated(PINS["errors"][expression])):
        evaluated(expression)
