import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.edit import edit
from tests.support import posix_only


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_the_match_changes(make, encoding, end):
    file = make({"a": "é\none (x)\ntwo\nlast".replace("\n", end).encode(encoding)})
    assert edit(file, "one (x)\ntwo", "1\n\\2\n3").text == "edited lines 2-4\n"
    assert file.read_bytes() == "é\n1\n\\2\n3\nlast".replace("\n", end).encode(encoding)


def test_mixed_line_ends_and_other_encodings_stay(make):
    file = make({"a": b"caf\xe9\r\nb\nc\r\n"})
    edit(file, "b", "x\ny")
    assert file.read_bytes() == b"caf\xe9\r\nx\ny\nc\r\n"
    with pytest.raises(LeanCtxError, match="not UTF-8"):
        edit(file, "x", "é")


@pytest.mark.parametrize(
    ("old", "message"),
    [
        ("one", r"2 matches \(lines 1, 3\)"),
        ("aa", "2 matches"),
        ("absent", "no match"),
        ("one\ntwo", "differs from it only in white space"),
        ("", "old is empty"),
        ("new", "the same"),
    ],
)
def test_refusals_leave_the_file_alone(make, old, message):
    file = make({"a": (content := "one\n  two\none aaa\n")})
    with pytest.raises(LeanCtxError, match=message):
        edit(file, old, "new")
    assert file.read_text() == content


@posix_only
def test_the_mode_stays_and_build_tools_see_a_change(make):
    file = make({"a.sh": "old\n"})
    file.chmod(0o751)
    os.utime(file, (0, 0))
    edit(file, "old", "new")
    assert file.stat().st_mode & 0o777 == 0o751 and file.stat().st_mtime > 0


def test_a_full_disk_loses_nothing(make, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = make({"a": "old\n"})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LeanCtxError, match="unchanged: No space"):
        edit(file, "old", "new")
    assert file.read_text() == "old\n" and list(tmp_path.iterdir()) == [file]


def test_edits_side_by_side_all_land(make):
    file = make({"a": "".join(f"<{n}>" for n in range(20))})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: edit(file, f"<{n}>", "x"), range(20)))
    assert file.read_text() == "x" * 20
