"""The matches of grep and its like, under their files' names.

With `numbered`, the tool gives line numbers without being asked.
"""

import re
from itertools import groupby

from lean_ctx.compress.job import Final, Job, Step, cheapest, note
from lean_ctx.compress.reducers.sharing import is_over, only_named, shares
from lean_ctx.compress.steps.paths import quoted, shared_folder

type Hit = tuple[str, str, str]  # file, line number, text

# A path has an extension, or else no blanks. That tells it from a time of day or a sentence.
_PATH = r"(?:[A-Za-z]:)?(?:[^\s:][^:]{0,300}\.[A-Za-z]\w{0,9}|(?!\d)[^\s:]{1,300})"
_NUMBER_FLAGS = ("-n", "--line-number")
_CONTEXT_FLAGS = ("-A", "-B", "-C", "--context", "--after-context", "--before-context", "-Context")
_LONG_LINE, _OPENING, _AROUND = 400, 30, 70  # characters
_WORDS = 4


def _in_context(line: str, files: set[str], *, numbered: bool) -> Hit | None:
    """`path-12-text`: a path may hold dashes too, so it must be one that has a match."""
    dash = line.find("-", 1, 300)
    while dash > 0:
        if line[:dash] in files:
            number, found, text = line[dash + 1 :].partition("-")
            if not numbered:
                return line[:dash], "", f" {line[dash + 1 :]}"
            if found and number.isdigit():
                return line[:dash], number, f" {text}".removesuffix(" " * (not text))
        dash = line.find("-", dash + 1, 300)
    return None


def _parse(lines: list[str], job: Job, *, numbered: bool, context: bool) -> list[Hit | None]:
    """Among context, a text starts with the sign that tells a match from its neighbours."""
    is_match = job.matcher(
        rf"^({_PATH}):(\d{{1,9}}):" if numbered else rf"^(?=[^:]*[./])({_PATH})(?<![/\\]):()"
    )
    found = list(map(is_match, lines))
    hits = [
        match and (match[1], match[2], match.string[match.end() - context :]) for match in found
    ]
    if not context:
        return hits
    files = {hit[0] for hit in hits if hit}
    return [
        _in_context(line, files, numbered=numbered) or hit
        for line, hit in zip(lines, hits, strict=True)
    ]


def _clipped(text: str, job: Job) -> str:
    """The start, and the text around each word of the command, which the match is among."""
    if len(text) <= _LONG_LINE:
        return text
    arguments = [word for word in job.tool.arguments if not word.startswith("-")]
    words = re.findall(r"\w{2,}", re.sub(r"\\.", " ", " ".join(arguments)))
    found = (re.search(word, text, re.IGNORECASE) for word in words)
    places = [match.start() for match in found if match][:_WORDS]
    pieces, done = [text[:_OPENING]], _OPENING
    for place in sorted(places or [0]):
        start = place - _AROUND if place - done > 2 * _AROUND else done
        gap = f" {note(start - done, 'characters')} " if start > done else ""
        pieces += [gap, text[start : (done := place + _AROUND)]]
    ending = f" {note(len(text) - done, 'characters')}" if done < len(text) else ""
    return "".join(pieces) + ending


def _rows(hits: list[Hit], *, context: bool) -> list[str]:
    """One file's lines. A text that it has several times is given once."""
    if context:
        return [number + text for _, number, text in hits]
    if not hits[0][1]:
        return [f" {text}" for _, _, text in hits]
    # Lines that follow each other are read, and pasted, as a block. They keep their places.
    taken = {int(number) for _, number, _ in hits}
    numbers: dict[tuple[str, str], list[str]] = {}
    for _, number, text in hits:
        is_in_block = int(number) - 1 in taken or int(number) + 1 in taken
        numbers.setdefault((text, number * is_in_block), []).append(number)
    return [f"{','.join(places)} {text}" for (text, _), places in numbers.items()]


def _by_file(files: list[tuple[str, list[str]]]) -> list[str]:
    lines = []
    for file, rows in files:
        lines += [f"{file}:{rows[0]}"] if len(rows) == 1 else [f"{file}:", *rows]
    return lines


def _by_text(hits: list[Hit]) -> list[str]:
    """Texts that many files have, such as an import, come last, each with its places."""
    places: dict[str, list[Hit]] = {}
    for hit in hits:
        places.setdefault(hit[2], []).append(hit)
    shared = {text: found for text, found in places.items() if len({hit[0] for hit in found}) > 2}
    lines = _by_file(_grouped([hit for hit in hits if hit[2] not in shared], context=False))
    for text, found in shared.items():
        names = " ".join(f"{quoted(file)}:{number}".rstrip(":") for file, number, _ in found)
        lines += [f"each of {names}", f" {text}"]
    return lines


def _grouped(hits: list[Hit], *, context: bool) -> list[tuple[str, list[str]]]:
    runs = groupby(hits, lambda hit: hit[0])
    return [(file, _rows(list(run), context=context)) for file, run in runs]


def _within_budget(files: list[tuple[str, list[str]]], job: Job) -> list[str]:
    kept = shares(files, job.budget)
    shown = [
        (file, rows[:amount] + ([note(len(rows) - amount)] if amount < len(rows) else []))
        for (file, rows), amount in zip(files, kept, strict=True)
        if amount
    ]
    unseen = [pair for pair, amount in zip(files, kept, strict=True) if not amount]
    amount = sum(len(rows) for _, rows in unseen)
    return _by_file(shown) + only_named([file for file, _ in unseen], amount)


def _laid_out(hits: list[Hit], job: Job, *, context: bool) -> list[str]:
    hits = [(file.removeprefix("./"), number, text) for file, number, text in hits]
    root = shared_folder(names := list({hit[0] for hit in hits}))
    title = [f"in {root}:"] if root and len(names) > 1 else []
    hits = [(file[len(root) if title else 0 :], number, text) for file, number, text in hits]
    lines = _by_file(_grouped(hits, context=context))
    if not context and len(names) > 2 and len({hit[2] for hit in hits}) < len(hits) - 1:
        lines = cheapest(lines, _by_text(hits)) if len(hits) < 2000 else lines
    if is_over(lines, job):
        hits = [(file, number, _clipped(text, job)) for file, number, text in hits]
        lines = _by_file(files := _grouped(hits, context=context))
        lines = _within_budget(files, job) if is_over(lines, job) else lines
    return [*map(Final, title + lines)]


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    numbered = step.get("numbered", False) or job.tool.has(*_NUMBER_FLAGS)
    context = job.tool.has(*_CONTEXT_FLAGS) or "--" in lines
    result: list[str] = []
    hits: list[Hit] = []
    others: list[str] = []
    for line, hit in zip(
        lines, _parse(lines, job, numbered=numbered, context=context), strict=True
    ):
        if hit:
            hits.append(hit)
        elif line == "--" and hits:
            hits += [] if numbered else [(hits[-1][0], "", line)]
        elif hits and line.startswith(("grep: ", "rg: ", "Binary file ")):
            others.append(line)
        else:
            result += [*_laid_out(hits, job, context=context), *others, line] if hits else [line]
            hits, others = [], []
    result += _laid_out(hits, job, context=context) + others if hits else []
    if is_over(result, job):
        return [line if type(line) is Final else _clipped(line, job) for line in result]
    return result
