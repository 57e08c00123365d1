"""What can be checked without root. `.ci/debian-root` runs the installer itself."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PI = ROOT / "hardware" / "pi"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_scripts_pass_shellcheck(program):
    files = [path for path in (ROOT / ".ci").rglob("*") if path.is_file()]
    scripts = [PI / "install.sh", *(path for path in files if path.read_bytes().startswith(b"#!"))]
    assert ROOT / ".ci" / "run" in scripts
    checked = run(program("shellcheck"), *scripts)
    assert checked.returncode == 0, checked.stdout


def test_systemd_accepts_the_units(program, tmp_path):
    for unit in PI.glob("*.service"):
        text = unit.read_text().replace("/usr/local/bin/slamcup", sys.executable)
        (tmp_path / unit.name.replace("@", "@maker")).write_text(text)
    checked = run(program("systemd-analyze"), "verify", *tmp_path.iterdir())
    assert (checked.returncode, "slamcup" in checked.stderr) == (0, False), checked.stderr


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--role", "sheriff"], "both, hub or table"),
        (["--role"], "needs a value"),
        (["--colour"], "no option --colour"),
        (["--access-point", "x" * 33], "at most 32"),
        (["--access-point", "Dead\nwood"], "line break"),
        (["--access-point", "Saloon", "--channel", "13"], "from 1 to 11"),
        (["--channel", "6"], "goes with --access-point"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_changed(program, options, complaint):
    refused = run(program("bash"), PI / "install.sh", *options)
    assert (refused.returncode, complaint in refused.stderr) == (2, True)


@pytest.mark.parametrize("name", ["slamcup", 'Café "Dead; Man" \\ $HOME & %s'])
def test_the_wifis_name_reaches_the_settings_as_it_was_typed(program, name):
    script = 'source "$1" && wifi_settings "$2" sarsaparilla'
    written = run(program("bash"), "-c", script, "test", PI / "install.sh", name).stdout
    assert tomllib.loads(written) == {"name": name, "password": "sarsaparilla"}
