"""The FTS5 index: which entries of a scope hold a term."""

import json
import math
import sqlite3

from lean_ctx.memory import terms
from lean_ctx.memory.schema import TOKENIZER
from lean_ctx.memory.scopes import Scope

_SAMPLE = 32


class Clue:
    """One thing to look for, and the keys of the entries that hold it."""

    def __init__(self, term: str, weight: float, keys: list[int], size: int) -> None:
        self.term = term
        self.weight = weight
        self.keys = keys
        self.worth = weight * math.log(1 + (size - len(keys) + 0.5) / (len(keys) + 0.5))


def add(db: sqlite3.Connection, key: int, text: str, tags: list[str]) -> None:
    label = terms.indexed(" ".join([terms.label(text), *tags]))
    row = [key, label, terms.indexed(text)]
    db.execute("INSERT INTO words (rowid, label, body) VALUES (?, ?, ?)", row)


def remove(db: sqlite3.Connection, key: int) -> None:
    db.execute("DELETE FROM words WHERE rowid = ?", [key])
    db.execute("DELETE FROM vectors WHERE key = ?", [key])


def merge(db: sqlite3.Connection) -> None:
    """Rewrite the index as one segment, which is quickest to search and holds no removed term."""
    db.execute("INSERT INTO words (words) VALUES ('optimize')")


def last_key(db: sqlite3.Connection, scope: Scope) -> int:
    found = db.execute("SELECT max(key) FROM entries WHERE key BETWEEN ? AND ?", scope.keys)
    return found.fetchone()[0] or scope.keys[0]


def stems(db: sqlite3.Connection, words: list[str]) -> dict[str, str]:
    """Each of `words` with the stem that the index knows it by."""
    create = "CREATE VIRTUAL TABLE IF NOT EXISTS temp."
    db.execute(f"{create}asked USING fts5(word, tokenize='{TOKENIZER}')")
    db.execute(f"{create}stems USING fts5vocab(temp, asked, instance)")
    db.execute("DELETE FROM asked")
    fill = "INSERT INTO asked (rowid, word) SELECT key, value FROM json_each(?)"
    db.execute(fill, [json.dumps(words)])
    found = db.execute("SELECT doc, group_concat(term, ' ') FROM stems GROUP BY doc")
    return {words[position]: stem for position, stem in found}


class Index:
    """A scope's part of the index. Other scopes do not even count in how rare a term is."""

    def __init__(self, db: sqlite3.Connection, scope: Scope, size: int) -> None:
        self.db = db
        self.first, self.last = scope.keys[0], last_key(db, scope)
        self.size = size  # of all the scopes searched, so that their scores compare

    def matching(self, expression: str, limit: int = -1) -> list[int]:
        found = self.db.execute(
            """SELECT json_group_array(rowid) FROM (
                SELECT rowid FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ? LIMIT ?)""",
            [expression, self.first, self.last, limit],
        )
        keys: list[int] = json.loads(found.fetchone()[0])
        return keys

    def clue(self, expression: str, weight: float) -> Clue:
        return Clue(expression, weight, self.matching(expression), self.size)

    def clues(self, weights: dict[str, float], budget: int) -> list[Clue]:
        """A clue for each term that occurs. Past `budget` keys, the commonest are left out."""
        found, common = [], []
        for term, weight in weights.items():
            keys = self.matching(f'"{term}"', _SAMPLE)
            if len(keys) == _SAMPLE:
                common.append((keys[-1], term))  # the later its sample ends, the rarer it is
            elif keys:
                found.append(Clue(term, weight, keys, self.size))
        for _, term in sorted(common, reverse=True):
            if budget <= 0:
                break
            keys = self.matching(f'"{term}"')
            found.append(Clue(term, weights[term], keys, self.size))
            budget -= len(keys)
        return found
