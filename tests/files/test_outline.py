import ast
import json
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

from lean_ctx.files.listings import signatures
from lean_ctx.files.outline import outline_of, syntax
from lean_ctx.files.outline.model import descend
from lean_ctx.files.read import read
from lean_ctx.files.source import load
from lean_ctx.tokens import count
from tests.support import need

SAMPLES = sorted((Path(__file__).parent / "samples").glob("shop.*"))
each_language = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix[1:])
LIBRARY = Path(sysconfig.get_path("stdlib"))


def listing(path):
    return signatures(outline_of(load(path)))


def symbols(path):
    return [symbol for _, symbol in descend(outline_of(load(path)).symbols)]


def plain(text):
    return text.lower().replace("_", "")


def test_there_is_a_sample_of_each_language():
    assert len(SAMPLES) == 19


@each_language
def test_signatures_are_whole_and_hold_no_body(sample):
    text = plain(read(sample, "signatures").text)
    (line,) = (line for line in text.splitlines() if "additem" in line)
    assert sample.suffix == ".sh" or re.search("name.*price", line)
    assert "checkout" in text and "limit" in text
    assert not re.search("secretlocal|comment|printed|understood", text)


@each_language
def test_map_names_the_imports_and_the_api(sample):
    text = plain(read(sample, "map").text)
    assert re.match("imports: .*(money|decimal)", text)
    assert "cart" in text or "additem" in text
    assert "secretlocal" not in text


@each_language
def test_a_symbol_is_its_own_lines(sample):
    name = re.search("add_?item", sample.read_text(), re.IGNORECASE)[0]
    text = plain(read(sample, symbol=name).text)
    assert "a comment" in text and "secretlocal" in text
    assert "checkout" not in text and "limit" not in text


@each_language
def test_aggressive_drops_comments_and_keeps_code(sample, make):
    padded = sample.read_text().replace("a comment", "a comment that runs on" * 5)
    text = read(make({sample.name: padded}), "aggressive").text
    assert "a comment" not in text and "\n\n" not in text
    assert {line for line in padded.splitlines() if "secret" in line} <= set(text.splitlines())


@each_language
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_has_the_same_outline(sample, encoding, make):
    saved = make({sample.name: sample.read_text().replace("\n", "\r\n").encode(encoding)})
    assert listing(saved) == listing(sample)
    assert read(saved, "map").text == read(sample, "map").text


def test_signatures_have_what_ctags_finds():
    command = [need("ctags"), "--output-format=json", "--fields=+nK", "-f", "-", *SAMPLES]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    tags = [json.loads(line) for line in output.splitlines()]
    tags = [tag for tag in tags if tag["kind"] not in ("package", "script")]
    assert len(tags) > 80
    missed = [
        (tag["path"], tag["name"])
        for tag in tags
        if not re.match("secret|__anon|anonymous", tag["name"], re.IGNORECASE)
        and tag["name"].replace("operator ", "operator") not in listing(Path(tag["path"]))
    ]
    assert missed == []


@pytest.mark.parametrize("package", ["asyncio", "email", "unittest"])
def test_real_packages_against_ast_and_the_share_of_a_map(package):
    files = list((LIBRARY / package).glob("*.py"))
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    for file in files:
        found = {(symbol.name, symbol.head.start) for symbol in symbols(file)}
        nodes = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, kinds)]
        assert {(node.name, node.lineno) for node in nodes} <= found, file
    maps = [read(file, "map") for file in files]
    assert sum(count(each.text) for each in maps) <= sum(each.raw_tokens for each in maps) / 10


def test_a_map_leaves_out_what_is_private(make):
    body = "{\n" + "  work(1, 2, 3);\n" * 40 + "}\n"
    file = make({"a.js": f"function inner() {body}function shown(a) {body}export {{ shown }};\n"})
    assert read(file, "map").text.startswith("43-84 function shown(a)\n")
    assert "inner" not in read(file, "map").text


def test_commonjs_exports_are_listed(make):
    file = make({"a.js": "module.exports = {\n  one,\n  two: 2,\n  three() {},\n};\n"})
    assert [symbol.name for symbol in symbols(file)] == ["module.exports", "one", "two", "three"]


def test_definitions_survive_a_syntax_error_and_the_reader_is_told(make):
    body = "    value = compute(1, 2, 3) + other(4, 5, 6)\n" * 5
    file = make({"a.py": f"def one(:\n{body}    x = (\ndef two(a):\n{body}class Three:\n{body}"})
    text = read(file, "signatures").text
    assert all(word in text for word in ("def one", "def two(a)", "class Three", "not understood"))


def test_c_whose_branches_split_a_function(make):
    source = "#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n return 1;\n}\n"
    source += "struct s {\n COMMON_FIELDS\n};\nenum {\n LAST_ONE\n};\n"
    source += "enum e {\n ONE,\n#define ONE ONE\n TWO\n};\nAPI_CALL int g(void) { return 2; }\n"
    names = {symbol.name for symbol in symbols(make({"a.c": source}))}
    assert names == {*"fseg", "enum", "ONE", "TWO", "LAST_ONE"}


def test_a_script_is_known_by_its_first_line(make):
    assert listing(make({"tool": "#!/usr/bin/env python3\ndef main(): pass\n"})) == "2 def main()\n"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.md",
            "---\ntitle: x\n---\n# One\n```sh\n# no\n```\nTwo\n---\ntext\n# Three\n",
            "4-10 # One\n 8-10 ## Two\n11 # Three\n",
        ),
        (
            "a.json",
            '{\n // why\n "a": {\n  "b": 1\n },\n "c": [\n  1,\n  2\n ]\n}\n',
            "3-5 a\n 4 b: 1\n6-9 c [2 items]\n",
        ),
        ("a.yml", "a:\n  b: 1\nc:\n  - 1\n  - 2\n", "1-2 a\n 2 b: 1\n3-5 c [2 items]\n"),
        ("a.toml", "a = 1\n[b.c]\nd = 2\n\n[[e]]\n", "1 a: 1\n2-3 [b.c]\n 3 d: 2\n5 [[e]]\n"),
    ],
)
def test_documents(make, name, content, expected):
    assert listing(make({name: content})) == expected


def test_the_first_item_stands_for_a_long_list(make):
    file = make({"rows.json": json.dumps([{"id": n} for n in range(500)], indent=1)})
    assert read(file, "signatures").text == "1-1502 [500 items; the first:]\n 3 id: 0\n"


# Written after each tool's format, since recording them would need every one of the tools.
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Cargo.lock", 'version = 4\n\n[[package]]\nname = "left"\nversion = "1.2.3"\n'),
        ("package-lock.json", '{\n "node_modules/a/node_modules/left": {\n  "version": "1.2.3"\n'),
        ("yarn.lock", '"left@^1", left@^1.2:\n  version "1.2.3"\n'),
        ("yarn.lock", '"left@npm:^1":\n  version: 1.2.3\n'),
        ("pnpm-lock.yaml", "packages:\n\n  left@1.2.3:\n    resolution: {integrity: x}\n"),
        ("bun.lock", '{\n  "packages": {\n    "left": ["left@1.2.3", "", {}, "x"],\n'),
        ("composer.lock", '{\n    "name": "left",\n    "version": "1.2.3",\n'),
        ("Pipfile.lock", f'{" " * 8}"left": {{\n{" " * 12}"version": "==1.2.3"\n'),
        ("Gemfile.lock", "GEM\n  specs:\n    left (1.2.3)\n      right (>= 1)\n"),
        ("mix.lock", '%{\n  "left": {:hex, :left, "1.2.3", "x"},\n}\n'),
        ("pubspec.lock", 'packages:\n  left:\n    source: hosted\n    version: "1.2.3"\n'),
        ("go.sum", "left v1.2.3 h1:x=\nleft v1.2.3/go.mod h1:y=\n"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_lock_files(make, name, content, end):
    (package,) = symbols(make({name: content.replace("\n", end)}))
    assert package.signature in ("left 1.2.3", "left v1.2.3")


def test_what_would_stall_or_crash_a_grammar_gets_no_outline(make, monkeypatch):
    monkeypatch.setattr(syntax, "SECONDS", 0.05)
    deep = "".join(f"{' ' * depth}a:\n" for depth in range(700))
    for file in (make({"a.lua": "a " * 200_000}), make({"a.yaml": deep})):
        assert read(file, "map").text.startswith("[no outline: ")
