"""A Terraform plan: each resource under its title, with one line for each attribute."""

import re

from lean_ctx.compress.job import Final, Job, Step

_RESOURCE = r'^ {0,4}([-+~/<=.]+ )?(?:resource|data) "[^"]+" "[^"]+" \{$'
_HIDDEN = r"^ +# \(\d+ unchanged \w+ hidden\)$"
_ATTRIBUTE = r"^ {6}(?:[-+~] |  )(?!EOT\b)[\w\"#]"
_RANDOM_ID = r'(?:~ )?id = "[0-9a-f-]{32,}"(?: -> \(known after apply\))?$'
_UNKNOWN = " = (known after apply)"
_LONG_LINE = 300


def _attributes(body: list[str]) -> list[list[str]]:
    attributes: list[list[str]] = []
    for line in body:
        if not attributes or re.match(_ATTRIBUTE, line):
            attributes.append([])
        attributes[-1].append(line)
    return attributes


def _item(line: str, sign: str) -> str:
    """Inside what is added or removed whole, each line's sign says nothing new."""
    text = re.sub(r'^((?:[-+~] )?(?:[\w-]+|"[^"]*")) +=', r"\1 =", line.strip())
    if sign in ("+", "-"):
        text = text.removeprefix(f"{sign} ").removesuffix(" -> null")
    return text.removesuffix(",")


def _flattened(attribute: list[str], sign: str) -> list[str]:
    """Text in a here-document keeps its lines and their relative indentation."""
    lines, margin = [""], 0
    for line in attribute:
        if margin and not re.match(rf" {{{margin - 4}}}EOT\b", line):
            lines.append(Final(line.removeprefix(" " * (margin - 2))))
            continue
        if not line.strip():
            continue
        item = _item(line, sign)
        if margin or len(lines[-1]) > _LONG_LINE or " # " in lines[-1]:
            lines.append(item)
        elif (
            not lines[-1] or lines[-1].endswith(("{", "[", "(")) or item.startswith(("}", "]", ")"))
        ):
            lines[-1] += item
        else:
            lines[-1] += f", {item}"
        margin = len(line) - len(line.lstrip(" +-~")) + 4 if "<<-EOT" in item else 0
    return lines


def _is_dispensable(attribute: str, sign: str) -> bool:
    is_name = re.match(r"(?:id|name|bucket|identifier|filename) =", attribute)
    return bool(re.match(_RANDOM_ID, attribute)) or (sign == "-" and not is_name)


def _resource(body: list[str], sign: str, old: list[str] | None) -> list[str]:
    """Values that are about to go, or that nobody chose, are moved to `old` if it is given."""
    lines, unknown = [], []
    for attribute in _attributes(body):
        flat = _flattened(attribute, sign)
        if sign in ("+", "<=") and flat[0].endswith(_UNKNOWN) and len(attribute) == 1:
            unknown.append(flat[0].removesuffix(_UNKNOWN).removeprefix("+ "))
        elif old is None:
            lines += flat
        elif sign and _is_dispensable(flat[0], sign):
            old += flat
        elif len(attribute) > 1 and re.match(r" {8}\S+ -> \(known after apply\)$", attribute[-1]):
            old += flat
            lines.append(f"{flat[0].partition(' =')[0]} -> (known after apply)")
        else:
            lines += flat
    return lines + [f"{', '.join(unknown)}{_UNKNOWN}"] * bool(unknown)


def _plan(lines: list[str], old: list[str] | None, job: Job) -> list[str]:
    is_resource, is_hidden = job.matcher(_RESOURCE), job.matcher(_HIDDEN)
    result: list[str] = []
    body: list[str] = []
    sign = margin = ""
    for line in lines:
        if body and margin + line == "    }":
            has_title = bool(result) and result[-1].lstrip().startswith("# ")
            changes = [margin + each for each in body[1:] if not is_hidden(each)]
            result += body[:1] * (not has_title) + _resource(changes, sign, old)
            body = []
        elif body:
            body.append(line)
        elif match := is_resource(line):
            body, sign = [line], (match[1] or "").strip()
            margin = "    " if line[0].isalpha() else ""  # a state has no column for signs
        else:
            result.append(line)
    return result + body


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    old: list[str] = []
    result = _plan(lines, old, job)
    said = job.omit(old, "old values")
    return _plan(lines, None, job) if said is old else said + result
