"""Recall by meaning: the model, the entries' vectors, and those nearest to a query."""

import os
import re
import sqlite3
from itertools import batched

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import embedding, scopes, terms
from lean_ctx.memory.store import Memory
from lean_ctx.store import private
from lean_ctx.store.log import log_error

_NEAREST = 300
_HURRIED_ENTRIES = 32
_SCALE = 127  # a vector is stored as one signed byte for each dimension


def obtain(name: str) -> str:
    """The folder of a model that works: `name` itself, or its download from Hugging Face."""
    embedding.library("onnxruntime")
    folder = os.path.abspath(os.path.expanduser(name))
    if not os.path.isdir(folder):
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
            raise LeanCtxError(f"{name} is neither a folder nor a model's name, as in OWNER/MODEL")
        folder = os.path.join(paths.data_dir(), "models", name.replace("/", "--"))
        files = [*embedding.WEIGHTS, embedding.TOKENIZER, embedding.POOLING]
        hub = embedding.library("huggingface_hub")
        private.make_folder(os.path.dirname(folder))
        try:
            hub.snapshot_download(name, allow_patterns=files, local_dir=folder)
        except Exception as error:  # its own errors, and those of its HTTP library
            raise LeanCtxError(f"cannot download {name}: {error}") from error
    embedding.load(folder)
    return folder


def _passage(row: sqlite3.Row) -> str:
    """In a transcript, the speaker and time before each turn would make all turns look alike."""
    text: str = row["text"]
    label = len(terms.label(text)) if row["origin"] == "import" else 0
    return text[label + 1 :] if 0 < label < len(text) / 2 else text


def catch_up(memory: Memory, folder: str, limit: int = -1) -> int:
    """Embed the newest `limit` entries that have no vector from this model. Returns how many."""
    model = embedding.load(folder)
    missing = """SELECT key, origin, text FROM entries
        WHERE key BETWEEN ? AND ? AND status = 'active' AND NOT EXISTS
        (SELECT 1 FROM vectors WHERE vectors.key = entries.key AND model = ?)
        ORDER BY key DESC LIMIT ?"""
    # The entry may have been revised or erased while we embedded it.
    store = """REPLACE INTO vectors SELECT key, ?, ? FROM entries
        WHERE key = ? AND text = ? AND status = 'active'"""
    rows = [
        row
        for scope in scopes.readable(memory.db, memory.scope)
        for row in memory.db.execute(missing, [*scope.keys, model.stamp, limit]).fetchall()
    ]
    for batch in batched(sorted(rows, key=lambda row: len(row["text"])), 512, strict=False):
        vectors = model.embed([_passage(row) for row in batch])
        vectors = (vectors * _SCALE / abs(vectors).max(axis=1, keepdims=True)).round()
        with memory.writing():
            for row, vector in zip(batch, vectors.astype("int8"), strict=True):
                memory.db.execute(store, [model.stamp, vector.tobytes(), row["key"], row["text"]])
    return len(rows)


def nearest(memory: Memory, folder: str, query: str, *, hurried: bool) -> dict[int, float]:
    """The cosine similarity of the entries nearest to `query`, by key."""
    model = embedding.load(folder)
    try:
        catch_up(memory, folder, _HURRIED_ENTRIES if hurried else -1)
    except sqlite3.OperationalError as error:  # busy or read-only: words still find the rest
        log_error("embedding new entries", error)
    numpy, asked = model.numpy, model.embed([query[-1000:]])[0]
    stored = "SELECT key, vector FROM vectors WHERE key BETWEEN ? AND ? AND model = ?"
    found: list[tuple[float, int]] = []
    for scope in scopes.readable(memory.db, memory.scope):
        cursor = memory.db.execute(stored, [*scope.keys, model.stamp])
        while rows := cursor.fetchmany(8192):
            packed = numpy.frombuffer(b"".join(row[1] for row in rows), dtype="int8")
            vectors = packed.reshape(len(rows), -1).astype("float32")
            cosines = vectors @ asked / numpy.linalg.norm(vectors, axis=1)
            found += [(float(cosines[at]), rows[at][0]) for at in cosines.argsort()[-_NEAREST:]]
    return {key: cosine for cosine, key in sorted(found)[-_NEAREST:]}
