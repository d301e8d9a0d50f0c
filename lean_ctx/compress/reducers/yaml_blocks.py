"""In YAML, a block that an earlier key holds too becomes an alias of it. Nothing is left out."""

import re

from lean_ctx.compress.job import Job, Step

_KEY = r"( *)([A-Za-z][\w.-]*):$"
_TEXT = r"[:-] [|>][-+\d]*$"
_WORTH_AN_ALIAS = 50  # characters
_DEEPEST = 40


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _end(lines: list[str], start: int) -> int:
    """Where the value of the key at `start` ends. A list's dashes may stand at the key's depth."""
    depth, end = _depth(lines[start]), start + 1
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if line and _depth(line) <= depth and not line.startswith(" " * depth + "- "):
            break
        end = index + 1 if line else end
    return end


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    result: list[str] = []
    firsts: dict[str, tuple[int, str]] = {}
    anchors: dict[int, str] = {}
    index = 0
    while index < len(lines):
        line, stop = lines[index], index + 1
        if re.search(_TEXT, line):  # what follows is a string, whatever it looks like
            stop = _end(lines, index)
        elif (key := re.match(_KEY, line)) and len(key[1]) < _DEEPEST:
            end = _end(lines, index)
            value = "\n".join(each[len(key[1]) :] for each in lines[stop:end])
            place, name = firsts.setdefault(value, (len(result), key[2]))
            if place != len(result) and len(value) > _WORTH_AN_ALIAS:
                anchor = anchors.setdefault(place, f"{name}{len(anchors) + 1}")
                result.append(f"{line} *{anchor}")
                index = end
                continue
        result += lines[index:stop]
        index = stop
    for place, anchor in anchors.items():
        result[place] += f" &{anchor}"
    return result
