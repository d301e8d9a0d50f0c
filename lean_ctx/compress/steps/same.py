"""`same` shows identical blocks once, under all of their titles."""

from lean_ctx.compress.job import Job, Step


def same(lines: list[str], step: Step, job: Job) -> list[str]:
    """A block runs from a title to the next title, or to a line that `until` matches."""
    is_title = job.matcher(step["same"])
    ends = job.matcher(step["until"]) if "until" in step else lambda _: None
    blocks: list[tuple[list[str], list[str]]] = [([], [])]
    for line in lines:
        if is_title(line):
            blocks.append(([line], []))
        elif blocks[-1][0] and ends(line):
            blocks.append(([], [line]))
        else:
            blocks[-1][1].append(line)
    first_titles: dict[str, list[str]] = {}
    kept = []
    for titles, body in blocks:
        content = "\n".join(body).strip()
        if titles and content in first_titles:
            first_titles[content] += titles
            continue
        if titles and content:
            first_titles[content] = titles
        kept.append((titles, body))
    return [line for titles, body in kept for line in (*titles, *body)]
