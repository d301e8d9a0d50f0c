"""Whether a command would open a pager, were its output to reach the terminal directly."""

import os

from lean_ctx import paths
from lean_ctx.command.tool import Tool, find_tool

# The variable that each program prefers to PAGER, and whether it pages when neither is set.
_PAGERS = {
    "git": ("GIT_PAGER", True),
    "gh": ("GH_PAGER", False),
    "glab": ("GLAB_PAGER", False),
    "aws": ("AWS_PAGER", True),
    "psql": ("PSQL_PAGER", True),
    "bat": ("BAT_PAGER", True),
    "pydoc": ("MANPAGER", True),
    "jj": ("JJ_PAGER", True),
    "hg": ("PAGER", True),
    **dict.fromkeys(("systemctl", "journalctl", "coredumpctl"), ("SYSTEMD_PAGER", True)),
}
_GIT_PAGES = {
    *("log", "show", "diff", "blame", "annotate", "grep", "shortlog", "reflog", "range-diff"),
    *("whatchanged", "help", "branch", "tag", "config", "stash list", "stash show"),
}
_OFF = ("", "cat", "/bin/cat", "/usr/bin/cat")


def opens_pager(words: list[str]) -> bool:
    tool = find_tool(words)
    if tool.has("--help") and tool.program == "git":
        return True
    if tool.program not in _PAGERS or tool.has("--no-pager", "--no-cli-pager"):
        return False
    variable, by_default = _PAGERS[tool.program]
    if os.environ.get(variable) in _OFF:
        return False
    pager = os.environ.get(variable, os.environ.get("PAGER", "less" if by_default else ""))
    if tool.program == "git":
        return _git_pages(tool, pager)
    return pager not in _OFF


def _git_pages(tool: Tool, pager: str) -> bool:
    if not tool.operands:
        return False
    words = tool.operands[:2]
    options = tool.arguments[: tool.arguments.index(words[0])]
    if "-P" in options:
        return False
    settings = _git_settings(options, words[0])
    if "GIT_PAGER" not in os.environ:
        pager = settings.get("core.pager", pager)
    own = settings.get(f"pager.{words[0]}")
    if alias := settings.get(f"alias.{words[0]}"):
        words = [*alias.split(), *words[1:]][:2]
    own = settings.get(f"pager.{words[0]}") if own is None else own
    if own in ("false", "no", "off", "0", *_OFF):
        return False
    if own not in (None, "true", "yes", "on", "1"):
        return True
    asked = own or "-p" in options or "--paginate" in options or words[0].startswith("!")
    return pager not in _OFF and bool(asked or {words[0], " ".join(words)} & _GIT_PAGES)


def _git_settings(options: list[str], subcommand: str) -> dict[str, str]:
    """Asks git, but only if a config file may have something to say."""
    home = os.path.expanduser("~")
    project = os.path.join(paths.project_root(os.getcwd()), ".git")
    files = (
        "/etc/gitconfig",
        os.path.join(home, ".gitconfig"),
        os.path.join(os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config", "git", "config"),
        os.path.join(project, "config"),
    )
    text = "".join(map(_squeezed, files))
    elsewhere = options or os.path.isfile(project) or any("GIT_CONFIG" in n for n in os.environ)
    if not (elsewhere or "pager" in text or "[include" in text or f"\n{subcommand}=" in text):
        return {}
    import subprocess

    keys = r"^(core\.pager|pager\.|alias\.)"
    asking = [paths.program("git") or "git", *options, "config", "-z", "--get-regexp", keys]
    answer = subprocess.run(asking, capture_output=True, stdin=subprocess.DEVNULL).stdout
    entries = (entry.partition("\n") for entry in os.fsdecode(answer).split("\0"))
    return {key: value if has_value else "true" for key, has_value, value in entries}


def _squeezed(path: str) -> str:
    try:
        with open(path, encoding="latin-1") as file:
            return file.read().lower().replace(" ", "").replace("\t", "")
    except OSError:
        return ""
