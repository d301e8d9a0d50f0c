import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lean_ctx.command.grammar import parse_any
from lean_ctx.command.syntax import parse, parse_plain


def shape(pipelines):
    return " ; ".join(
        " | ".join(",".join(each.words) + ">" * each.redirected for each in pipeline)
        for pipeline in pipelines
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git status", "git,status"),
        ("cd x && pytest -q 2>&1 | tail -40", "cd,x ; pytest,-q | tail,-40"),
        ("grep 'a|b' \"c d\" e\\ f", "grep,a|b,c d,e f"),
        ("make > log; ls 2>/dev/null", "make> ; ls"),
        ("a &> log || b >&2\nc &", "a> ; b ; c"),
        (r"C:\tools\git.exe status", r"C:\tools\git.exe,status"),
        ("javac $(find src | sort)", "javac,$(find src | sort)"),
        ("for f in *; do cat $f; done", "cat,$f"),
        ("(cd x && make) | tail", "cd,x | tail ; make | tail"),
        ("cd $(pwd) && a 2>&1 | b", "cd,$(pwd) ; a | b"),
        ("a $(x) && b > f", "a,$(x) ; b>"),
        ("cat > f <<EOF\nls | wc\nEOF\npytest", "cat> ; pytest"),
        ("python <<EOF | jq .\nprint(1)\nEOF", "python | jq,."),
        ("ls # list | jq", "ls"),
    ],
)
def test_pipelines(line, expected):
    assert shape(parse(line)) == expected


def test_a_line_that_is_not_bash_is_not_guessed_at():
    assert parse("echo 'open") is None


WORDS = st.text("ab /=.'\"*|;&#", min_size=1, max_size=6).map(shlex.quote)
COMMANDS = st.tuples(
    st.sampled_from(["git", "ls", "./x"]),
    st.lists(WORDS.filter(lambda word: not word.startswith("=")), max_size=3).map(" ".join),
    st.sampled_from(["", "2>&1", "> f", "2> f"]),
).map(" ".join)


@given(st.lists(st.tuples(st.sampled_from([";", "&&", "||", "|"]), COMMANDS), max_size=3), COMMANDS)
def test_the_quick_reader_agrees_with_the_grammar(rest, first):
    line = " ".join([first, *(word for pair in rest for word in pair)])
    assert shape(parse_plain(line)) == shape(parse_any(line))
