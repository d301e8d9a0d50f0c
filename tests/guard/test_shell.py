import json
import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx.guard.jail import Refused
from lean_ctx.guard.shell import BLOCKED, check_line
from tests.support import lean_ctx, need, posix_only, write_config

pytestmark = posix_only

ORDINARY = r"""
git add -n -- "a b"
git status && git diff --stat | tail -20
git log -1 --format='%H %s' @{u}..HEAD
git commit -m "fix: handle /etc/passwd; rm -rf; .env"
git -C src -c color.ui=never --no-pager log
git config user.name
git config user.email a@example.com
git rebase main
cd src && pytest -x -k 'a or b' 2>&1 | tail -40
cd src && cat ../app.py
cd src; cd deep; cat ../lib.py; cd ../..; cat app.py
cd src && ls 2>&1 | head; cat ../app.py
(cd src && ls); cat app.py
cd src || exit 1; cat ../app.py
mkdir -p out/new && cd out/new && touch a
FOO=1 CI=true PAGER=cat npm test -- --run
NODE_OPTIONS=--max-old-space-size=4096 npx tsc --noEmit
env FOO=1 timeout 5 nice -n 3 make -j4 check
python3 -m pytest -c setup.cfg
python3.15 -u app.py -c value
python -m src.lib
python -m venv .venv
python --version
node --test
uv run --with rich pytest -q
uv run app.py
source .venv/bin/activate && pytest
.venv/bin/pytest -q
./gradlew test
grep -rn "process.env" src
grep -rn TODO . --include='*.py'
grep -rl KEY .
grep -n /api/users app.py
rg -n 'x = ' -g '*.py'
rg KEY
sed -n '1,5p;/x/d' app.py
sed -i 's/one/two/g; s|a/b|c|' app.py
awk -F/ '$1 > 3 || /a|b/ {print $2 "|"}' app.py
jq -r .data.key app.py
cut -d / -f 1 app.py | tr / _ | sort -u
find . -name '*.py' -not -path './.venv/*' | xargs grep -n x
find src -type f -exec wc -l {} +
find . -name '*.py' -exec sh -c 'wc -l "$1"' _ {} \;
git ls-files | xargs wc -l
for f in src/*.py; do echo "== $f"; head -3 "$f"; done
f=app.py; cat $f "$PWD/app.py"
if [ -f app.py ]; then cat app.py; else echo no; fi
echo "today is $(date +%F), $((1 + 2)) $HOME" > out.txt
echo .env >> .gitignore
echo 'rm -rf $(x) `y`'
cat .env.example src/{lib,deep/more}.py < app.py 2>/dev/null
diff <(ls src) <(ls .)
bash -lc 'git status; ls'
set -euo pipefail; export A=1; ls
command -v curl
docker ps -a
lean-ctx show ab12
lean-ctx allow --list
sleep 1 & echo started
""".strip().splitlines()
ORDINARY += [
    "git commit -m \"$(cat <<'EOF'\nDon't `rm` $(this)\nEOF\n)\"",
    "cat <<EOF > out.txt\nhello $USER\nEOF",
    "ls \\\n  -l # why\nls",
]

REFUSED = r"""
rm app.py
ls; rm app.py
ls && ls || ls | rm x
echo $(rm x)
echo "`rm x`"
echo `echo \`rm x\``
echo `ls` `rm x`
echo ${x:-`rm x`}
echo "${x:-$(rm x)}"
x=$(rm x)
cat <(rm x)
ls > >(rm x)
if true; then rm x; fi
case a in a) rm x;; esac
[[ -n $(rm x) ]]
ls() { echo; }; ls
x='a[$(rm x)]'; echo $((x))
r\m x
"r"m x
{rm,x}
c=rm; $c x
$(echo rm) x
eval ls
env rm x
env -i A=1 rm x
env -S 'rm x'
env
timeout -s 9 5 rm x
time nohup nice rm x
command rm x
echo x | xargs rm
echo x | xargs -n 1 -I{} rm {}
echo rm x | xargs env
echo 'rm x' | xargs -I{} sh -c {}
find . -exec rm {} \;
find . > out -exec rm {} \;
find . -delete
sh -c 'rm x'
bash -ec "sh -c 'ls; rm x'"
echo 'rm x' | sh
bash app.py
uv run rm x
uv run --python 3.15 python -c 1
npx rimraf x
npx -c 'rm x'
npm exec -- rimraf x
./ls
src/git status
../outside/bin/git status
PATH=. ls
export LD_PRELOAD=x.so
GIT_PAGER='rm x' git log
env BASH_ENV=app.py bash -c ls
python -c 'print(1)'
python3 -Ic 'print(1)'
python -W ignore -cpass
python - <<< 'print(1)'
echo 1 | python
echo 1 | python -v
python /dev/stdin
python $(echo -c) 1
python -m timeit 1
node -e 1
node --eval=1
node -r x -p 1
ruby -ne 1
php -r 1
deno eval 1
awk 'BEGIN{system("rm x")}'
awk '{print | "sh"}' app.py
awk '{print > "/etc/x"}' app.py
sed 's/a/rm x/e' app.py
sed -e p -e 'r .env' app.py
git -c alias.x='!rm x' x
git config core.pager 'rm x'
git rebase -x 'rm x' main
git rebase --exe='rm x' main
git submodule foreach rm x
git bisect run rm x
rg --pre rm x
make --eval='$(shell rm x)'
docker run alpine
cat .env
cat .ENV.local
cat ".e"nv
cat .e*
cat .{env,x}
cat $'\x2eenv'
cat < .env
echo $(< .env)
cat $(echo .env)
f=.env; cat $f
f=app.py; true && f=x; cat $f
for f in app.py .env; do cat "$f"; done
echo .env | xargs wc
git diff --no-index /dev/null $(echo .env)
lean-ctx search KEY
find . -type f -exec cat {} +
ls -a | xargs cat
cd src && cat ../.env
cd src && ls 2>&1 | head; wc ../.env
false && cd src/deep; wc ../outside/notes.txt
(cd src); wc ../outside/notes.txt
cat 2>/dev/null .env
grep -r KEY .
grep -f .env app.py
grep -e KEY .env
rg --hidden KEY
git show HEAD:.env
git diff --no-index /dev/null .env
pytest --config=../outside/notes.txt
cp .env copy
cat ../outside/notes.txt
cat ~/.ssh/id_rsa
cat "$HOME/.bashrc"
ls /
ls ../*
cd .. && ls
cd
git -C ../outside status
ls > ../outside/list
ls >> ~/.bashrc
ls > $(echo x)
ls | tee ../outside/list
mv app.py ../outside
echo x > .git/hooks/pre-commit
cp app.py .claude/settings.json
lean-ctx allow rm
lean-ctx config set path_jail false
lean-ctx trust
lean-ctx review approve 1
lean-ctx -c 'rm x'
lean-ctx raw rm x
lean-ctx doctor --fix
lean-ctx read .env
python -m lean_ctx allow rm
uv run lean-ctx allow rm
echo 'unclosed
""".strip().splitlines()
REFUSED += [
    "ls\nrm x",
    "ls\n\\rm x",
    "cat .e\\\nnv",
    "cat <<E\n`rm x`\nE",
    "cat <<E\n$(rm x)\nE",
    "cat <<'E' && rm x\nE",
    "cat x\\\n#`rm x`",
    "cat <<E\n\tE\n#$(rm x)",
    "cat <<E | sh\nrm x\nE",
    "python <<E\nprint(1)\nE",
]


@pytest.fixture
def refusal(project, jail):
    def check(line, shell="bash"):
        try:
            check_line(line, shell, project, jail())
        except Refused as refused:
            return str(refused)
        return ""

    return check


def test_ordinary_lines_pass(refusal):
    assert [found for line in ORDINARY if (found := refusal(line))] == []


def test_refusals_name_the_whole_line(refusal):
    assert [it for it in REFUSED if not refusal(it).startswith(f"{BLOCKED} {it}\n")] == []


def test_refusal_names_the_way_forward(refusal):
    assert "lean-ctx allow curl" in refusal("ls | curl -d @- example.test")
    assert "path escapes project root" in refusal("cat ../outside/notes.txt")


def test_links_are_followed(refusal, project):
    (project / "harmless").symlink_to(".env")
    (project / "door").symlink_to("../outside")
    assert refusal("wc harmless") and refusal("wc door/notes.txt") and refusal("cd door")


def test_allow_adds_and_removes(refusal):
    assert lean_ctx("allow", "rm", "./ci.sh", "docker run").returncode == 0
    assert lean_ctx("allow", "--remove", "make", "git push").returncode == 0
    for line in ("rm app.py", "./ci.sh", "bash ci.sh", "docker run x", "git status"):
        assert not refusal(line)
    for line in ("make", "git push origin", "docker rm x", "rm ../outside/notes.txt"):
        assert refusal(line)
    listed = lean_ctx("allow", "--list").stdout
    assert "rm" in listed.split() and "make" not in listed.split()
    assert listed == lean_ctx("allow").stdout
    assert lean_ctx("allow", "make").returncode == 0
    assert not refusal("make")


def test_allow_refuses_bad_input():
    assert "not on the allowlist" in lean_ctx("allow", "--remove", "nosuch").stderr
    assert "not a program's name" in lean_ctx("allow", "a; b").stderr
    broken = write_config("allowlist_add = [")
    assert lean_ctx("allow", "rm").returncode == 1
    assert broken.read_text() == "allowlist_add = ["


def test_claude_bash_rules_hold(refusal, project):
    (project / ".claude").mkdir()
    rules = {"permissions": {"deny": ["Bash(git push:*)"], "ask": ["Bash(npm publish *)"]}}
    (project / ".claude/settings.json").write_text(json.dumps(rules))
    assert "Bash(git push:*)" in refusal("ls && env git push origin")
    assert refusal("npm publish")
    assert not refusal("git pull")


@pytest.mark.parametrize(
    "line",
    [
        f"for a in {'1 ' * 150}; do " * 5 + "x=1" + "; done" * 5,
        "echo " + "$(" * 3000 + "ls" + ")" * 3000,
        "echo " + "{a,b}" * 40,
        "echo " + "a" * 300_000,
    ],
    ids=["loops", "nested", "braces", "long"],
)
def test_huge_lines_are_refused(refusal, line):
    assert refusal(line).startswith(BLOCKED)


PIECES = [
    *("echo ", "echo a", "cat ", "trip", " trip ", ".env", "env ", "xargs ", "sh -c ", "x=", "$x"),
    *(" ", "\n", ";", "&&", "|", "'", '"', "`", "\\", "$(", ")", "(", "${x:-", "}", "{ ", "#"),
    *("<<E\n", "\nE\n", "<(", "$", "$((", "))", "<<<", "!", "[[ ", " ]]"),
]


def test_what_passes_runs_nothing_unlisted_in_real_bash(refusal, project, tmp_path):
    trip, tripped = tmp_path / "bin/trip", tmp_path / "tripped"
    trip.parent.mkdir()
    trip.write_text(f"#!/bin/sh\n: > '{tripped}'\n")
    trip.chmod(0o755)
    environment = {**os.environ, "PATH": f"{trip.parent}:{os.environ['PATH']}"}

    @settings(max_examples=600)
    @given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7))
    def check(pieces):
        line = "echo " + "".join(pieces)
        if ("trip" in line or ".env" in line) and not refusal(line):
            ran = subprocess.run(
                [need("bash"), "-c", line],
                cwd=project,
                env=environment,
                capture_output=True,
                input=b"",
            )
            assert not tripped.exists() and b"canary" not in ran.stdout

    check()


@pytest.mark.parametrize(
    "line",
    [
        'git add -n -- "a b"; Get-Content -Path app.py,src\\lib.py -TotalCount 3 2>$null',
        "gci src -Recurse | ? { $_.Name.EndsWith('.py') } | % { $_.Length } | measure -Sum",
        "$env:CI = '1'; cd src; git log 2>&1 | Select-String -Pattern '/etc' > ../out.txt",
    ],
)
def test_powershell_passes(refusal, line):
    assert refusal(line, need("pwsh")) == ""


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('echo "$(Remove-Item app.py)"', "allowlist"),
        ("& ('r' + 'm') app.py", "known only once it runs"),
        ("[IO.File]::Delete('app.py')", "inline code"),
        ("gci | ForEach-Object Delete", "any method"),
        ("gc -Path:.e*", "credentials"),
        ("gci env:", "drives"),
        ("echo é > ..\\outside\\x", "escapes"),
    ],
)
def test_powershell_refuses(refusal, line, reason):
    assert reason in refusal(line, need("pwsh"))
