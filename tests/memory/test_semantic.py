"""With the real model, which is downloaded into pytest's cache."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from lean_ctx import config
from lean_ctx.config import edit
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, semantic
from tests.memory import quality
from tests.memory.helpers import ask, found, prompt, run
from tests.support import lean_ctx

MODEL = "Xenova/all-MiniLM-L6-v2"
CHOICE = "we chose MongoDB over PostgreSQL"
with_extra = pytest.mark.skipif(
    sys.version_info >= (3, 15) and not find_spec("onnxruntime"),
    reason="onnxruntime has no build for Python 3.15",
)


@pytest.fixture
def model(request, monkeypatch, worker_id):
    with monkeypatch.context() as downloading:
        own = request.config.cache.mkdir(f"embedding-model-{worker_id}")  # two downloads would race
        downloading.setenv("LEAN_CTX_HOME", str(own))
        run("memory", "model", MODEL)
        folder = config.load().memory_model
    run("memory", "model", folder)
    return folder


@with_extra
def test_meaning_finds_what_words_cannot(memory, model):
    for text in (CHOICE, "Tests run with pytest -x", "The logo is green"):
        entries.remember(memory, text)
    assert found(memory, "why this database?") == [CHOICE]
    assert CHOICE in prompt("why this database?")
    assert prompt("what is the weather in Paris?", "two") == ""
    assert ask("memory", "model", "--off") == {"model": None}
    assert found(memory, "why this database?") == []


@with_extra
def test_a_vector_follows_its_entry(memory, model):
    entry = entries.remember(memory, CHOICE)
    assert semantic.catch_up(memory, model) == 1
    assert semantic.catch_up(memory, model) == 0
    entries.revise(memory, entry.id, "The logo is green")
    assert found(memory, "why this database?") == []
    assert found(memory, "brand colour") == ["The logo is green"]
    run("memory", "forget", entry.id)
    assert memory.db.execute("SELECT count(*) FROM vectors").fetchone()[0] == 0


@with_extra
def test_the_model_adds_to_recall(model):
    path = quality.CONVERSATIONS[0]
    blended = quality.shares(path, quality.by_lean_ctx)[-1]
    run("memory", "model", "--off")
    assert blended > quality.shares(path, quality.by_lean_ctx)[-1] + 0.1


@with_extra
def test_onnxruntime_keeps_no_telemetry(memory, model, home, monkeypatch):
    entries.remember(memory, CHOICE)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    assert CHOICE in lean_ctx("memory", "search", "why this database?").stdout
    assert not list(home.rglob(".onnxruntime"))


@with_extra
def test_a_folder_that_is_no_model_is_refused(memory):
    Path("tokenizer.json").write_text("{}")
    Path("model.onnx").write_text("junk")
    with pytest.raises(LeanCtxError, match="cannot load the model"):
        run("memory", "model", os.getcwd())
    assert config.load().memory_model == ""


def test_without_the_extra_the_remedy_is_named(memory, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(LeanCtxError, match="`semantic` extra"):
        run("memory", "model", MODEL)


def test_a_broken_model_leaves_recall_by_words(memory):
    edit.set_value("memory_model", "gone")
    run("memory", "import", "-", input='{"text": "The cache is Redis"}')
    assert ask("memory", "search", "redis")[0]["text"] == "The cache is Redis"
    assert "Redis" in prompt("is redis up?")
    done = lean_ctx("doctor", "memory")
    assert done.returncode == 1
    assert "First broken link: memory model" in done.stdout
