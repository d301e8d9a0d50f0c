import json

import pytest

from lean_ctx.errors import LeanCtxError
from tests.memory.helpers import ask, prompt, run


def imported(data):
    return json.loads(run("memory", "import", "-", "--json", input=data))


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def exported():
    return list(map(json.loads, run("memory", "export").split("\n")[:-1]))


def test_export_then_import_gives_the_same_memory(repo, tmp_path, monkeypatch):
    prompt("remember the cache")
    monkeypatch.setenv("CODEX_SESSION_ID", "one")
    first = ask("memory", "add", "The cache is Redis\n缓存\u2028", "--tag", "infra")["id"]
    run("memory", "revise", first, "The cache is Valkey", "--kind", "decision")
    run("memory", "retire", ask("memory", "add", "An old cache")["id"])
    run("memory", "add", "Warm the cache", "--kind", "skill")
    run("review", "approve", ask("memory", "add", "Caches lie", "--kind", "experience")["id"])
    run("memory", "save", "Tune it", "--finding", "slow", "--file", "app.py")
    run("handoff", "commit", "--goal", "Finish")
    run("handoff", "acknowledge", "1", "mine")
    run("memory", "export", tmp_path / "all.jsonl")
    before = run("memory", "export"), ask("memory", "search", "cache"), ask("handoff", "show")

    monkeypatch.setenv("LEAN_CTX_HOME", str(tmp_path / "new machine"))
    assert ask("memory", "import", tmp_path / "all.jsonl") == {"added": 7, "updated": 0, "known": 0}
    assert ask("memory", "import", tmp_path / "all.jsonl") == {"added": 0, "updated": 0, "known": 7}
    after = run("memory", "export"), ask("memory", "search", "cache"), ask("handoff", "show")
    assert after == before
    assert ask("handoff", "commit", "--goal", "Next")["id"] == "2"


def test_text_alone_is_enough_and_order_and_repeats_are_kept(memory):
    texts = ["Yes ", "No", "Yes "]
    data = lines(*({"text": text} for text in texts))
    assert imported(data)["added"] == imported(data)["known"] == 3
    assert [record["text"] for record in exported()] == texts


def test_ids_are_kept_and_a_clash_loses_nothing(memory):
    imported(lines({"id": "D1:3", "text": "alpha", "extra": 1}, {"id": 7, "text": "beta"}))
    imported(lines({"id": 7, "text": "gamma"}))
    assert [(it["id"], it["text"]) for it in exported()][:2] == [("D1:3", "alpha"), ("7", "beta")]
    assert exported()[2]["text"] == "gamma"


def test_a_later_revision_replaces_an_earlier_one_and_not_the_reverse(memory, monkeypatch):
    id = ask("memory", "add", "one")["id"]
    old = run("memory", "export")
    run("memory", "revise", id, "two")
    new = run("memory", "export")
    monkeypatch.setenv("LEAN_CTX_SCOPE", "copy")
    assert [imported(data)["updated"] for data in (old, new, old)] == [0, 1, 0]
    assert run("memory", "export") == new


def test_a_file_as_windows_saves_it(memory):
    data = '\ufeff{"Text": "café", "tags": "a, b", "kind": null}\r\n\r\n{"text": "two"}'
    assert imported(data.encode())["added"] == 2
    assert (exported()[0]["text"], exported()[0]["tags"]) == ("café", ["a", "b"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{oops", "not one whole JSON object"),
        (b'"text"', "must be an object"),
        (b"[", "a JSON array"),
        (b'{"note": "x"}', "`text`: Field required"),
        (b'{"text": 5}', "`text`: .* string"),
        (b'{"text": " "}', "empty"),
        (b'{"text": "x", "id": "a] b"}', "`id`"),
        (b'{"text": "x", "created": "soon"}', "not a time"),
        (b'{"text": "x", "status": "gone"}', "`status`"),
        (b'{"record": "handoff", "id": 1}', "`work`"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b"[" * 100_000, ""),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_line_is_named_and_nothing_is_imported(memory, line, cause):
    with pytest.raises(LeanCtxError, match=f"line 2: .*{cause}"):
        imported(b'{"text": "fine"}\n' + line)
    assert exported() == []


def test_a_kind_typed_in_full_width_letters_is_the_same_kind(memory):
    imported(lines({"text": "one", "kind": "Ｆａｃｔ"}))
    assert exported()[0]["kind"] == "fact"
