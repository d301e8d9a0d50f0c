"""What a lock file's diff comes to: the packages whose versions changed."""

import re

from lean_ctx.compress.reducers.diff_parser import File

# TOML locks; npm; yarn; composer.
_NAME = (
    r'name = "([^"]+)"|"(?:[^"]*/)?node_modules/([^"]+)": \{|"?(@?[^\s@"]+)@.*:\s*$'
    r'| {12}"name": "([^"]+)"'
)
_VERSION = r'"?version"?(?: =|:)? "?(\d[^\s",]*|v\d[^\s",]*)'
# go.sum; pnpm; bundler.
_BOTH = r"(\S+) (v[^\s/]+) h1:|  '?(@?[^\s@']+)@(\d[^\s(':]*)'?:\s*$| {4}([\w.-]+) \((\d\S*)\)\s*$"
_MOST = 30


def _versions(file: File) -> dict[str, dict[str, list[str]]]:
    """For each package, its versions by the sign of their lines."""
    found: dict[str, dict[str, list[str]]] = {}
    for hunk in file.hunks:
        names = {"-": "", "+": ""}
        for line in hunk.lines:
            sign, text, version = line[0], line[1:300], ""
            if match := re.match(_BOTH, text):
                names[sign], version = filter(None, match.groups())
            elif match := re.match(_NAME, text) or re.match(_NAME, text.lstrip()):
                sides = "-+" if sign == " " else sign
                names |= dict.fromkeys(sides, "".join(filter(None, match.groups())))
            elif match := re.match(_VERSION, text.lstrip()):
                version = match[1]
            if version and sign in "-+" and names[sign]:
                found.setdefault(names[sign], {"-": [], "+": []})[sign].append(version)
                names[sign] = ""  # a later version is some other thing's
    return found


def summary(file: File) -> list[str]:
    """Nothing for a new lock file, or for one whose format is not known."""
    if file.is_new or file.is_deleted:
        return []
    changes = []
    for name, sides in _versions(file).items():
        old, new = (
            "/".join(each for each in sides[own] if each not in sides[other])
            for own, other in ("-+", "+-")
        )
        if old and new:
            changes.append(f"{name} {old} -> {new}")
        elif old or new:
            changes.append(f"{name} {old}{new} {'added' if new else 'removed'}")
    rest = f", and {len(changes) - _MOST} more" if len(changes) > _MOST else ""
    return [f"versions: {', '.join(changes[:_MOST])}{rest}"] if changes else []
