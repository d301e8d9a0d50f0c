import re
import tomllib

import pytest

from lean_ctx.command.tool import Tool
from lean_ctx.compress.job import SHOW, Final, Job
from lean_ctx.compress.library.schema import checked
from lean_ctx.compress.steps.apply import apply
from lean_ctx.errors import LeanCtxError
from lean_ctx.tokens import count

LINT = r"findings = '^(?P<file>\S+):(?P<line>\d+): (?P<message>.+)'"


def after(step, text, *, flags=(), budget=4000, lossless=False):
    steps = checked(tomllib.loads(f"[[step]]\n{step}"), verify=True)["steps"]
    job = Job(Tool("tool", list(flags)), failed=False, budget=budget, lossless=lossless)
    lines = text.split("\n") if isinstance(text, str) else text
    return "\n".join(apply(steps, lines, job)).replace(SHOW, "")


@pytest.mark.parametrize(
    ("step", "text", "expected"),
    [
        ("drop = ['^a', '(?i)^B']", "a\nb\nc", "c"),
        ("drop = '^a'\nexcept = 'x'", "a\nax", "ax"),
        ("drop = '^a'\nwhile = '^ '", "a\n 1\n 2\nb\n 3", "b\n 3"),
        ("drop = '^a'\nuntil = '^z'", "a\nb\nz", "z"),
        ("drop = '^a'\nthrough = '^z'", "a\nb\nz\nc", "c"),
        ("drop = '^a'\nuntil = '^z'", "a\nerror", "a\nerror"),
        ("drop = '^a'\nwhen = 'failed'", "a", "a"),
        ("drop = '^a'\nif_flags = ['-v']", "a", "a"),
        ("omit = '^a'", "a\nb", "a\nb"),
        ("omit = '^a'\nwhat = 'rows'\nafter = 1", "a 1\n" * 21 + "b", "a 1\n[20 rows omitted]\nb"),
        (r"replace = '(\d+) ms'" + "\nwith = '\\1ms'", "in 5 ms", "in 5ms"),
        ("replace = ':\\n +'\nwith = ': '\nmultiline = true", "a:\n  b\nc", "a: b\nc"),
        ("join = '^(?P<key>got) (?P<item>.+)'", "got a\ngot b\nx\ngot c", "got a b\nx\ngot c"),
        ("table = '.'", "NAME   AGE\n----   ---\nweb    3", "NAME AGE\nweb 3"),
        ("table = '.'", "A    B\nx y  1", "A\tB\nx y\t1"),
        ("table = '.'\nbars = true", "┌──┬──┐\n│ a │  │\n│ b │ 2 │", "a|\nb|2"),
        ("paths = '(?P<path>.+)'", "./lib/x/a.py\n./lib/x/b c.py", "lib/x/: a.py 'b c.py'"),
        ("same = '^FAIL'", "FAIL a\n x\nFAIL b\n y\nFAIL c\n x", "FAIL a\nFAIL c\n x\nFAIL b\n y"),
        (LINT, "a.py:1: unused import\na.py:7: unused import", "a.py:1,7 unused import"),
        (LINT, "a.py:1: bad\nwhy\na.py:7: bad", "a.py:1 bad\nwhy\na.py:7 bad"),
    ],
)
def test_verbs(step, text, expected):
    assert after(step, text) == expected


def test_like_findings_stay_whole_until_the_budget_makes_variants_of_them():
    text = "\n".join(f"a.py:{n}: module `m{n}` is imported but never used" for n in range(1, 12))
    assert "\n7 module `m7` is imported but never used\n" in after(LINT, text)
    title, places = after(LINT, text, budget=100).split("\n")
    assert title == "module `m1` is imported but never used, and likewise:"
    assert places == " a.py:" + ",".join(f"{n}(m{n})" for n in range(1, 12))


def test_findings_over_the_budget_keep_each_kind_and_each_file():
    lines = [f"f{n // 100}.py:{n}: line too long ({n % 50 + 80})" for n in range(3000)]
    lines[2222] = "f22.py:2222: undefined name 'total'"
    text = after(LINT, lines, budget=1000)
    assert count(text) <= 1000
    assert "f22.py:2222 undefined name 'total'" in text
    assert all(f"f{file}.py:{file * 100}" in text for file in range(30))
    shown = len(re.findall(r"[:,]\d+", text))
    assert text.endswith(f"[{3000 - shown} findings omitted]")


def test_omit_does_nothing_in_a_lossless_run():
    assert after("omit = 'a'", "a 1\n" * 30, lossless=True) == "a 1\n" * 30


def test_final_lines_are_left_alone():
    assert after("drop = 'a'", [Final("a"), "a"]) == "a"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("dorp = 'a'", "did you mean `drop`"),
        ("drop = '('", "is not valid"),
        ("drop = 'a'\nuntill = 'b'", "did you mean `until`"),
        ("paths = 'a'", "needs a group"),
        ("replace = 'a'\nwith = '\\3'", "`with`"),
        ("reduce = 'nothing'", "no reducer"),
        ("drop = 3", "must be a string"),
    ],
)
def test_a_bad_step_is_named(step, message):
    with pytest.raises(LeanCtxError, match=f"step 1: .*{message}"):
        after(step, "a")
