"""What has been released keeps working. `data/released.json` may gain entries, never lose one."""

import json
import re

import pytest
from conftest import ROOT, process

import puzzleproof

RELEASED = json.loads((ROOT / "tests/data/released.json").read_text())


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
def test_json_keys_and_exit_statuses(command):
    done, released = process(*command.split()), RELEASED["json"][command]
    assert done.returncode == released["status"]
    assert set(released["keys"]) - key_paths(json.loads(done.stdout)) == set()


def test_claim_ids(cli):
    listed = json.loads(cli("verify", "--list", "--json").stdout)["claims"]
    assert set(RELEASED["claims"]) - {claim["id"] for claim in listed} == set()


def test_public_names():
    assert set(RELEASED["names"]) - set(puzzleproof.__all__) == set()
    assert [name for name in RELEASED["names"] if not callable(getattr(puzzleproof, name))] == []
