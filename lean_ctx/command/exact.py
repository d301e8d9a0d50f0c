"""Output that was asked for as exact, or that the caller shaped."""

from lean_ctx.command.tool import Tool, program_name

_READERS = {"cat", "head", "tail", "sed", "zcat", "get-content", "gc", "type"}
_ALWAYS = {
    *("tac", "nl", "bat", "batcat", "awk", "gawk", "mawk", "jq", "yq", "xmllint", "cut", "tr"),
    *("sort", "uniq", "paste", "join", "comm", "column", "fold", "fmt", "rev", "iconv", "tee"),
    *("xxd", "od", "hexdump", "base64", "strings", "dd", "gzip", "gunzip", "xz", "xzcat", "zstd"),
    *("md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "b2sum", "cksum", "openssl", "gpg"),
    *("less", "more", "expand", "unexpand", "base32", "bzcat", "json.tool", "pydoc", "man"),
    *("env", "printenv", "pwd", "which", "realpath", "readlink", "date", "envsubst", "mktemp"),
    *("git cat-file", "git rev-parse", "git rev-list", "git hash-object", "git ls-tree"),
    *("git for-each-ref", "git show-ref", "git config", "git format-patch", "git archive"),
    *("git diff-tree", "git diff-index", "git merge-base", "git ls-remote", "git credential"),
    *("go env", "pip freeze", "uv pip freeze", "uv export", "pg_dump", "mysqldump", "lean-ctx"),
    *("uv pip compile", "poetry export", "conda env export", "npm pkg", "npm config"),
}
_WITH_FLAG = {
    "git": ("-z",),
    "node": ("-p", "--print"),
    **dict.fromkeys(("gcc", "g++", "cc", "c++", "clang", "clang++"), ("-E", "-M", "-MM")),
    **dict.fromkeys(("perl", "ruby"), ("-n", "-p")),
    "tar": ("-O", "--to-stdout"),
    "unzip": ("-p",),
}
# Without one of these flags they print the code that they make.
_WITHOUT_FLAG = {
    "prettier": ("-c", "--check", "-w", "--write", "-l", "--list-different"),
    "esbuild": ("--outfile", "--outdir"),
    **dict.fromkeys(("gofmt", "goimports", "gofumpt", "shfmt"), ("-l", "-w", "-d")),
    "clang-format": ("-i", "-n", "--dry-run"),
}
_ANY_PROGRAM = ("--porcelain", "--null", "-print0", "--print0", "--jq", "--template", "--help")
_TEMPLATE_OPTIONS = ("--format", "--pretty", "--printf", "-printf", "--output", "-o", "-f")
_TEMPLATE_SIGNS = ("%", "{{", "${", "jsonpath", "custom-columns")
_REMOTE = {"docker", "podman", "kubectl", "docker-compose", "wsl"}
_GENERATORS = {"echo", "printf", "seq", "yes", "write-output", "write-host"}
_INLINE_CODE = {"python": "-c", "node": "-e", "ruby": "-e", "perl": "-e", "php": "-r", "bun": "-e"}
_PRINTING = ("print", "stdout", "console.", "help(", "subprocess", "system(", "child_process")


def _is_log(path: str) -> bool:
    name = path.lower().replace("\\", "/").rstrip("0123456789").removesuffix(".")
    return name.endswith((".log", ".log.gz", "nohup.out")) or name.startswith("/var/log/")


def reads_logs(tool: Tool) -> bool:
    if tool.program not in _READERS:
        return False
    files = [operand for operand in tool.operands if not operand.isdigit()]
    if tool.program == "sed":
        script, *files = files or [""]
        if not tool.has("-n") or script.strip("0123456789,$") != "p":
            return False
    return bool(files) and all(map(_is_log, files))


def _has_template(arguments: list[str]) -> bool:
    return any(
        word.startswith(_TEMPLATE_OPTIONS)
        and any(sign in (word if "=" in word else following) for sign in _TEMPLATE_SIGNS)
        for word, following in zip(arguments, [*arguments[1:], ""], strict=False)
    )


def edits_in_place(tool: Tool) -> bool:
    return tool.program in ("sed", "perl") and tool.has("-i", "--in-place")


def is_exact(tool: Tool) -> bool:
    if edits_in_place(tool):
        return False
    if tool.program in _READERS:
        return not reads_logs(tool)
    if not _ALWAYS.isdisjoint(tool.commands()) or _has_template(tool.arguments):
        return True
    if tool.program in _REMOTE and not {"exec", "run"}.isdisjoint(tool.operands[:2]):
        started = (program_name(word.partition(" ")[0]) for word in tool.operands[2:])
        return any(name in _READERS or name in _ALWAYS for name in started)
    if "git show" in tool.commands() and any(
        ":" in word.removeprefix(":/") for word in tool.operands
    ):
        return True  # REVISION:PATH prints a file
    if tool.program == "tar" and any(word.isalpha() and "O" in word for word in tool.arguments[:1]):
        return True  # `tar xOf`, with no dash
    if tool.program in _WITHOUT_FLAG and not tool.has(*_WITHOUT_FLAG[tool.program]):
        return True
    return tool.has(*_ANY_PROGRAM, *_WITH_FLAG.get(tool.program, ()))


def is_callers_own(tool: Tool, line: str) -> bool:
    """The caller wrote this output's every line, but may not have foreseen its size."""
    if tool.program not in _INLINE_CODE:
        return tool.program in _GENERATORS
    is_inline = tool.arguments[:1] == ["-"] or _INLINE_CODE[tool.program] in tool.arguments[:2]
    # Agents edit files with such code. If it cannot print, it is a program like any other.
    may_print = tool.program not in ("python", "node") or any(word in line for word in _PRINTING)
    return is_inline and may_print and not edits_in_place(tool)
