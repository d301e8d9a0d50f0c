import pytest
from hypothesis import given
from hypothesis import strategies as st

from lean_ctx.command.length import most_lines
from lean_ctx.command.parts import split
from lean_ctx.command.tool import Tool


@pytest.mark.parametrize(
    "line",
    [
        "pytest",
        "cd x && pytest -q 2>&1 | tail -40",
        "A=1 B='x y' sudo -u app timeout -k 5 60 time pytest",
        "uv run --with rich python3.14 -X dev -m pytest",
        "poetry run pytest",
        "env -u X A=1 /usr/local/bin/pytest",
        r"'C:\Python\Scripts\PYTEST.EXE' -q",
        "bash -lc 'cd x; pytest'",
        "npx --yes pytest@9",
        "ls tests | xargs -n 1 pytest",
        "pytest | tee log",
        "sed -i.bak s/a/b/ f && perl -pi -e s/a/b/ f && echo && pytest",
    ],
)
def test_the_tool_is_found(line):
    (part,) = split(line)
    assert (part.tool.program, part.exact, part.needs_terminal) == ("pytest", False, False)


def test_options_before_a_subcommand_are_skipped():
    assert "git stash list" in split("git -C x -c a=b --no-pager stash list")[0].tool.commands()


@pytest.mark.parametrize(
    "line",
    [
        *("cat a.py", "sed -n 1,5p a.py", "head -n 5 a.py", "cat a.log b.py", "sed s/a/b/ a.log"),
        *("python -m json.tool a.json", "expand a.c"),
        *("git status --porcelain", "git ls-files -z", "git log --format=%h", "git rev-list HEAD"),
        *("git show HEAD:a.py", "git show :a.py", "docker ps --format '{{.ID}}'", "sha256sum *"),
        *("jq . a.json", "ls | awk '{print $1}'", "pytest | sort", "pytest | sort | head"),
        *("node -p 1", "gcc -E a.c", "find . -print0", "docker exec web cat /etc/hosts"),
        *("find . | xargs cat", "echo 'unclosed", "gofmt a.go", "./deploy --help"),
    ],
)
def test_exact_output(line):
    assert all(part.exact for part in split(line))


@pytest.mark.parametrize("line", ["cat a.log", "tail -n 300 /var/log/syslog", "tar -czvf a.tgz x"])
def test_not_exact(line):
    assert not split(line)[0].exact


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *((line, True) for line in ("vim a", "git log | less", "git commit", "git commit -a")),
        *((line, True) for line in ("git add -p", "docker run -it x", "python", "sqlite3 a.db")),
        *((line, True) for line in ("npm test -- --watch", "tsc -w", "tail -f a.log", "psql db")),
        *((line, False) for line in ("git commit -am x", "git commit --amend --no-edit")),
        *((line, False) for line in ("python a.py", "node --test", "jest --watchAll=false")),
        ("git commit -m'a long message'", False),
        *((line, False) for line in ("kubectl get po -owide", "pytest -rf", "git commit -mfix")),
        *((line, False) for line in ("python --version", "node -v", "python - <<E\npass\nE")),
        *((line, True) for line in ("kubectl get po -Aw", "pytest -xf")),
    ],
)
def test_commands_that_need_the_terminal(line, expected):
    assert any(part.needs_terminal for part in split(line)) == expected


def test_flags_are_found_however_they_are_spelled():
    tool = Tool("kubectl", ["-an", "--output", "name", "--x=1", "-ojson", "--", "--y"])
    assert all(map(tool.has, ["-a", "-n", "--output=name", "--x", "--x=1", "-o=json"]))
    assert not any(map(tool.has, ["--y", "--out", "--output=json"]))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *(("head -20 a.py", 20), ("cat a b | tail -n 5", 5), ("sed -n '11,20p' a.py", 10)),
        *(("pwd", 1), ("which a b", 2), ('echo "exit=$?"', 1), ("echo ${PIPESTATUS[0]}", 1)),
        *(("head -5 *.py", 0), ("head -5 a b", 0), ("tail -n +5 a", 0), ("head -5 $files", 0)),
        *(("echo $x", 0), ("ls | xargs head -5", 0), ("for f in a b; do head -5 a; done", 0)),
        *(("cat a", 0), ("which -a go", 0), ("date +%F%n%T", 0), ("git rev-parse --tags", 0)),
    ],
)
def test_the_most_lines_that_a_part_prints(line, expected):
    assert most_lines(split(line)[0]) == expected


@pytest.mark.parametrize("line", ["echo a b", r"echo -e '\na b'", r"printf '\na b\n'"])
def test_an_echoed_line_is_known(line):
    assert split(line)[0].echoed_line() == "a b"


@given(st.text("ab -'\"\\|&;<>$()`\n={}#") | st.text())
def test_any_line_has_parts(line):
    assert split(line)
