import subprocess
from pathlib import Path


def test_nothing_that_is_shipped_is_ignored():
    """A wheel leaves out whatever `.gitignore` matches, which an editable install never shows."""
    command = ["git", "ls-files", "--cached", "--ignored", "--exclude-per-directory=.gitignore", "src"]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True) == ""
