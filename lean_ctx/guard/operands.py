"""Finds the arguments of a command that name files, and takes them through the jail."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

import rignore

from lean_ctx.guard.jail import Jail, Refused
from lean_ctx.guard.words import LONGEST_PATH, Argument, Word, scan


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TEXT_ONLY = _names(""": basename command dirname echo exit expr false printf read seq set sleep tr
    true type which where write-host write-output where-object foreach-object select-object
    sort-object get-command join-path split-path""")
_GREPS = _names("grep egrep fgrep")
_PATTERN_FIRST = _GREPS | _names("rg sed awk jq yq fd select-string")
_SHOWS_CONTENT = (_PATTERN_FIRST - {"fd"}) | _names("""base64 cat cmp column comm cp cut diff fold
    head hexdump less mv nl od paste rev sort strings tac tail uniq xxd get-content""")
_WRITES = _names("chmod ln mkdir mv rm rmdir tee touch truncate")
_SEARCH_TEXT = """-e --regexp -A -B -C -m --include --exclude --exclude-dir -g --glob --iglob -t
    --type --max-count --context"""
# Options whose value is text, however much it looks like a path.
_TEXT_OPTIONS = {
    **dict.fromkeys(_GREPS, _names(_SEARCH_TEXT)),
    "rg": _names(f"{_SEARCH_TEXT} -r --replace -T -E -M -j"),
    "sed": _names("-e --expression"),
    "awk": _names("-F -v -e"),
    "cut": _names("-d -f -c -b --delimiter"),
    "sort": _names("-t -k"),
    "paste": _names("-d"),
    "column": _names("-s"),
    "fd": _names("-e -t -E -d"),
    "find": _names("-name -iname -path -ipath -regex -iregex -printf -wholename"),
    "git": _names("-m --message --grep --author -S -G --format --pretty -e --exclude"),
    "pytest": _names("-k -m"),
    "select-string": _names("-pattern"),
}
_FILE_OPTIONS = _names("-f --file")
_OUTPUT_OPTIONS = _names("--output --target-directory")
_DEVICE = re.compile(r"/dev/(?:null|zero|u?random|std(?:in|out|err)|fd/\d+)|(?i:nul)|-|")
_DEPENDENCIES = _names(".git .venv venv node_modules .tox site-packages")


def _names_a_file(path: str) -> bool:
    """`/api/users` is taken for text, and `/etc/new/file` for a path."""
    full = Path(os.path.normpath(path))
    return os.path.lexists(path) or any(map(os.path.lexists, full.parents[:-1]))


class Operands:
    def __init__(self, jail: Jail, folder: Path) -> None:
        self.jail = jail
        self.folder = folder

    def file(self, word: Word, *, write: bool = False) -> None:
        """`word` is a file for certain."""
        if not word.fed and not _DEVICE.fullmatch(word.certain()):
            (self.jail.write if write else self.jail.read)(self.folder / word.text)

    def perhaps_file(self, text: str) -> None:
        """Also behind `name=`, `@`, `HEAD:` or a one-letter option."""
        parts = {text, *re.split(r"[=@:,]", text), text[2:] if text[:1] == "-" else ""}
        if "://" in text or len(parts) > 100:
            parts = {text, text.partition("file://")[2]}
        for part in (it for it in parts if 0 < len(it) < LONGEST_PATH):
            path = os.path.join(self.folder, os.path.expanduser(part))
            outward = os.path.isabs(part) or part[0] == "~" or os.sep in part or "/" in part
            wanted = part.strip("/") or part == text
            if wanted and (os.path.lexists(path) or (outward and _names_a_file(path))):
                self.file(Word(path if part[0] == "~" else part))

    def check(self, name: str, words: Sequence[Word], *, feeds: bool) -> None:
        """With `feeds`, what is echoed may become another command's arguments."""
        if name in _TEXT_ONLY and not (feeds and name in ("echo", "printf")):
            return
        texts = _TEXT_OPTIONS.get(name, frozenset())
        certain = name in _SHOWS_CONTENT or name in _WRITES
        valued = texts | (_FILE_OPTIONS if name in _PATTERN_FIRST else frozenset())
        arguments = list(scan(words, valued))
        files = _files(name, arguments)
        places, given = {it.index for it in files}, {it.option for it in arguments}
        for argument in arguments:
            if argument.option in texts or (not argument.option and argument.index not in places):
                continue
            word = argument.value or words[argument.index]
            if argument.option in _OUTPUT_OPTIONS and argument.value:
                self.file(word, write=True)
            elif certain and not argument.option:
                self.file(word, write=_is_written(name, given, last=argument is files[-1]))
            elif word.known:
                self.perhaps_file(word.text)

    def check_sweep(self, name: str, words: Sequence[Word], only: Sequence[str]) -> None:
        """A command that prints the files of a whole folder must not meet a closed one.

        `only` holds the `-name` patterns of a `find` that supplies the files.
        """
        if name not in _SHOWS_CONTENT:
            return
        arguments = list(scan(words, _TEXT_OPTIONS.get(name, ())))
        given = {it.option for it in arguments}
        fed = any(word.fed for word in words)
        searches = name in _GREPS or name == "rg"
        recursive = name == "rg" or given & {"-r", "-R", "-a", "--recursive"}
        if not (fed or (recursive and (searches or name in ("diff", "cp")))):
            return
        if searches and given & {"-l", "-L", "-c", "-q", "--files", "--files-with-matches"}:
            return
        operands = [it.value.text for it in _files(name, arguments) if it.value and not fed]
        everything = name != "rg" or bool(given & {"-u", "-.", "--hidden", "--no-ignore"})
        wanted = [*_values(arguments, "--include", "-g", "--glob"), *(only if fed else ())]
        unwanted = [*_values(arguments, "--exclude"), *(it[1:] for it in wanted if it[:1] == "!")]
        wanted = [it for it in wanted if it[:1] != "!"]
        skipped = _DEPENDENCIES | {*_values(arguments, "--exclude-dir")}
        for top in operands or ["."]:
            for path in _walk(self.folder / top, skipped, everything=everything or bool(wanted)):
                chosen = _matches(path, wanted or ["*"]) and not _matches(path, unwanted)
                if chosen and not self.jail.permits(Path(path)):
                    raise Refused(
                        f"It would read {os.path.relpath(path, self.folder)}, which is closed. "
                        "Use ctx_search, or name the files or their type."
                    )


def _matches(path: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(os.path.basename(path), os.path.basename(it)) for it in patterns)


def _values(arguments: Sequence[Argument], *options: str) -> list[str]:
    return [it.value.text for it in arguments if it.option in options and it.value]


def _files(name: str, arguments: Sequence[Argument]) -> list[Argument]:
    operands = [it for it in arguments if not it.option]
    given = {it.option for it in arguments}
    elsewhere = {"-e", "--regexp", "--expression", "-pattern", "--files", *_FILE_OPTIONS}
    if name in ("jq", "yq", "fd"):
        elsewhere = {"-f"}
    if name == "sed":  # macOS: sed -i '' SCRIPT
        operands = [it for it in operands if it.value != Word("")]
    return operands[1:] if name in _PATTERN_FIRST and not given & elsewhere else operands


def _is_written(name: str, given: set[str], *, last: bool) -> bool:
    in_place = name in ("sed", "yq") and given & {"-i", "--in-place", "--inplace"}
    names_output = (name == "sort" and "-o" in given) or (name == "cp" and (last or "-t" in given))
    return name in _WRITES or bool(in_place) or names_output


def _walk(top: Path, skipped: frozenset[str], *, everything: bool) -> Iterator[str]:
    if not top.is_dir():
        return
    if not everything:
        yield from (str(path) for path in rignore.walk(top.resolve()) if not path.is_dir())
        return
    for folder, subfolders, files in os.walk(top.resolve()):
        subfolders[:] = [it for it in subfolders if it not in skipped]
        yield from (os.path.join(folder, file) for file in files)
