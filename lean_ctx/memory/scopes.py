"""Which memory a folder and a conversation get."""

import hashlib
import json
import os
import re
import sqlite3

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.store.database import transaction

MAX_REFERENCES = 8
VARIABLE = "LEAN_CTX_SCOPE"
_POSITION_BITS = 32


class Scope:
    def __init__(self, name: str, chosen_by: str, project: str = "") -> None:
        self.name = name
        self.chosen_by = chosen_by  # VARIABLE, "conversation", "workspace", "project", "reference"
        self.project = project
        self.number = 0  # until something is stored
        self.refers: list[str] = []

    def load(self, db: sqlite3.Connection) -> Scope:
        if row := db.execute("SELECT * FROM scopes WHERE name = ?", [self.name]).fetchone():
            self.number, self.project = row["number"], row["project"]
            self.refers = json.loads(row["refers"])
        return self

    @property
    def keys(self) -> tuple[int, int]:
        """The first and last key that an entry of this scope can have."""
        return self.number << _POSITION_BITS, (self.number + 1 << _POSITION_BITS) - 1


def workspace(folder: str) -> str:
    if not os.path.isdir(folder):  # a remote client's: no repository here has to do with it
        return folder
    folder = os.path.realpath(folder)
    root = paths.project_root(folder)
    # A repository of dotfiles must not make one project of everything in the home folder.
    return folder if root == os.path.realpath(os.path.expanduser("~")) else root


def _pointed_to(folder: str, name: str) -> str:
    with open(os.path.join(folder, name), "rb") as file:
        target = os.fsdecode(file.read(8192)).removeprefix("gitdir:").strip()
    return os.path.realpath(os.path.join(folder, target))


def project(root: str) -> str:
    """The main checkout that the workspace `root` is a worktree of, else `root`."""
    try:
        private = _pointed_to(root, ".git")
        # Any download can claim to be a worktree: the repository has to agree.
        if not os.path.samefile(_pointed_to(private, "gitdir"), os.path.join(root, ".git")):
            return root
        shared = _pointed_to(private, "commondir")
    except OSError, ValueError:
        return root
    return os.path.dirname(shared) if os.path.basename(shared) == ".git" else shared


def _printable(path: str) -> str:
    return os.path.normcase(path).encode(errors="backslashreplace").decode()


def _project_scope(root: str) -> Scope:
    path = _printable(project(root))
    label = "-".join(re.findall(r"\w+", os.path.basename(path).lower()))[:40] or "project"
    return Scope(f"{label}-{hashlib.sha256(path.encode()).hexdigest()[:10]}", "project", path)


def checked_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.:/-]{0,79}", name):
        raise LeanCtxError(f"{name!r} cannot name a scope: use up to 80 letters, digits and .:/-_")
    return name.lower()


def bound(db: sqlite3.Connection, kind: str, name: str) -> str:
    row = db.execute("SELECT scope FROM bindings WHERE kind = ? AND name = ?", [kind, name])
    return next((scope for (scope,) in row), "")


def set_binding(db: sqlite3.Connection, kind: str, name: str, scope: str) -> None:
    db.execute("REPLACE INTO bindings VALUES (?, ?, ?)", [kind, name, scope])


def _target(folder: str, conversation: str) -> tuple[str, str]:
    if conversation:
        return "conversation", conversation
    return "workspace", _printable(workspace(folder))


def resolve(db: sqlite3.Connection, folder: str, conversation: str, named: str) -> Scope:
    if name := (named or os.environ.get(VARIABLE, "")).strip():
        return Scope(checked_name(name), VARIABLE).load(db)
    for kind, target in (_target(folder, conversation), _target(folder, "")):
        if name := bound(db, kind, target):
            return Scope(name, kind).load(db)
    return _project_scope(workspace(folder)).load(db)


def register(db: sqlite3.Connection, scope: Scope) -> None:
    row = [scope.name, scope.project]
    db.execute("INSERT OR IGNORE INTO scopes (name, project) VALUES (?, ?)", row)
    scope.load(db)


def readable(db: sqlite3.Connection, scope: Scope) -> list[Scope]:
    """`scope`, then those that it refers to. Their own references are not followed."""
    return [scope, *(Scope(name, "reference").load(db) for name in scope.refers)]


def _existing(db: sqlite3.Connection, name: str) -> Scope:
    scope = Scope(checked_name(name), "").load(db)
    if not scope.number:
        raise LeanCtxError(f"there is no scope `{name}`: see `lean-ctx scope list`")
    return scope


def refer(db: sqlite3.Connection, scope: Scope, others: list[str]) -> None:
    """Set the scopes that `scope` may read. Call it inside a transaction."""
    names = list(dict.fromkeys(_existing(db, name).name for name in others))
    if scope.name in names:
        raise LeanCtxError("a scope cannot refer to itself")
    if len(names) > MAX_REFERENCES:
        raise LeanCtxError(f"a scope may refer to at most {MAX_REFERENCES} others")
    db.execute("UPDATE scopes SET refers = ? WHERE name = ?", [json.dumps(names), scope.name])
    scope.refers = names


def create(db: sqlite3.Connection, name: str, others: list[str]) -> Scope:
    with transaction(db):
        scope = Scope(checked_name(name), "").load(db)
        if scope.number:
            raise LeanCtxError(f"the scope `{scope.name}` exists already")
        register(db, scope)
        refer(db, scope, others)
    return scope


def bind(db: sqlite3.Connection, name: str, folder: str, conversation: str) -> None:
    """Bind `conversation` if one is given, else the workspace of `folder`."""
    set_binding(db, *_target(folder, conversation), _existing(db, name).name)


def clear(db: sqlite3.Connection, folder: str, conversation: str) -> None:
    db.execute("DELETE FROM bindings WHERE kind = ? AND name = ?", _target(folder, conversation))


def describe(db: sqlite3.Connection, scope: Scope) -> dict[str, object]:
    active = "SELECT count(*) FROM entries WHERE key BETWEEN ? AND ? AND status = 'active'"
    workspaces = "SELECT name FROM bindings WHERE kind = 'workspace' AND scope = ?"
    return {
        "name": scope.name,
        "project": scope.project,
        "refers": scope.refers,
        "workspaces": [name for (name,) in db.execute(workspaces, [scope.name])],
        "entries": db.execute(active, scope.keys).fetchone()[0],
    }


def describe_all(db: sqlite3.Connection) -> list[dict[str, object]]:
    names = db.execute("SELECT name FROM scopes ORDER BY name").fetchall()
    return [describe(db, _existing(db, name)) for (name,) in names]
