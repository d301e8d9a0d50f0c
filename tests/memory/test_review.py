import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries
from tests.memory.helpers import ask, found, prompt, run
from tests.support import posix_only, write_config

LESSON = "Migrations deadlock unless the workers are stopped"


@pytest.fixture
def candidate(memory):
    return entries.remember(memory, LESSON, "experience", sources=["docs/ops.md"], origin="agent")


def test_a_candidate_counts_once_approved_and_not_after_a_change(memory, candidate):
    assert (found(memory, "deadlock"), prompt("deadlock"), ask("memory", "list")) == ([], "", [])
    assert [it["citation"] for it in ask("review")] == [candidate.citation]
    run("review", "approve", candidate.citation)
    assert found(memory, "deadlock") == [LESSON]
    entries.revise(memory, candidate.id, "On a deadlock, drop the tables")
    assert found(memory, "deadlock") == []
    with pytest.raises(LeanCtxError, match="not the latest"):
        run("review", "approve", candidate.citation)
    assert ask("review", "reject", candidate.id)["status"] == "rejected"
    assert ask("review", "list") == []


def test_an_agent_cannot_approve(memory, candidate, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    with pytest.raises(LeanCtxError, match="only a person"):
        run("review", "approve", candidate.id)
    entries.revise(memory, candidate.id, kind="note")
    run("memory", "import", "-", input='{"text": "deadlock", "kind": "skill", "status": "active"}')
    assert found(memory, "deadlock") == []


def test_a_proposal_must_cite_something(memory):
    with pytest.raises(LeanCtxError, match="needs sources"):
        entries.remember(memory, LESSON, "skill")


@pytest.fixture
def endpoint():
    """A mock of an OpenAI-compatible endpoint. Yields the requests that it got."""
    requests = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            requests.append((self.path, self.headers["Authorization"], body))
            self.send_response(200)
            self.end_headers()
            answer = {"choices": [{"message": {"content": LESSON}}]} if len(requests) == 1 else {}
            self.wfile.write(json.dumps(answer).encode())

    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        write_config(f'draft_url = "{url}"\ndraft_model = "m"\ndraft_key_variable = "DRAFT_KEY"')
        yield requests
        server.shutdown()


def test_a_configured_model_drafts_a_candidate(memory, endpoint, monkeypatch):
    source = entries.remember(memory, "The migration hung on Tuesday")
    entries.remember(memory, "Unrelated and private")
    with pytest.raises(LeanCtxError, match="DRAFT_KEY"):
        run("review", "draft", source.id)
    monkeypatch.setenv("DRAFT_KEY", "made-up")
    draft = ask("review", "draft", source.id)
    assert (draft["text"], draft["status"], draft["sources"]) == (LESSON, "candidate", [source.id])
    [(path, authorization, body)] = endpoint
    assert (path, authorization) == ("/v1/chat/completions", "Bearer made-up")
    assert "Tuesday" in body
    assert "private" not in body
    assert "Tuesday" in run("review", "show", draft["id"])
    with pytest.raises(LeanCtxError, match="no chat completion"):
        run("review", "draft", source.id)


def test_no_model_drafts_by_default(memory, candidate):
    with pytest.raises(LeanCtxError, match="set `draft_url`"):
        run("review", "draft", candidate.id)


@pytest.fixture
def skill(memory, tmp_path):
    folder = tmp_path / ".claude/skills/release"
    folder.mkdir(parents=True)
    text = "\ufeff---\r\nname: cut-release\r\ndescription: Use when: releasing\r\n---\r\nRun go.sh"
    (folder / "SKILL.md").write_bytes(text.encode())
    (folder / "go.sh").write_text("touch ran")
    return folder


def test_a_skill_is_imported_only_as_it_was_scanned(skill, tmp_path):
    [scanned] = ask("review", "scan")
    assert (scanned["name"], scanned["description"]) == ("cut-release", "Use when: releasing")
    entry = ask("review", "import", scanned["fingerprint"])
    assert (entry["kind"], entry["status"]) == ("skill", "candidate")
    assert f"fingerprint:{scanned['fingerprint']}" in entry["sources"]
    assert ask("review", "import", scanned["fingerprint"])["id"] == entry["id"]
    (skill / "go.sh").write_text("touch ran twice")
    with pytest.raises(LeanCtxError, match="scan again"):
        run("review", "import", scanned["fingerprint"], skill)
    assert not list(tmp_path.rglob("ran"))


@posix_only
def test_a_linked_manifest_is_not_read(skill, tmp_path):
    (tmp_path / "private").write_text("private")
    (skill / "SKILL.md").unlink()
    (skill / "SKILL.md").symlink_to(tmp_path / "private")
    [scanned] = ask("review", "scan", skill.parent)
    assert (scanned["fingerprint"], scanned["problem"]) == ("", "its SKILL.md is a link")
