"""Claude Code's `deny` and `ask` rules. It does not apply them to what an MCP server does."""

import fnmatch
import glob
import json
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from lean_ctx.errors import LeanCtxError
from lean_ctx.guard.sensitive import claude_home

_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}.get(sys.platform, "/etc/claude-code")
_RULE = re.compile(r"(Read|Edit|Bash)(?:\((.*)\))?", re.DOTALL)
_STRING_OR_COMMENT = re.compile(rb'("(?:[^"\\]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*[]}])')


@dataclass(frozen=True)
class Rule:
    tool: str
    expression: re.Pattern[str]
    source: str  # the rule as written, and its file

    def covers(self, subject: str) -> bool:
        return bool(self.expression.match(subject))


def posix_form(path: str) -> str:
    """As rules spell it: `C:\\x` is `/c/x`."""
    if sys.platform == "win32":
        return re.sub(r"^(\w):", r"/\1", PurePath(path).as_posix())
    return path


def _absolute_globs(pattern: str, own: Path, projects: Sequence[Path]) -> Iterator[str]:
    if pattern.startswith("//"):
        bases, pattern = [Path("/")], pattern[2:]
    elif pattern.startswith("~/"):
        bases, pattern = [Path.home(), Path.home().resolve()], pattern[2:]
    elif pattern.startswith("/"):
        bases, pattern = [own, *projects], pattern[1:]
    else:
        bases, pattern = list(projects), pattern.removeprefix("./")
        if "/" not in pattern.removesuffix("/**").rstrip("/"):
            pattern = f"**/{pattern}"
    pattern = pattern.removesuffix("/**").rstrip("/")
    fixed = re.split(r"[^/]*[*?[]", pattern, maxsplit=1)[0]
    for base in bases:
        rest = pattern[len(fixed) :]
        for start in {base / fixed, (base / fixed).resolve()}:  # a link's target is covered too
            whole = f"{glob.escape(posix_form(str(start))).rstrip('/')}/{rest}".rstrip("/")
            yield from (whole, f"{whole}/**")


def _expression(tool: str, pattern: str, own: Path, projects: Sequence[Path]) -> re.Pattern[str]:
    if tool == "Bash":
        start = re.sub(r"[: ]\*$", "", pattern).replace("[", "[[]")
        forms = [start, f"{start} *"] if start != pattern else [start]
        return re.compile("|".join(map(fnmatch.translate, forms)))
    globs = sorted(set(_absolute_globs(pattern, own, projects)))
    parts = (glob.translate(it, recursive=True, include_hidden=True, seps="/") for it in globs)
    return re.compile("|".join(parts), re.IGNORECASE)


def _written_rules(file: Path) -> list[str]:
    try:
        text = file.read_bytes()
        for _ in range(2):  # a last comma may show only once the comment after it is gone
            text = _STRING_OR_COMMENT.sub(rb"\1", text)
        permissions = json.loads(text.strip() or "{}").get("permissions") or {}
        asked = [rule for rule in permissions.get("ask") or () if "(" in rule]
        return [str(rule).strip() for rule in [*(permissions.get("deny") or ()), *asked]]
    except FileNotFoundError, NotADirectoryError:
        return []
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise LeanCtxError(
            f"cannot read the deny rules in {file}: {error}. Mend that file first."
        ) from None


def load(projects: Sequence[Path]) -> list[Rule]:
    managed = Path(_MANAGED)
    files = [
        managed / "managed-settings.json",
        *managed.glob("managed-settings.d/*.json"),
        claude_home() / "settings.json",
        *(it / f".claude/settings{kind}.json" for it in projects for kind in ("", ".local")),
    ]
    rules = []
    for file in files:
        for written in _written_rules(file):
            if found := _RULE.fullmatch(written):
                tool, pattern = found[1], found[2] or ("*" if found[1] == "Bash" else "//**")
                expression = _expression(tool, pattern, file.parent, projects)
                rules.append(Rule(tool, expression, f"{written} in {file}"))
    return rules
