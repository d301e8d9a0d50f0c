"""Commits as `git log` and `git show` print them: one line each, and then the message's body."""

import re

from lean_ctx.compress.job import SHOW, Final, Job, Step
from lean_ctx.compress.reducers.sharing import is_over

_COMMIT = re.compile(r"((?:[| ]*\*[-.| \\/]*)?)commit ([0-9a-f]{7,64})((?: \(.*\))?)\s*$")
_DATE = re.compile(r"\w{3} (\w{3} \d+) (\S+) (\d{4})( [-+]\d{4})?$")
_FIELDS = ("Merge:", "Author:", "Date:", "AuthorDate:", "Commit:", "CommitDate:")
_TRAILERS = ("signed-off-by:", "co-authored-by:", "reviewed-by:", "acked-by:", "tested-by:")
_ABOUT_DETAILS = ("--date", "--since", "--after", "--until", "--before", "--pretty", "--format")
_HASH_LENGTH = 9  # among a million objects, one such prefix in 70,000 is shared


class Commit:
    def __init__(self, title: re.Match[str]) -> None:
        self.graph, self.hash, self.refs = title.groups()
        self.fields: dict[str, str] = {}
        self.message: list[str] = []
        self.turns: list[str] = []  # where the graph forks or joins
        self.has_header = False

    def take(self, line: str) -> bool:
        graph, text = line[: len(self.graph)], line[len(self.graph) :].rstrip()
        if type(line) is Final or graph.strip(" |/\\_"):
            return False
        if not text:
            self.has_header = True
        elif not self.has_header and text.startswith(_FIELDS):
            key, _, value = text.partition(":")
            self.fields[key.replace("AuthorDate", "Date")] = value.strip()
        elif self.has_header and text.startswith("    "):
            self.message.append(text[4:])
        else:
            return False
        if graph.strip(" |"):
            self.turns.append(graph.rstrip())
        return True

    @property
    def author(self) -> str:
        return self.fields.get("Author", "")

    def day_and_year(self) -> tuple[str, str]:
        match = _DATE.match(date := self.fields.get("Date", ""))
        return (match[1], match[3]) if match else (date, "")

    def lines(self, byline: str, body: list[str], hash_length: int) -> list[str]:
        said = (self.author, self.fields.get("Date"))
        more = [f"{key}: {value}" for key, value in self.fields.items() if value not in said]
        title = f"{self.graph}{self.hash[:hash_length]}{self.refs} {byline}".rstrip()
        title = f"{title}: {self.message[0]}" if self.message else title
        return [*map(Final, [title, *(f" {line}" for line in more + body), *self.turns])]


def _parse(lines: list[str]) -> list[Commit | str]:
    items: list[Commit | str] = []
    for line in lines:
        if items and isinstance(items[-1], Commit) and items[-1].take(line):
            continue
        title = type(line) is not Final and "commit " in line and _COMMIT.match(line)
        if title and items and items[-1] == "":
            items.pop()
        items.append(Commit(title) if title else line)
    return items


def _name(author: str) -> str:
    return author.partition(" <")[0]


def _full(commits: list[Commit], hash_length: int) -> list[list[str]]:
    """An address is given the first time, and again if the name has since had another."""
    known: dict[str, str] = {}
    result = []
    for commit in commits:
        name = _name(commit.author)
        who = name if known.get(name) == commit.author else commit.author
        known[name] = commit.author
        date = _DATE.sub(r"\1 \2 \3\4", commit.fields.get("Date", ""))
        result.append(commit.lines(f"{date} {who}".strip(), commit.message[1:], hash_length))
    return result


def _brief(commits: list[Commit], hash_length: int, *, bodies: bool) -> list[list[str]]:
    """The author and the year are said once, if all share them."""
    names = {_name(commit.author) for commit in commits}
    years = {commit.day_and_year()[1] for commit in commits}
    author, year = ("".join(each) if len(each) == 1 else "" for each in (names, years))
    result, trailers = [], set[str]()
    for commit in commits:
        day, own_year = commit.day_and_year()
        byline = [day, "" if year else own_year, "" if author else _name(commit.author)]
        body = [line for line in commit.message[1:] if bodies and line not in trailers]
        trailers.update(line for line in body if line.lower().startswith(_TRAILERS))
        result.append(commit.lines(" ".join(filter(None, byline)), body, hash_length))
    shared = [f"{word} {value}" for word, value in (("by", author), ("in", year)) if value]
    parts = ["times", "emails"]
    if len(trailers) < sum(line in trailers for commit in commits for line in commit.message[1:]):
        parts.append("repeated trailers")
    what = ", ".join(parts if bodies else [*parts, "bodies"])
    opening = f"[{what} omitted{SHOW}]"
    result[0].insert(0, Final(f"{opening} all {' '.join(shared)}:" if shared else opening))
    return result


def _joined(layout: list[list[str]]) -> list[str]:
    return [line for lines in layout for line in lines]


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    items = _parse(lines)
    commits = [item for item in items if isinstance(item, Commit)]
    if not commits:
        return lines
    is_exact = job.lossless or job.tool.has("--no-abbrev", "--no-abbrev-commit")
    hash_length = 64 if is_exact else _HASH_LENGTH
    if job.lossless or job.tool.has(*_ABOUT_DETAILS) or len(commits) == 1:
        layout = _full(commits, hash_length)
    else:
        layout = _brief(commits, hash_length, bodies=True)
    if len(commits) > 1 and is_over(_joined(layout), job):
        layout = _brief(commits, hash_length, bodies=False)
    shown = iter(layout)
    return _joined([next(shown) if isinstance(item, Commit) else [item] for item in items])
