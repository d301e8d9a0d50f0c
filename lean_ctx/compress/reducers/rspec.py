"""RSpec's report: each failure under the place that reruns it, with no outline before it."""

import re
from itertools import pairwise

from lean_ctx.compress.job import Job, Step

_SECTIONS = (
    r"^(?:(Pending): \(Failures listed here .*|(Failures):|Failed examples:|Finished in .*)$"
)
_TROUBLE = r"Failure/Error|^ *# \S+:\d|error occurred|Error:$|^\S.*Error\b"
_RERUN = r"^rspec (?:\./)?(\S+) # (.*)"


def _without_outline(lines: list[str], job: Job) -> list[str]:
    """`--format documentation` lists every example first. What the examples print is among them."""
    end = next((index for index, line in enumerate(lines) if re.match(_SECTIONS, line)), 0)
    outline = [line for line in lines[:end] if line]
    if not job.alone or any(re.search(_TROUBLE, line) for line in outline):
        return lines
    nested = [line for line in outline if line.startswith("  ")]
    if (said := job.omit(nested, "lines of the outline")) is nested:
        return lines
    titles = {line for line, below in pairwise(outline) if below[0] == " "}
    printed = [line for line in outline if not line.startswith("  ") and line not in titles]
    return printed + said + lines[end:]


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_section, is_rerun = job.matcher(_SECTIONS), job.matcher(_RERUN)
    is_title = job.matcher(r"^  \d+\) (.*)")
    places = {match[2]: match[1] for match in map(is_rerun, lines) if match}
    result: list[str] = []
    placed: set[str] = set()
    word = ""
    for line in _without_outline(lines, job):
        if match := is_section(line):
            word = "PENDING" if match[1] else "FAIL" if match[2] else ""
        elif word and (match := is_title(line)):
            place = places.get(match[1], "")
            placed.add(place)
            result.append(" ".join(filter(None, (word, place, match[1]))))
        elif match := is_rerun(line):
            result += [] if match[1] in placed else [f"FAIL {match[1]} {match[2]}"]
        elif word and line.startswith("     "):
            result.append(" " + line[5:].removeprefix("  ").removeprefix("Failure/Error: "))
        elif line or not word:
            result.append(line)
    return result
