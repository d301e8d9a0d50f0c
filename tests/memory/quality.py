"""How much of the evidence recall finds. Run `python -m tests.memory.quality [MODEL_FOLDER]`."""

import os
import re
import sqlite3
import sys
import tempfile
from pathlib import Path
from statistics import mean

from lean_ctx.config import edit
from lean_ctx.memory import recall, records, store, transfer
from lean_ctx.memory.language import STOP_WORDS

CONVERSATIONS = sorted(Path(__file__).with_name("conversations").glob("*.txt"))


def read(path):
    """The turns, and for each question the positions of its evidence."""
    lines = path.read_text(encoding="utf-8").splitlines()
    names, *lines = (line for line in lines if not line.startswith("#"))
    turns, marks, questions = [], {}, {}
    for line in lines:
        if line.startswith("? "):
            question, evidence = line[2:].split(" | ")
            questions[question] = {marks[mark] for mark in evidence.split()}
        else:
            mark, text = re.fullmatch(r"(?:\[(\w+)\] )?(.*)", line).groups()
            marks[mark] = len(turns)
            turns.append(f"{names.split(', ')[len(turns) % 2]}: {text}")
    return turns, questions


def by_lean_ctx(turns, questions):
    with tempfile.TemporaryDirectory() as folder, store.opened(folder) as memory:
        rows = [records.checked({"id": at, "text": turn}) for at, turn in enumerate(turns)]
        transfer.load(memory, rows)
        return [[int(entry.id) for entry in recall.search(memory, asked)] for asked in questions]


def by_plain_fts5(turns, questions):
    """The baseline: BM25 with stemming and stop words."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE turns USING fts5(text, tokenize=porter)")
    db.executemany("INSERT INTO turns (rowid, text) VALUES (?, ?)", enumerate(turns))
    best = "SELECT rowid FROM turns WHERE turns MATCH ? ORDER BY rank LIMIT 10"
    asked = (set(re.findall(r"\w+", question.lower())) - STOP_WORDS for question in questions)
    found = [[at for (at,) in db.execute(best, [" OR ".join(words)])] for words in asked]
    db.close()
    return found


def shares(path, searcher):
    """The share of the evidence in the top one, three and ten."""
    turns, questions = read(path)
    pairs = list(zip(questions.values(), searcher(turns, questions), strict=True))
    return [
        mean(len(evidence.intersection(found[:top])) / len(evidence) for evidence, found in pairs)
        for top in (1, 3, 10)
    ]


def main(model=""):
    with tempfile.TemporaryDirectory() as home:
        os.environ["LEAN_CTX_HOME"] = home
        edit.set_value("memory_model", model)
        for path in CONVERSATIONS:
            for searcher in (by_plain_fts5, by_lean_ctx):
                figures = "  ".join(f"{share:.0%}" for share in shares(path, searcher))
                print(f"{path.stem:10} {searcher.__name__:14} top 1, 3, 10: {figures}")


if __name__ == "__main__":
    main(*sys.argv[1:])
