"""rustc's and Clippy's diagnostics, as a place, a message, and the words out of the drawing."""

import re
from collections import Counter

from lean_ctx.compress.job import Job, Step
from lean_ctx.compress.reducers.diagnostics import arrange, needs_source
from lean_ctx.compress.steps.findings import Finding

_TITLE = r"^(?:error|warning)(?:\[\w+\])?: "
_PLACE = r"^ *(?:-->|:::) (.+?):(\d+):(\d+)$"
_BODY = r"^(?: ++(?!Compiling |Checking |Finished |Running )|\d+ [|+~-]|\.\.\.|note: |help: )"
_CODE = r" *(\d+) ([|+~-])(?: (.*))?$"
_BOILERPLATE = (
    r"for further information|to override `-|`#\[(?:warn|deny|forbid)\(|`-[DWF] |if this is intent"
    r"|this (?:error|warning) originates in|the following other types|`[^`]*` implements `"
    r"|in this macro invocation|the lint level is defined|for more information|consider using `--v"
    r"|the full name for the type|not found in this scope"
    r"|(?:method|function or associated item) not found in"
    r"|use of undeclared|required by a bound introduced|required by this (?:format|bound)"
    r"|arguments to this \w+ are incorrect|items from traits can only be used if the trait is impl"
)


class _Diagnostic:
    def __init__(self, title: str, place: re.Match[str], body: list[str]) -> None:
        self.title = title
        self.file, self.line, self.column = place.groups()
        self.source = ""
        self.remarks: list[str] = []
        self.excerpt: list[str] = []
        text = "\n".join(body)
        lint = re.search(r"rust-clippy/\S{1,60}#(\w+)", text)
        self.is_clippy = bool(lint)
        lint = lint or re.search(r"= note: `(?:#\[(?:warn|deny|forbid)\(|-[DWF] )([\w-]+)", text)
        self.lint = f" [{lint[1]}]" if lint else ""
        self._section, self._file, self._number, self._code = "", self.file, "", ""
        self._fixes_own_line = False
        for line in body:
            self._read(line)

    def _where(self, number: str) -> str:
        return f"line {number}" if self._file == self.file else f"{self._file}:{number}"

    def _read(self, line: str) -> None:
        text = line.strip()
        if place := re.match(_PLACE, line):
            self._file = place[1]
            if self._section and text.startswith("-->") and "/library/" not in place[1]:
                self.remarks[-1] += f" ({self._where(place[2])})"
        elif code := re.match(_CODE, line):
            self._number, self._code = code[1], code[3] or ""
            self.excerpt.append(self._code.strip("/| "))
            if code[2] in "+~" and self._code.strip():
                self._add_fix()
            elif not self._section and (self._file, self._number) == (self.file, self.line):
                self.source = self._code
        elif text.startswith(("|", "...")):
            self._read_drawing(text.removeprefix("..."))
        elif text.startswith(("= ", "note: ", "help: ")):
            self._section = self._section if text[0] == "=" else text[:4]
            self.remarks.append(text.removeprefix("= ").removeprefix("note: "))
        elif self.remarks:
            self.remarks[-1] += f" {text}"
        else:
            self.remarks.append(text)

    def _add_fix(self) -> None:
        self._fixes_own_line |= self._number == self.line
        if self.remarks:
            self.remarks[-1] += f"\n  {self._code.strip()}"

    def _read_drawing(self, text: str) -> None:
        if label := text.lstrip(" |_/^~+-"):
            label = re.sub(r"(?<! )  +[-^|]+(?: |$)", "; ", label).removesuffix("; ")
            is_here = (self._file, self._number) == (self.file, self.line)
            self.remarks.append(label if is_here else f"{self._where(self._number)}: {label}")
        elif self._section == "help" and ("+" in text or "~" in text):
            self._add_fix()

    def _is_news(self, remark: str, said: str) -> bool:
        words = re.sub(r"^(?:(?:help|line \d+|\S+:\d+): )+", "", remark)
        if re.match(_BOILERPLATE, words) or words in self.title:
            return False
        names = re.findall(r"`[^`]+`", words) if re.match(r"expected .* found ", words) else []
        return not names or not all(name in said for name in names)

    def as_lint(self, *, is_repeated: bool) -> str:
        """A lint's title says what to do. A replacement that fits on its line is kept too."""
        fixes = (re.fullmatch(r"help: .*: (`.{1,80}`)", remark) for remark in self.remarks)
        fix = next((match for match in fixes if match and self._is_news(match[0], "")), None)
        return self.title + self.lint + (f", try {fix[1]}" if fix and not is_repeated else "")

    def as_error(self) -> str:
        lines = [self.title + self.lint]
        for remark in dict.fromkeys(self.remarks):
            if self._is_news(remark, "".join(lines)):
                lines.append(f" {remark}")
        code = self.source.lstrip("/| ")
        if not self._fixes_own_line and needs_source(self.source, int(self.column) - 1, self.title):
            lines.insert(1, f" > {code}")
        return "\n".join(lines)


def _parse(lines: list[str], job: Job) -> list[str | _Diagnostic]:
    is_title, is_place, is_body = map(job.matcher, (_TITLE, _PLACE, _BODY))
    items: list[str | _Diagnostic] = []
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if not (is_title(line) and index < len(lines) and (place := is_place(lines[index]))):
            items.append(line)
            continue
        start = index = index + 1
        while index < len(lines) and is_body(lines[index]):
            index += 1
        items.append(_Diagnostic(line, place, lines[start:index]))
    return items


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    items = _parse(lines, job)
    titles = Counter(item.title for item in items if isinstance(item, _Diagnostic))

    def finding(item: _Diagnostic) -> Finding:
        is_lint = item.is_clippy or item.title.startswith("warning")
        text = item.as_lint(is_repeated=titles[item.title] > 1) if is_lint else item.as_error()
        job.leave_out(not all(code in text for code in item.excerpt))
        return item.file, item.line, text

    return arrange([item if isinstance(item, str) else finding(item) for item in items], job)
