"""Outlines of lock files: each package and its version."""

import re

from lean_ctx.files.outline.model import Kind, Outline, Symbol

_TOML = r'^\[\[packages?\]\]\s+name = "(.+)"(?:\s+version = "(.+)")?'
_NPM = r'^ ++"(?:[^"\n]*node_modules/)?([^"\n]+)": \{\s+(?:"name": .*\s+)?"version": "(.+)"'
ENTRIES = {
    **dict.fromkeys(("cargo.lock", "poetry.lock", "uv.lock", "pdm.lock", "pylock.toml"), _TOML),
    **dict.fromkeys(("package-lock.json", "npm-shrinkwrap.json"), _NPM),
    "yarn.lock": r'^"?(@?[^@\s"]+)@.*\s+version:? "?([^"\s]+)',
    "pnpm-lock.yaml": r"^  ['/]{0,2}(@?[^@\s']+)@([^:('\s]++).*\s+resolution:",
    "bun.lock": r'^    "[^"\n]+": \["(@?[^"@]+)@([^"]+)"',
    "composer.lock": r'^ ++"name": "(.+)",\s+"version": "(.+)"',
    "pipfile.lock": r'^ {8}"(.+)": \{\r?\n(?: {12}.*\n)*? {12}"version": "=*(.+)"',
    "gemfile.lock": r"^ {4}(\S+) \((.+)\)",
    "mix.lock": r'^  "([^"]+)": \{:\w+, [^,]+, "([^"]+)"',
    "pubspec.lock": r'^  (\w+):\r?\n(?: {4}.*\n)*? {4}version: "(.+)"',
    "go.sum": r"^(\S+) (v[^\s/]+) h1:",
}


def packages(name: str, text: str) -> Outline:
    symbols: list[Symbol] = []
    line, counted = 1, 0
    end = text.count("\n") + (not text.endswith("\n"))
    for match in re.finditer(ENTRIES[name], text, re.MULTILINE):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        if symbols:
            symbols[-1].last = line - 1
        signature = f"{match[1]} {match[2] or ''}".rstrip()
        symbols.append(Symbol(match[1], Kind.SECTION, signature, line, end, range(line, line + 1)))
    return Outline(symbols)
