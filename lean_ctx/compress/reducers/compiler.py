"""`file:line: error: text` with excerpts and notes, from GCC, Clang, javac, Swift and Zig.

An error inside a system header is put at the project's line that led to it.
"""

import posixpath
import re

from lean_ctx.compress.job import Job, Step
from lean_ctx.compress.reducers.diagnostics import arrange, needs_source
from lean_ctx.compress.steps.findings import Finding

_FILE = r"(?P<file>(?:[A-Za-z]:)?[^\s:][^:]*+)"
_MESSAGE = (
    rf"^{_FILE}:(?P<line>\d+):(?:(?P<column>\d+):)? "
    r"(?:(?P<kind>(?:fatal )?error|warning|note): |  (?=(?:recursively )?required |in ))"
    r"(?P<text>.*)"
)
_SOURCE_FILE = (
    r"\.(?:[chmSCH]|cc|hh|[chit](?:pp|xx)|tcc|mm|cuh?|in[cl]|def|java|swift|zig)$|/include/"
)
_SYSTEM = (
    r"^/usr/(?!src/)|/include/c\+\+/|/lib/(?:gcc|clang|zig)/|\.sdk/|\.xctoolchain/|^/opt/homebrew/"
)
_INCLUDED = rf"^(?:In file included| {{16}}) from {_FILE}:(?P<line>\d+)(?::\d+)?[,:]$"
_SCOPE = (
    r"^(?:[^:]++(?::\\[^:]++)?: )?(?:In (?:[a-z]+ ){0,3}(?:function|\w+structor|instantiation of"
    r"|substitution of)|At (?:top level|global scope))\b.*[:,]$|^    inlined from .*[:,]$"
)
_GUTTER = r"^ *(?:(\d+)|\+\+\+)? \|(?: |\+|$)|^\.{3,}$"
_CARET = r"^[ \t~]*+\^[ ~^]*$"
_TRAIL = r"requested here$|^(?:recursively )?required (?:from|by|for)|^in .*expansion of ‘"
_HEADER_HINT = r"#include <|^include (?:the header )?\W?<"
_POINTER = r"^in expansion | here$"
_ADVICE = (
    r"^here$|^in definition of macro|^expanded from macro|to silence this|to avoid fall-through"
)
_FEW_NOTES = 2


def _is_system(file: str) -> bool:
    return re.search(_SYSTEM, file) is not None


class _Message:
    """One line of the compiler's, with the lines that are drawn or written under it."""

    def __init__(self, match: re.Match[str]) -> None:
        self.file, self.line, self.kind, self.text = match.group("file", "line", "kind", "text")
        self.column = int(match["column"] or 0) - 1
        self.raw = match[0]
        self.code = ""
        self.excerpt: list[str] = []
        self.details: list[str] = []
        self.notes: list[_Message] = []
        self.includer: tuple[str, str] | None = None

    def read(self, lines: list[str], index: int, job: Job) -> int:
        """Takes in its lines from `index` on, and gives the index of the first other one."""
        is_gutter, is_caret = job.matcher(_GUTTER), job.matcher(_CARET)
        while index < len(lines) and (gutter := is_gutter(lines[index])):
            self.excerpt += [lines[index][gutter.end() :].strip()] * bool(gutter[1])
            if gutter[1] == self.line:
                self.code = lines[index][gutter.end() :]
            index += 1
        if not self.code and index + 1 < len(lines) and is_caret(lines[index + 1]):
            self.code, self.column = lines[index], lines[index + 1].index("^")
            self.excerpt.append(self.code.strip())
            index += 2
            is_detail = job.matcher(r"^ {2,}+(?![\d\[]|Start )\S")
            while index < len(lines) and is_detail(lines[index]):
                self.details.append(" ".join(lines[index].split()))
                index += 1
        return index

    def place(self, beside: str) -> str:
        file = posixpath.normpath(self.file) if _is_system(self.file) else self.file
        return f"line {self.line}" if self.file == beside else f"{file}:{self.line}"


class _Parser:
    def __init__(self) -> None:
        self.items: list[str | _Message] = []
        self.scope = ""
        self.trail: list[_Message] = []  # GCC prints it once for all errors of an instantiation
        self.is_trail_used = False
        self.includer: tuple[str, str] | None = None

    def enter(self, scope: str) -> None:
        """A trail that was cut off from its error is all that the reader has."""
        self.items += [] if self.is_trail_used else [message.raw for message in self.trail]
        self.scope, self.trail, self.is_trail_used = scope, [], False

    def add(self, message: _Message) -> None:
        last = self.items[-1] if self.items else ""
        is_system = _is_system(message.file)
        is_reason = is_system and "In substitution of" in self.scope  # why a candidate failed
        if not message.kind:
            self.trail.append(message)
            return
        if isinstance(last, _Message) and (message.kind == "note" or (is_reason and last.notes)):
            last.notes.append(message)
        else:
            message.includer = self.includer
            if is_system or not self.is_trail_used:
                message.notes = self.trail.copy()
            if "In instantiation of" in self.scope and not is_system and not self.is_trail_used:
                message.details.append(self.scope.partition(": ")[2].removesuffix(":"))
            self.items.append(message)
        self.is_trail_used = True


def _parse(lines: list[str], job: Job) -> list[str | _Message]:
    is_message, is_included, is_scope = map(job.matcher, (_MESSAGE, _INCLUDED, _SCOPE))
    parser, index = _Parser(), 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if (match := is_message(line)) and re.search(_SOURCE_FILE, match["file"]):
            message = _Message(match)
            index = message.read(lines, index, job)
            parser.add(message)
        elif match := is_included(line):
            if not _is_system(match["file"]):
                parser.includer = match["file"], match["line"]
        elif is_scope(line):
            parser.enter(line)
        else:
            parser.enter("")
            parser.items.append(line)
            parser.includer = None
    parser.enter("")
    return parser.items


def _own_notes(message: _Message, foreign: list[str]) -> list[_Message]:
    """Long lists of the system's candidates go to `foreign`, with the reasons given for each."""
    is_few = sum(_is_system(note.file) for note in message.notes) <= _FEW_NOTES
    notes, is_kept = [], True
    for note in message.notes:
        if not note.text.startswith(" "):
            is_kept = not _is_system(note.file) or (is_few and not re.search(_TRAIL, note.text))
        if is_kept:
            notes.append(note)
        else:
            foreign.append(note.raw)
    return notes


def _note_line(note: _Message, beside: str) -> str:
    if re.search(_HEADER_HINT, note.text) or re.match(r" |(?:did you|use) ", note.text):
        return f" {note.text.strip()}"
    if re.search(_TRAIL, note.text):
        return f" required from {note.place(beside)}"
    shows_code = note.text.endswith(" here") or re.match(r"candidate (?!expects|is)", note.text)
    code = note.code.strip() if shows_code else ""
    return f" {note.place(beside)}: {note.text}{f': {code}' if code else ''}"


def _origin(message: _Message, notes: list[_Message]) -> tuple[str, str]:
    """The project's line for a message. The note that gives it is taken out of `notes`."""
    if not _is_system(message.file):
        return message.file, message.line
    for note in notes:
        if not _is_system(note.file) and (re.search(_TRAIL, note.text) or "macro" in note.text):
            notes.remove(note)
            return note.file, note.line
    return message.includer or (message.file, message.line)


def _warning(file: str, line: str, lines: list[str], notes: list[_Message]) -> Finding:
    """What a note points to goes with the line's number, so that like warnings stay alike."""
    pointers = [note for note in notes if re.search(_POINTER, note.text)]
    if pointers and (other := pointers[-1].place(file).removeprefix("line ")) != line:
        line += f"(see {other})"
    others = (note for note in notes if note not in pointers and not re.search(_ADVICE, note.text))
    return file, line, "\n".join(dict.fromkeys(lines + [_note_line(note, file) for note in others]))


def _finding(message: _Message, foreign: list[str]) -> Finding:
    notes = _own_notes(message, foreign)
    file, line = _origin(message, notes)
    lines = [f"{message.kind}: {message.text}", *(f" {detail}" for detail in message.details)]
    lines += [f" {detail}" for note in notes for detail in note.details]
    if message.kind == "warning" or "[-Werror" in message.text:
        return _warning(file, line, lines, notes)
    if file == message.file and needs_source(message.code, message.column, " ".join(lines)):
        lines.insert(1, f" > {message.code.strip()}")
    lines += [_note_line(note, file) for note in notes if "each undeclared" not in note.text]
    return file, line, "\n".join(dict.fromkeys(lines))


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    foreign: list[str] = []
    items: list[str | Finding] = []
    for item in _parse(lines, job):
        if isinstance(item, str):
            items.append(item)
            continue
        items.append(finding := _finding(item, foreign))
        quoted = (code for each in [item, *item.notes] for code in each.excerpt)
        job.leave_out(not all(code in finding[2] for code in quoted))
    if all(isinstance(item, str) for item in items):
        return lines
    return arrange(items, job) + job.omit(foreign, "notes from system headers")
