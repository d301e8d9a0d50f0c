import subprocess
import sys

import pytest

from lean_ctx.store import private
from tests.support import posix_only


def test_an_error_names_the_file_that_was_to_be_written(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(OSError, match=r"taken'$"):
        private.write(str(tmp_path / "taken"), b"x")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@posix_only
def test_a_full_disk_leaves_no_half_line(tmp_path):
    private.append(path := str(tmp_path / "journal"), b"one\n")
    source = (
        "import resource, sys; from lean_ctx.store import private\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (6, 6)); private.append(sys.argv[1], b'two\\n')"
    )
    done = subprocess.run([sys.executable, "-B", "-c", source, path], capture_output=True)
    assert b"No space left" in done.stderr
    assert (tmp_path / "journal").read_bytes() == b"one\n"
