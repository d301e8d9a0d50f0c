"""`drop` removes decoration. `omit` leaves content out, and says so."""

from lean_ctx.compress.job import Job, Step


def _spans(lines: list[str], expression: str, step: Step, job: Job) -> list[range]:
    """Each matching line, with those after it that `while`, `until` or `through` take in."""
    starts = job.matcher(expression)
    spared = job.matcher(step["except"]) if "except" in step else lambda _: None
    reach = next((key for key in ("while", "until", "through") if key in step), "")
    spans, index = [], 0
    while index < len(lines):
        start, index = index, index + 1
        if not starts(lines[start]) or spared(lines[start]):
            continue
        if reach:
            matches = job.matcher(step[reach])
            while index < len(lines) and bool(matches(lines[index])) == (reach == "while"):
                index += 1
            if reach != "while" and index == len(lines):
                break  # with its end missing, nobody knows what the block would swallow
            index += reach == "through"
        spans.append(range(start, index))
    return spans[:-1] if step.get("but_last") else spans


def drop(lines: list[str], step: Step, job: Job) -> list[str]:
    gone = {index for span in _spans(lines, step["drop"], step, job) for index in span}
    return [line for index, line in enumerate(lines) if index not in gone]


def omit(lines: list[str], step: Step, job: Job) -> list[str]:
    """One note stands where the first of them was."""
    spans = _spans(lines, step["omit"], step, job)[step.get("after", 0) :]
    gone = {index: lines[index] for span in spans for index in span}
    content = list(gone.values())
    said = job.omit(content, step["what"], len(spans)) if "what" in step else job.omit(content)
    if said is content:
        return lines
    first = spans[0].start
    rest = (line for index, line in enumerate(lines[first:], first) if index not in gone)
    return [*lines[:first], *said, *rest]
