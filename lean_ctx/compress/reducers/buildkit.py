"""BuildKit's plain progress: each step once, and the log of a step only if it did not finish."""

import re

from lean_ctx.compress.job import Job, Step

_LINE = r"^#(\d+) (.*)|^#(\d+)$"
_PROGRESS = (
    r"sha256:\w+ |(?:extracting|resolve|transferring|unpacking to|pushing layers?|preparing) "
    r"|exporting (?:layers|manifest|config|attestation)|\.\.\.$|$"
)
_OWN_STEP = r"\[(?:\S+ )?(?:internal|auth)\] |building with |resolv(?:e image|ing provenance)"
_ALARM = r"(?i)\b(?:warn(?:ing)?|error|vulnerabilit\w+)\b"
_FEW_ALARMS = 5


def _step_lines(texts: list[str], quiet: list[str], job: Job) -> list[str]:
    """The log of a step that finished goes to `quiet`, but for its first warnings."""
    title, *rest = texts
    rest = [text for text in rest if text != title and not re.match(_PROGRESS, text)]
    outcome = rest.pop() if rest and re.fullmatch(r"DONE [\d.]+s|CACHED", rest[-1]) else ""
    is_wanted = not outcome or job.lossless or job.tool.has("--progress=plain")
    lines, alarms = [], 0
    for text in rest:
        logged = re.match(r"\d+\.\d+(?: |$)(.*)", text)
        if not logged:
            lines += [] if text.startswith("DONE ") else [re.sub(r"(?: [\d.]+s)? done$", "", text)]
        elif is_wanted or (re.search(_ALARM, logged[1]) and (alarms := alarms + 1) <= _FEW_ALARMS):
            lines.append(logged[1])
        else:
            quiet.append(logged[1])
    if outcome and (re.match(_OWN_STEP, title) or title == "exporting to image"):
        return lines
    title = re.sub(r"@sha256:\w{64}$", "", title) + " CACHED" * (outcome == "CACHED")
    return [title, *filter(None, lines)]


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_numbered = job.matcher(_LINE)
    steps: dict[str, list[str]] = {}
    items: list[str | list[str]] = []
    for line in lines:
        if not (match := is_numbered(line)):
            items += [line] if line or not steps else []
            continue
        number, text = match[1] or match[3], match[2] or ""
        if number == "0":  # another build starts
            steps = {}
            continue
        if number not in steps:
            # With its start cut off, a step is known only by its number.
            steps[number] = [f"#{number}"] if re.match(r"[\d.]+ |DONE|ERROR", text) else []
            items.append(steps[number])
        steps[number].append(text)
    quiet: list[str] = []
    result = []
    for item in items:
        result += [item] if isinstance(item, str) else _step_lines(item, quiet, job)
    return job.omit(quiet, "lines from finished steps") + result
