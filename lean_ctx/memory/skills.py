"""Finds skill folders and imports them as candidates. Files are read, and never run."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from lean_ctx.config.check import read_text
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, scopes
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.store import Memory

MANIFEST = "SKILL.md"
_MOST_FILES, _MOST_BYTES = 2000, 100_000_000
_DEPTH = 4
_AGENT_FOLDERS = (".agents", ".claude", ".codex", ".cursor", ".gemini")


@dataclass(frozen=True)
class Skill:
    folder: str
    name: str
    description: str = ""
    fingerprint: str = ""  # of every file's name and content
    problem: str = ""


def usual_folders(folder: str) -> list[Path]:
    bases = (Path(scopes.workspace(folder)), Path.home())
    homes = [base / name for base in bases for name in _AGENT_FOLDERS]
    homes += map(Path, filter(None, map(os.environ.get, ("CODEX_HOME", "CLAUDE_CONFIG_DIR"))))
    return [home / "skills" for home in homes if (home / "skills").is_dir()]


def _fingerprint(folder: Path) -> str:
    files: list[Path] = []
    for parent, folders, names in folder.walk():  # links are listed as files, and not followed
        folders[:] = [name for name in folders if name != ".git"]
        files += [parent / name for name in names]
        if len(files) > _MOST_FILES:
            raise LeanCtxError(f"it has over {_MOST_FILES:,} files")
    if sum(path.lstat().st_size for path in files) > _MOST_BYTES:
        raise LeanCtxError(f"it holds over {_MOST_BYTES // 10**6} MB")
    digest = hashlib.sha256()
    for name, path in sorted((path.relative_to(folder).as_posix(), path) for path in files):
        if path.is_symlink():
            content = b"link to " + os.fsencode(path.readlink())
        else:
            content = path.read_bytes() if path.is_file() else b""
        digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(content).digest())
    return digest.hexdigest()[:32]


def _manifest(folder: Path) -> str:
    if (folder / MANIFEST).is_symlink():
        raise LeanCtxError(f"its {MANIFEST} is a link")
    return read_text(str(folder / MANIFEST)).replace("\r\n", "\n")


def _field(manifest: str, name: str) -> str:
    """Agents accept front matter that YAML does not, such as `description: Use when: ...`."""
    header = manifest[:10_000].partition("\n---")[0]
    found = re.search(rf"(?m)^{name}: *(?:[>|][+-]?$)?(.*(?:\n +.*)*)", header)
    return " ".join(found[1].split()).strip("\"'") if found else ""


def _examine(folder: Path) -> Skill:
    try:
        fingerprint = _fingerprint(folder)
        text = _manifest(folder)
    except (LeanCtxError, OSError) as error:
        return Skill(str(folder), folder.name, problem=str(error))
    name = _field(text, "name") or folder.name
    return Skill(str(folder), name, _field(text, "description"), fingerprint)


def _skill_folders(folder: Path, depth: int) -> list[Path]:
    if os.path.isfile(folder / MANIFEST):
        return [folder.resolve()]
    inside = sorted(folder.glob("*/")) if depth else []
    return [found for child in inside for found in _skill_folders(child, depth - 1)]


def scan(folders: list[Path]) -> list[Skill]:
    if missing := [folder for folder in folders if not folder.is_dir()]:
        raise LeanCtxError(f"{missing[0]} is not a folder")
    found = (skill for folder in folders for skill in _skill_folders(folder, _DEPTH))
    return [_examine(folder) for folder in dict.fromkeys(found)]


def import_skill(memory: Memory, fingerprint: str, folders: list[Path]) -> Entry:
    """A candidate from the folder that still has exactly this fingerprint."""
    found = (skill for skill in scan(folders) if skill.fingerprint == fingerprint.lower())
    if not (fingerprint and (skill := next(found, None))):
        raise LeanCtxError(
            f"no skill has the fingerprint {fingerprint}. If its files have changed, scan again."
        )
    sources = [skill.folder, f"fingerprint:{skill.fingerprint}"]
    return entries.remember(memory, _manifest(Path(skill.folder)), "skill", [skill.name], sources)
