"""Stored files that are cut short, zeroed or changed by a bit."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lean_ctx import paths
from lean_ctx.memory import schema
from lean_ctx.store import cache, runs
from tests.faults.checks import assert_job_survived, assert_refused
from tests.memory.helpers import run
from tests.support import lean_ctx

DAMAGES = {"cut": lambda data: data[: len(data) // 2], "zeroed": lambda data: bytes(len(data))}
each_damage = pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)


@each_damage
def test_a_command_outlives_damage_to_every_stored_file(damage, job):
    lean_ctx(*job)
    for folder in (paths.data_dir(), paths.cache_dir()):
        for file in filter(Path.is_file, Path(folder).rglob("*")):
            if file.name != "config.toml":  # which lies there too on macOS and Windows
                file.write_bytes(damage(file.read_bytes()))
    assert_refused(lean_ctx("show"), "no compressed run is kept")
    assert_job_survived(lean_ctx(*job))


def test_a_cache_with_one_changed_bit_is_built_again():
    cache.cached("word", 1, lambda: "right")
    (file,) = Path(paths.cache_dir()).glob("word*")
    file.write_bytes(file.read_bytes().replace(b"right", b"sight"))
    assert cache.cached("word", 1, lambda: "right") == "right"


@pytest.mark.parametrize("header", [b"o-0000009", b"offffffff", b"x00000004"])
def test_a_raw_copy_with_a_damaged_record_is_not_shown(header):
    copy = runs.Copy(b"")
    copy.try_add(runs.STDOUT, b"text")
    copy.finish(dict.fromkeys(runs.Run.FIELDS, 0), 1, 1 << 20)
    file = Path(runs.find(copy.id).path)
    file.write_bytes(file.read_bytes().replace(b"o00000004", header))
    assert runs.find(copy.id) is None


@each_damage
def test_damaged_memory_is_named_and_left_as_it_is(damage):
    file = Path(schema.store_file())
    file.write_bytes(data := damage(file.read_bytes()))
    assert_refused(lean_ctx("memory", "add", "More"), r"memory\.db.*It is damaged")
    assert file.read_bytes() == data


def test_a_damaged_row_is_named():
    run("memory", "save", "A task")
    with closing(sqlite3.connect(schema.store_file())) as db, db:
        db.execute("UPDATE sessions SET notes = substr(notes, 2)")
    assert_refused(lean_ctx("memory", "resume"), r"memory\.db.*It is damaged")
