"""Windows and bare servers do not have UTF-8 as their default encoding."""

import os
import subprocess
import sys

import stammbaum


def test_no_command_depends_on_the_systems_encoding(tmp_path):
    stammbaum.convert(stammbaum.example(), tmp_path / "cldf")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def printed(*arguments):
        command = [sys.executable, "-m", "stammbaum_app", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=ascii_only, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode("utf-8")

    printed("convert", "cldf", "words.xlsx")
    printed("convert", "words.xlsx", "again.zip")
    assert "głowa" in printed("cognates", "again.zip", "--method", "sca")
    assert "tête" in printed("pair", "words.xlsx", "French", "Polish")
