"""`replace` rewrites lines. `join` puts like lines on one."""

from itertools import groupby

from lean_ctx.compress.job import Final, Job, Step

_WORTH_A_NOTE = 40  # characters


def replace(lines: list[str], step: Step, job: Job) -> list[str]:
    """With `what`, each replacement leaves out one of those, and a note counts them."""
    if "what" in step and job.lossless:
        return lines
    substitute, template = job.compile(step["replace"]).subn, step.get("with", "")
    result: list[str] = []
    total = 0
    for kind, run in groupby(lines, type):
        if kind is Final:
            result += run
        elif step.get("multiline"):
            text, amount = substitute(template, "\n".join(run) + "\n")
            result += text.removesuffix("\n").split("\n") if text else []
            total += amount
        else:
            texts, amounts = zip(*(substitute(template, line) for line in run), strict=True)
            result += texts
            total += sum(amounts)
    if "what" in step:
        if len("".join(lines)) - len("".join(result)) < _WORTH_A_NOTE:
            return lines
        job.leave_out(total, step["what"])
    return result


def join(lines: list[str], step: Step, job: Job) -> list[str]:
    """Lines with the same `key` group become that key, then each one's `item` group."""
    matches = job.matcher(step["join"])
    result: list[str] = []
    items: dict[int, list[str]] = {}
    places: dict[str, int] = {}
    for line in lines:
        if not (match := matches(line)):
            result.append(line)
            if not step.get("anywhere"):
                places = {}
            continue
        key = match.expand(step["title"]) if "title" in step else match.groupdict().get("key") or ""
        if key not in places:
            places[key] = len(result)
            result.append(key)
        item = match.expand(step["with"]) if "with" in step else match["item"]
        items.setdefault(places[key], []).append(item)
    for place, joined in items.items():
        separator = step.get("separator") or (", " if " " in "".join(joined) else " ")
        title = result[place]
        result[place] = (
            f"{title.rstrip()} {separator.join(joined)}" if title else separator.join(joined)
        )
    return result
