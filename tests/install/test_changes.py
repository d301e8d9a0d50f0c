import codecs
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx.errors import LeanCtxError
from lean_ctx.install import record, textfile
from lean_ctx.install.apply import apply
from lean_ctx.install.parts import Block, Change, WholeFile
from lean_ctx.install.plan import plan
from tests.support import posix_only

BLOCK = "# lean-ctx: begin\nours\n# lean-ctx: end\n"
SAVED_AS = {
    "plain": b"alias a=b\n",
    "empty": b"",
    "no last newline": b"alias a=b",
    "crlf": b"one\r\ntwo\r\n",
    "mixed line ends": b"one\r\ntwo\n",
    "bom": codecs.BOM_UTF8 + "# é\n".encode(),
    "latin-1": b"# caf\xe9\n",
    "utf-16": codecs.BOM_UTF16_LE + "# é\r\n".encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + "# é\n".encode("utf-16-be"),
}


@pytest.fixture
def rc(home):
    return home / "rc"


def ours(path, body="ours", owner="bash"):
    return [Change(owner, path, Block(body))]


def uninstall():
    return apply(remove=record.installed())


@pytest.mark.parametrize("old", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_gets_one_block_and_then_its_old_bytes_back(rc, old):
    rc.write_bytes(old)
    apply(ours(rc))
    new = rc.read_bytes()
    assert new.startswith(old) and textfile.text_of(new).endswith(BLOCK)
    assert rc.with_name("rc.lean-ctx.bak").read_bytes() == old
    assert not any(edit.changes_file for edit in apply(ours(rc)))
    apply(ours(rc, "newer"))
    assert textfile.text_of(rc.read_bytes()).count("lean-ctx: begin") == 1
    uninstall()
    assert rc.read_bytes() == old
    assert not list(rc.parent.glob("rc.*")) and not record.file().exists()


def test_crlf_is_used_in_a_crlf_file(rc):
    rc.write_bytes(b"one\r\n")
    apply(ours(rc))
    assert rc.read_bytes() == f"one\n{BLOCK}".replace("\n", "\r\n").encode()


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["above", "below", "same", "newer"]), max_size=6))
def test_later_edits_stay(rc, steps):
    expected = b"mine\n"
    rc.write_bytes(expected)
    apply(ours(rc))
    for number, step in enumerate(steps):
        line = b"%d\n" % number
        if step == "above":
            expected = line + expected
            rc.write_bytes(line + rc.read_bytes())
        elif step == "below":
            expected += line
            rc.write_bytes(rc.read_bytes() + line)
        else:
            apply(ours(rc, "ours" if step == "same" else f"ours {number}"))
    uninstall()
    assert rc.read_bytes() == expected


def test_what_we_created_goes_with_its_folders_unless_the_user_added_to_it(home):
    gone, kept = home / "a" / "b" / "rc", home / "c" / "rc"
    apply(ours(gone) + ours(kept) + [Change("bash", gone.with_name("own"), WholeFile("x"))])
    kept.write_text(kept.read_text() + "mine\n")
    uninstall()
    assert not (home / "a").exists() and kept.read_text() == "mine\n"


@posix_only
def test_a_link_stays_a_link_and_the_mode_is_kept(rc, tmp_path):
    real = tmp_path / "dotfiles"
    real.write_text("mine\n")
    real.chmod(0o640)
    rc.symlink_to(real)
    apply(ours(rc))
    assert rc.is_symlink() and real.read_text() == f"mine\n{BLOCK}"
    assert {at.stat().st_mode & 0o777 for at in (real, rc.with_name("rc.lean-ctx.bak"))} == {0o640}
    uninstall()
    assert rc.is_symlink() and real.read_text() == "mine\n"


def test_a_block_that_two_owners_need_goes_with_the_last(rc):
    rc.write_text("mine\n")
    apply(ours(rc, owner="codex") + ours(rc, owner="amp"))
    apply(remove=ours(rc, owner="codex"))
    assert rc.read_text() == f"mine\n{BLOCK}"
    uninstall()
    assert rc.read_text() == "mine\n"


def test_anothers_backup_and_anothers_file_of_our_name_survive(rc, home):
    rc.write_text("mine\n")
    (home / "rc.lean-ctx.bak").write_text("older")
    (home / "env.sh").write_text("theirs")
    apply([*ours(rc), Change("bash", home / "env.sh", WholeFile("x"))])
    uninstall()
    assert (home / "rc.lean-ctx.bak").read_text() == "older"
    assert (home / "env.sh").read_text() == "theirs"


@pytest.mark.parametrize(
    ("content", "mode", "cause"),
    [
        (b"# lean-ctx: begin\nmine\n", 0o644, "do not pair up"),
        ("no BOM".encode("utf-16-le"), 0o644, "NUL bytes"),
        (codecs.BOM_UTF16_LE + b"\xe3", 0o644, "not valid UTF-16"),
        (b"mine\n", 0o444, "read-only"),
    ],
)
def test_a_file_that_we_cannot_change_is_left_with_advice(rc, content, mode, cause):
    rc.write_bytes(content)
    rc.chmod(mode)
    [edit] = apply(ours(rc))
    assert cause in edit.problem and edit.problem.endswith(f"by hand:\n{BLOCK.rstrip()}")
    assert rc.read_bytes() == content and not record.installed()


def test_a_full_disk_leaves_the_file_whole(rc, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    rc.write_text("mine\n")
    monkeypatch.setattr(os, "fsync", full)
    [edit] = apply(ours(rc))
    assert "No space left" in edit.problem
    assert [at.read_text() for at in rc.parent.glob("rc*")] == ["mine\n"]


def test_a_plan_is_a_diff_and_writes_nothing(rc, home):
    rc.write_text("mine\n")
    [edit] = plan(ours(rc))
    assert edit.diff().endswith(" mine\n+# lean-ctx: begin\n+ours\n+# lean-ctx: end")
    assert list(home.iterdir()) == [rc]


def test_a_newer_record_is_not_written_over(rc):
    apply(ours(rc))
    record.file().write_text(json.dumps({"version": record.VERSION + 1}))
    with pytest.raises(LeanCtxError, match="newer lean-ctx"):
        apply(ours(rc))
