"""Ways to hand a listed program code or another command, which the allowlist would not see."""

import re
from collections.abc import Callable, Sequence

from lean_ctx.guard.jail import Refused
from lean_ctx.guard.words import Word, leading_options, scan

_NODE = (
    "-e -p -i --eval --print --interactive",
    "-r --require --import --loader --env-file --input-type -C --conditions",
    "--test --run --check -c",
)
# For each interpreter: options that take code, options with a value, options that need no script.
_INTERPRETERS = {
    **dict.fromkeys(("python", "py", "pypy"), ("-c -i", "-c -W -X", "--list")),
    **dict.fromkeys(("node", "nodejs", "tsx", "ts-node", "bun"), _NODE),
    "ruby": ("-e", "-e -I -r -C", ""),
    "perl": ("-e -E -M -m", "-I", ""),
    "php": ("-r -a -B -R -E --run", "-d -c", "-m -i -S --ini"),
    "lua": ("-e -i", "-l", ""),
    "rscript": ("-e", "", ""),
    "osascript": ("-e", "-l", ""),
}
_ONLY_TELLS = {"-V", "-v", "--version", "-h", "--help"}
_CODE_ON_STDIN = re.compile(r"-|/dev/.*|/proc/.*|data:.*", re.DOTALL)
_PLAIN_MODULES = {"build", "compileall", "doctest", "json", "json.tool", "py_compile", "unittest"}
_PLAIN_MODULES |= {"site", "sysconfig", "venv"}
# Matched against the arguments, each after a NUL.
_ESCAPES = {
    name: re.compile(expression.replace("<", "\0").replace(">", "(?![^\0])"), re.DOTALL)
    for name, expression in {
        "deno": r"^$|<(?:eval|repl|-)>|<data:",
        "bun": r"^<(?:exec|repl)>|^<run<->",
        "yarn": r"^<node>", "pnpm": r"^<(?:node|sh|bash)>", "npm": r"^<explore>|<--script-shell",
        "hatch": r"^<(?:run|shell)<(?:python|sh|bash)>", "poetry": r"^<shell>",
        "make": r"<(?:--eval|-E|\.?SHELL(?:FLAGS)?:?=|\w+!=)|<(?:-f<?|--\w*file[=<])(?:->|/dev/)"
                r"|\$[({]shell",
        "just": r"<(?:-c|--command|--shell)\b", "cmake": r"<-E<(?!echo>|capabilities>)",
        "go": r"<--?(?:exec|toolexec|vettool)\b", "cargo": r"<--config\b",
        "gcc": r"<-wrapper>", "mix": r"^<(?:eval|cmd)>|^<run<.*-e>", "rake": r"<(?:-[eEp]|--exec)",
        "rg": r"<--(?:pre|hostname-bin)(?:=|>)", "sort": r"<--co",
        "find": r"<-delete>", "fd": r"<-[a-zA-Z]+[xX]>|<-[xX][^<]",
        "printf": r"^<-v", "set": r"^$|<-[a-zA-Z]*k",
        "jq": r"\$ENV\b|<env>", "yq": r"\bload\w*\(",
    }.items()
}  # fmt: skip
_GIT_ESCAPES = {
    "rebase": "-x --exec", "difftool": "", "mergetool": "", "filter-branch": "", "instaweb": "",
    "credential": "", "daemon": "", "send-email": "", "grep": "-O --open-files-in-pager",
    "clone": "-u -c --config --upload-pack --template", "archive": "--exec",
    **dict.fromkeys(("fetch", "pull", "ls-remote"), "--upload-pack"),
    "push": "--receive-pack --exec", "submodule": "foreach",
}  # fmt: skip
_PLAIN_GIT_SETTING = re.compile(
    r"(?i)(?:user|color|advice|log|status|init\.defaultbranch|commit\.gpgsign|pull\.rebase"
    r"|core\.(?:quotepath|autocrlf)|diff\.(?:renames|noprefix|algorithm))(?:[.=].*)?"
    r"|core\.(?:pager|editor)=(?:cat|true)"
)
_AWK_LITERAL = re.compile(r'"(?:[^"\\]|\\.)*+"?|(?<![\w)\]\\])/(?:[^/\\\n ;]|\\.)++/')
_AWK_ESCAPE = re.compile(r"@|(?<!\|)\|(?!\|)|\bprint[^;}\n]{0,500}>")
# Looked for in literals too, since a quote inside a regular expression can hide where one ends.
_AWK_WORD = re.compile(r'\bsystem\s*\(|\b(?:getline|ENVIRON|ARGV)\b|\| *"\w')
_DELIMITED = r"(?:\\.|(?!(?P={0}))[^\\\n])*+(?P={0})"
_PLAIN_SED = re.compile(
    r"(?:[\s;{}!,$~+\d]|/(?:\\.|[^/\\\n])*+/[IM]?|[dDgGhHlnNpPqQxz=]|[abcit:T#][^\n;]*+"
    rf"|[sy](?P<mark>[^\\\n]){_DELIMITED.format('mark') * 2}[gpiImM\d]*+)*+"
)
_STEERING_VARIABLE = re.compile(
    r"(?i)PATH|PATHEXT|HOME|USERPROFILE|SHELL(?:OPTS)?|BASH\w*|ENV|ZDOTDIR|IFS|CDPATH|GLOBIGNORE"
    r"|PS4|(?:LD|DYLD|XDG|LEAN_CTX|LCTX)_\w+|\w*(?:PAGER|EDITOR|ASKPASS|_WRAPPER|_RUNNER|_SHELL)"
    r"|GIT_(?!AUTHOR_|COMMITTER_|TRACE$|TERMINAL_PROMPT)\w+|VISUAL|BROWSER|MAKEFLAGS|MAKEFILES"
    r"|PYTHON(?:STARTUP|INSPECT)|PERL5OPT|RUBYOPT|RIPGREP_CONFIG_PATH|NODE_OPTIONS|PSMODULEPATH"
)
_HARMLESS_VALUE = re.compile(r"cat|true|:|(?:--(?:max|no|enable|experimental-vm)[\w=-]+ ?)+")


def _refuse(what: str) -> Refused:
    return Refused(f"{what} runs inline code, or does what cannot be checked.")


def check_variable(name: str, value: str) -> None:
    changes_lookup = name.upper() in ("PATH", "HOME") or name.upper().startswith("LEAN_CTX")
    if _STEERING_VARIABLE.fullmatch(name) and (
        changes_lookup or not _HARMLESS_VALUE.fullmatch(value)
    ):
        raise Refused(f"Setting {name} changes what other commands do.")


def python_module(words: Sequence[Word]) -> list[Word]:
    """The command that `python -m pytest -q` amounts to. Empty for other uses of Python."""
    for argument in scan(words, ("-m", "-W", "-X")):
        if not argument.option:
            break
        if argument.option == "-m" and argument.value:
            module = argument.value.certain()
            joined = words[argument.index].text.partition("m")[2]  # as in -mpytest
            rest = words[argument.index + (1 if joined else 2) :]
            return [] if module in _PLAIN_MODULES else [Word(module.replace("_", "-")), *rest]
    return []


def _interpreter(name: str, words: Sequence[Word]) -> None:
    code, valued, standalone = (it.split() for it in _INTERPRETERS[name])
    module = ["-m"] if "-W" in valued else []
    for argument in scan(words, valued + module):
        word = words[argument.index].certain()
        if argument.option in code or "data:" in (argument.value.text if argument.value else ""):
            raise _refuse(f"`{name} {argument.option or word}`")
        if argument.option in module:
            return
        if not argument.option:
            if _CODE_ON_STDIN.fullmatch(word):
                break
            # An option that we don't know may have taken this word as its value.
            if argument.index == 0 or "." in word or name == "bun":
                return
    else:
        given = {word.text.partition("=")[0] for word in words}
        if given & {*standalone, *_ONLY_TELLS} - ({"-v"} if module else set()):
            return
    raise Refused(f"`{name}` without a script file runs inline code from its input.")


def _git_config(rest: Sequence[str]) -> None:
    key, *value = [it for it in rest if it[:1] != "-" and it not in ("get", "list", "set")] or [""]
    writes = value or {"-e", "--edit", "edit"} & {*rest}
    if writes and ({"--global", "--system"} & {*rest} or not _PLAIN_GIT_SETTING.fullmatch(key)):
        raise Refused("This `git config` can make git run other commands.")


def _git(words: Sequence[Word]) -> None:
    options, start = leading_options(words, ("-c", "-C", "--git-dir", "--work-tree"))
    for option in options:
        setting = option.value.text if option.value else ""
        plain = option.option == "-c" and _PLAIN_GIT_SETTING.fullmatch(setting)
        if option.option in ("-c", "--config-env", "--exec-path") and not plain:
            raise _refuse(f"`git {option.option} {setting}`")
    command, *rest = [word.text for word in words[start:]] or [""]
    if command == "config":
        _git_config(rest)
    if command not in _GIT_ESCAPES:
        return
    escapes = _GIT_ESCAPES[command].split()
    given = scan(words[start + 1 :], ("-e", "-b", "-s", "-X"))
    spelled = (it.option or words[start + 1 + it.index].text for it in given)
    # git accepts any unambiguous beginning of a long option.
    if not escapes or any(
        escape == it or (it[:2] == "--" and it[3:] and escape.startswith(it))
        for it in spelled
        for escape in escapes
    ):
        raise _refuse(f"This `git {command}`")


def _programs(words: Sequence[Word], valued: Sequence[str]) -> list[str]:
    """The scripts of sed or awk. Those in a file are the project's own."""
    arguments = list(scan(words, ("-e", "-f", "--expression", "--source", "--file", *valued)))
    files = [it.value.certain() for it in arguments if it.option in ("-f", "--file") and it.value]
    if any(map(_CODE_ON_STDIN.fullmatch, files)):
        raise _refuse("A script on standard input")
    options = ("-e", "--expression", "--source")
    scripts = [it.value for it in arguments if it.option in options]
    if not scripts and not files:
        scripts = [it.value for it in arguments if not it.option and it.value != Word("")][:1]
    return [script.certain() for script in scripts if script]


def _awk(words: Sequence[Word]) -> None:
    for script in _programs(words, ("-F", "-v")):
        if _AWK_WORD.search(script) or _AWK_ESCAPE.search(_AWK_LITERAL.sub("", script)):
            raise _refuse("This awk program")


def _sed(words: Sequence[Word]) -> None:
    if not all(map(_PLAIN_SED.fullmatch, _programs(words, ("-l",)))):
        raise Refused("This sed script may run a command or open a file (e, r, w).")


_CHECKS: dict[str, Callable[[Sequence[Word]], None]] = {
    "git": _git,
    **dict.fromkeys(("awk", "gawk", "mawk"), _awk),
    **dict.fromkeys(("sed", "gsed"), _sed),
}


def check(name: str, words: Sequence[Word]) -> None:
    joined = "".join(f"\0{word.text}" for word in words)
    if name in _ESCAPES and (found := _ESCAPES[name].search(joined)):
        raise _refuse(f"`{name}{found[0].replace('\0', ' ')}`")
    if name in _INTERPRETERS:
        _interpreter(name, words)
    elif name in _CHECKS:
        _CHECKS[name](words)
