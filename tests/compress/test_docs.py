"""docs/patterns.md lists every built-in pattern, as its file describes it."""

from itertools import groupby
from pathlib import Path

from tests.compress.test_library import LIBRARY

PAGE = Path(__file__).parents[2] / "docs" / "patterns.md"
HEADING = "## The list\n"


def row(pattern):
    commands = ", ".join(f"`{command}`" for command in pattern.commands)
    if pattern.if_flags:
        commands += f" with {' or '.join(f'`{flag}`' for flag in pattern.if_flags)}"
    if pattern.detect:
        commands = f"{commands} †".lstrip()
    return f"| {pattern.name.partition('/')[2]} | {commands} | {pattern.summary.rstrip('.')}. |\n"


def listing():
    categories = groupby(LIBRARY.patterns(), lambda pattern: pattern.name.partition("/")[0])
    return "".join(
        f"\n### {category}\n\n| Pattern | Commands | Result |\n| --- | --- | --- |\n"
        + "".join(map(row, patterns))
        for category, patterns in categories
    )


def test_the_list_of_patterns_is_complete():
    listed = PAGE.read_text(encoding="utf-8").partition(HEADING)[2]
    assert listed == listing(), "run `python -m tests.compress.test_docs` to rewrite the list"


if __name__ == "__main__":
    opening = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    PAGE.write_text(opening + HEADING + listing(), encoding="utf-8", newline="\n")
