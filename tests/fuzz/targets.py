"""Each target gives its seeds, and a check that raises if an input is handled wrongly.

Targets import lean_ctx themselves, so that it is loaded with the fuzzer's instrumentation.
None runs a command that it is given.
"""

import ast
import json
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from lean_ctx.errors import LeanCtxError

ROOT = Path(__file__).parents[2]
TARGETS = {}
LINES = [
    b"cd src && FOO=1 pytest -x 'a b' \"c$d\" 2>&1 | tail -40; echo done > out.txt",
    b'for f in *.py; do grep -n "x" "$f" || true; done &',
    b"if [ -f a ]; then cat <<'EOF' | sort\none\nEOF\nfi",
    b"x=$(git log -1 --format=%H); (cd a; ls -la ${x:-.} {a,b}/ ~) <(ls) `pwd`",
    b"timeout 5 env -u A uv run --with b python -m pytest -k 'a or b' -- c",
    b"find . -name '*.c' -exec sed -n 1,5p {} \\; | xargs -0 -n1 bash -c 'make -C b'",
    b"export A=1; case $A in 1) npx -y tsc --noEmit;; esac; awk '{print $1}' <<< a",
    b"git -C . -c a=b diff --stat; docker compose exec -T a ls; lean-ctx search a; read b",
]


def target(function):
    TARGETS[function.__name__] = function
    return function


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _strings_in(test: str) -> set[bytes]:
    nodes = ast.walk(ast.parse((ROOT / "tests" / test).read_bytes()))
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {value.encode(errors="replace") for value in values if isinstance(value, str)}


def _cases(library):
    from lean_ctx.compress.library.cases import read_cases

    return [case for pattern in library.patterns() for case in read_cases(pattern.path)]


@target
def command():
    from lean_ctx.compress import library
    from lean_ctx.compress.plan import Plan
    from lean_ctx.hooks.codex.line import programs

    patterns = library.load()

    def check(data):
        line = _text(data.replace(b"\0", b""))
        assert Plan(line, patterns).sources
        assert Plan(line.split(" "), patterns).sources
        assert all(line.startswith(each.name, each.start) for each in programs(line))

    return [*LINES, *{case.command.encode() for case in _cases(patterns)}], check


@target
def compress():
    """Three bytes choose the command, its status and the limits. The rest is its output."""
    from lean_ctx.compress import engine, library
    from lean_ctx.compress.plan import Plan

    patterns = library.load()
    cases = _cases(patterns)
    commands = sorted({case.command for case in cases if "\n" not in case.command})
    plan = cache(lambda number: Plan(commands[number % len(commands)], patterns))

    def check(data):
        number, options, printed = int.from_bytes(data[:2]), sum(data[2:3]), data[3:]
        limits = engine.Limits(60 if options & 2 else 4000, lossless=bool(options & 4))
        result = engine.compress(
            plan(number), engine.Output(printed, b"", options & 1), limits, "x"
        )
        assert b"\0" in printed or b"\0" not in result.stdout
        assert not (limits.lossless and result.has_notes) or b"\0" in printed

    def seed(case):
        start = commands.index(case.command).to_bytes(2) + bytes([bool(case.exit)])
        return start + (case.stdout + case.stderr).encode()

    return [seed(case) for case in cases if case.command in commands], check


@target
def redact():
    from lean_ctx.redact import mask, mask_bytes

    token = b"ghp_" + b"a1B2" * 9

    def check(data):
        assert mask_bytes(data).count(b"\n") == data.count(b"\n")
        assert token not in mask_bytes(b"%b %b\n%b" % (data, token, data))
        mask(_text(data))

    seeds = [
        b'password: "hunter22" API_KEY=abcdef12 token is abc12345678 Bearer abc.def.12345678',
        b"-----BEGIN RSA PRIVATE KEY-----\nAAAABBBBCCCCDDDD1234\n-----END RSA PRIVATE KEY-----",
        b"curl -u a:b postgres://a:b@c Cookie: a=0123456789abc eyJabcdefgh.abcdefgh.c",
    ]
    return [*seeds, *_strings_in("base/test_redact.py")], check


def _round_trip(part, text, meaning):
    """Adding twice is adding once, and removing leaves what the user had."""
    try:
        without = part.remove(text)
        added = part.add(without)
    except LeanCtxError:
        return
    assert part.add(added) == added
    assert meaning(part.remove(added)) == meaning(without)


def _pruned(value):
    """Without empty tables and lists, which a removal may take along."""
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _pruned(item)) not in ({}, [])}
    return value if isinstance(value, list) else repr(value)


@target
def jsonc():
    from lean_ctx.install.agents import jsonc, parts

    ours = [
        parts.Hook("Stop", "", {"type": "command", "command": "lean-ctx hook observe"}),
        parts.JsonServer("mcpServers", {"command": "lean-ctx", "env": {"A": "1"}}),
        parts.JsonVariable("A", "/lean-ctx-prefix.sh"),
    ]

    def check(data):
        for part in ours:
            _round_trip(part, _text(data), lambda text: _pruned(jsonc.load(text)))

    seeds = [
        b'{\n  // why\n  "hooks": {"Stop": [{"hooks": [{"command": "a"},]}, /* b */],},\n}\n',
        b'{"env": {"B": "//"}, "mcpServers": {\n\t"x": {"args": [1, null]} // c\n}}',
    ]
    return [*seeds, *(part.add(seed.decode()).encode() for part in ours for seed in seeds)], check


@target
def toml():
    import tomllib

    from lean_ctx.install.agents.parts import TomlServer

    part = TomlServer("mcp_servers", {"command": "lean-ctx", "args": ["mcp"]})

    def meaning(text):
        return _pruned(tomllib.loads(text))

    def check(data):
        try:
            tomllib.loads(text := data.decode())
        except ValueError, RecursionError:
            return
        _round_trip(part, text, meaning)

    seeds = [
        'model = "a" # b\n[mcp_servers.x]\ncommand = "x"\n\n# c\n[[d]]\ne = """\n"""\n',
        'mcp_servers = { x = { command = "x" } }\n',
        'mcp_servers.x.command = "x"\n[a.b]\n',
    ]
    return [text.encode() for seed in seeds for text in (seed, part.add(seed))], check


@target
def rc_file():
    from lean_ctx.install import textfile
    from lean_ctx.install.parts import Block

    part = Block(". ~/lean-ctx.sh")

    def check(data):
        with suppress(LeanCtxError):
            assert textfile.edited(data, str) == data
            _round_trip(part, textfile.text_of(data), lambda text: text.rstrip("\n"))
            assert part.body in textfile.text_of(textfile.edited(data, part.add))

    text = part.add("alias a=b\n") + "# after"
    return [text.encode(), text.replace("\n", "\r\n").encode("utf-16")], check


@target
def guard():
    from lean_ctx.config import Config
    from lean_ctx.guard.jail import Jail
    from lean_ctx.guard.shell import check_line

    folder = Path.cwd() / "project"
    (folder / "src").mkdir(parents=True)
    (folder / "src/a.py").touch()

    def check(data):
        if b"\0" not in data:
            with suppress(LeanCtxError):
                jail = Jail([folder], Config(), folder)
                check_line(data.decode(errors="replace"), "bash", folder, jail)

    return [*LINES, *_strings_in("guard/test_shell.py")], check


@target
def hooks():
    """Events have the fields that agents send, with any text in them."""
    from lean_ctx import hooks

    def check(data):
        line, _, rest = data.decode(errors="replace").partition("\n")
        event = {
            "session_id": line[:20],
            "agent_id": line[20:24],
            "tool_use_id": line[:9],
            "cwd": os.getcwd(),
            "prompt": rest,
            "tool_name": "Bash",
            "tool_input": {"command": line.replace("\0", "")},
            "tool_response": {"stdout": rest},
        }
        for name, happened in (
            ("memory", "UserPromptSubmit"),
            ("codex-pretooluse", "PreToolUse"),
            ("claude-posttooluse", "PostToolUse"),
            ("observe", "PreToolUse"),
        ):
            json.dumps(hooks.answer(name, event | {"hook_event_name": happened}, ["claude"]))

    from lean_ctx.memory import entries, store

    with store.opened(".") as memory:
        for text in ("The cache is Redis", "Run make check before a push", "缓存用 Redis"):
            entries.remember(memory, text)
    printed = 'why is the "cache" slow in fooBar_baz.py, on 3 May? 缓存\n'.encode() * 3
    return [b"%b\n%b" % (line.replace(b"\n", b";"), printed) for line in LINES], check


@target
def memory_import():
    """What is accepted can be exported, and importing that export adds nothing."""
    from lean_ctx.memory import erasing, handoffs, sessions, store, transfer

    def exported(memory):
        return [line.encode() for line in transfer.export(memory)]

    def check(data):
        try:
            records = transfer.parse(data.split(b"\n"))
        except LeanCtxError:
            return
        with store.opened(".") as memory:
            memory.db.execute("PRAGMA synchronous = OFF")
            erasing.forget_all(memory)
            try:
                transfer.load(memory, records)
            except LeanCtxError:
                return
            assert not transfer.load(memory, transfer.parse(exported(memory)))["added"]
            list(map(handoffs.as_text, handoffs.listed(memory)))
            sessions.as_text(sessions.latest(memory))

    with store.opened(".") as memory:
        transfer.load(memory, transfer.parse([b'{"text": "a: b", "tags": "c", "sources": "d"}']))
        sessions.save(memory, sessions.Session("task", ["found"], [], ["a.py"]))
        handoffs.acknowledge(memory, handoffs.commit(memory, handoffs.Work("goal")).id, "note")
        return exported(memory), check


@target
def outline():
    """The first byte chooses the file's name."""
    from lean_ctx.files.outline import locks
    from lean_ctx.files.read import MODES, read

    samples = [*sorted((ROOT / "tests/files/samples").glob("shop.*")), ROOT / "pyproject.toml"]
    seeds = {file.name: file.read_bytes()[:1500] for file in [*samples, ROOT / "README.md"]}
    seeds |= {
        "a.json": b'{"a": [1, {"b": null}], // c\n"d": {}}',
        "a.yaml": b"a:\n  - b: [1] # c\n",
    }
    seeds |= dict.fromkeys(locks.ENTRIES, b'[[package]]\nname = "a"\nversion = "1"\n')
    names = list(seeds)

    def check(data):
        file = Path(names[sum(data[:1]) % len(names)])
        file.write_bytes(data[1:])
        for options in (*({"mode": mode} for mode in MODES if mode != "diff"), {"symbol": "Cart"}):
            with suppress(LeanCtxError):
                assert read(file, task="add item", budget=200, **options).text

    return [bytes([names.index(name)]) + seed for name, seed in seeds.items()], check


@target
def line_ranges():
    from lean_ctx.files.excerpts import line_ranges
    from lean_ctx.files.source import Source

    source = Source(Path("a"), b"".join(b"line number %d\n" % line for line in range(1, 31)))

    def check(data):
        with suppress(LeanCtxError):
            shown = re.findall(r"(?m)^line number (\d+)$", line_ranges(source, _text(data))[0])
            assert shown and shown == sorted(set(shown), key=int)

    return [b"3,8-9", b"L10..L20", b"-5, 7:"], check


@target
def search():
    """The first line is the expression. The lines found are those that it matches."""
    from lean_ctx.files.matching import Matcher

    def check(data):
        pattern, _, text = data.decode(errors="ignore").partition("\n")
        lines = text.removesuffix("\n").split("\n") if text else []
        with suppress(LeanCtxError, TimeoutError):
            matcher = Matcher(pattern[1:], ignore_case=pattern[:1] == "i")
            found = [text.encode()[:at].count(b"\n") for at in matcher.line_starts(text.encode())]
            assert found == [n for n, line in enumerate(lines) if matcher.find(line.rstrip("\r"))]

    patterns = [r"def \w+_name\(", "(?i)todo|fix(me)?", r"^a[b-d]{2}\.x*$", r"(?:ab|cd)+(?!e)\b"]
    text = "def a_name(\nTODO\r\nabc.x\nabcd é\n"
    return [f"{case}{pattern}\n{text}".encode() for pattern in patterns for case in "i "], check


@target
def tokens():
    from lean_ctx.tokens import count
    from tests.support import tiktoken_count

    tiktoken_count("")

    def check(data):
        text = data.decode(errors="ignore")
        assert count(text) == tiktoken_count(text)

    return [*LINES, "He'LL say ǅ, é́ and ſ: 缓存 ٣٤٥٦ 🙂\u2028\x85\x1c \r\n/".encode()], check
