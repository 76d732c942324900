"""How the command and the scripts end."""

import os
import subprocess
import sys

import pytest

from motebench.cli.exits import run_and_exit
from motebench.errors import CheckError
from tests.support import cli


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (CheckError("wrong"), 1, "error: wrong\n"),
        (FileNotFoundError(2, "No such file", "a.c"), 2, "error: a.c: No such file\n"),
        (MemoryError(), 2, "error: this machine is out of memory. Try fewer --jobs.\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_a_failure_is_a_message_and_a_code(capsys, monkeypatch, error, code, message):
    monkeypatch.setattr(sys, "stdout", sys.stdout)

    def main():
        raise error

    with pytest.raises(SystemExit) as stop:
        run_and_exit(main)
    assert (stop.value.code, capsys.readouterr().err) == (code, message)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_not_a_failed_check(unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with os.fdopen(writer, "wb") as pipe:
        command = ["motebench", "list", "platforms", "--json"]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, env=env)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_bug_is_not_a_failed_check(capsys):
    with pytest.raises(SystemExit) as stop:
        run_and_exit(lambda: 1 // 0)
    assert stop.value.code == 2 and "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("call f.c f -p micaz >&-", 2, "standard output is closed"),
        ("call f.c f -p micaz >/dev/full", 2, "No space left"),
        ("call f.c f -p nothing 2>/dev/full", 2, ""),
        ("call f.c f --no-such-flag 2>/dev/full", 2, ""),
        ("run int-add -p micaz --samples 2 --jobs 2 --no-cache <&- 2>&-", 0, ""),
    ],
)
def test_a_closed_or_full_stream_is_not_a_failed_check(tmp_path, line, code, message):
    (tmp_path / "f.c").write_text("int f(void) { return 1; }")
    done = subprocess.run(
        f"motebench {line}", shell=True, cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (code, bool(message))
    assert message in done.stderr


@pytest.mark.nightly  # It compiles an engine.
def test_a_user_without_a_home_needs_a_cache_folder_or_none(tmp_path):
    (tmp_path / "f.c").write_text("int f(void) { return 1; }")
    homeless = "import pwd; pwd.getpwuid = {}.__getitem__; from motebench.cli import main; main()"
    unset = ("HOME", "XDG_CACHE_HOME", "MOTEBENCH_CACHE")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-c", homeless, "call", "f.c", "f", "-p", "micaz"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 2 and "Set HOME or MOTEBENCH_CACHE" in done.stderr
    assert subprocess.run([*command, "--no-cache"], cwd=tmp_path, env=env).returncode == 0


@pytest.mark.parametrize(
    "line",
    [
        "call f.c f -p micaz --platform=telosb",
        "call f.c f -p micaz -O2 -Os",
        "run sha1 -p micaz --samples 2 --samples 3",
        "run int-add -p micaz --set bits=64 --set BITS=128",
        "check --against one --against two",
    ],
)
def test_two_values_for_one_option_are_refused(line):
    done = cli(*line.split())
    assert done.returncode == 2 and "takes one value" in done.stderr


def test_one_value_may_be_given_twice():
    assert cli("run", "int-add", "-p", "micaz", "-p", "MICAz", "-j1", "-j2").returncode == 0
