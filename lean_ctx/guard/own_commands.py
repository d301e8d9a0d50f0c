"""What an agent may ask of lean-ctx itself: nothing that sets, trusts, approves or runs."""

from collections.abc import Sequence

from lean_ctx.guard.jail import Refused
from lean_ctx.guard.words import Word

_ANY_ARGUMENTS = {
    "read",
    "search",
    "tree",
    "show",
    "compress",
    "gain",
    "wrapped",
    "doctor",
    "status",
}
_SUBCOMMANDS = {
    "config": {"show", "path", "validate"},
    "memory": {"add", "search", "list", "show", "export", "save", "resume", "checkpoint"},
    "handoff": {"create", "preview", "commit", "show", "list", "acknowledge", "outcome"},
    "scope": {"show", "list"},
    "review": {"list", "show"},
    "patterns": {"list", "which", "verify"},
    "tools": {"health"},
}
_CHANGING_OPTIONS = ("--fix", "--reset", "--svg", "--scope", "--conversation")
_WHOLE = (["--version"], ["--help"], ["-h"], ["allow"], ["allow", "--list"], ["discover"])


def check(words: Sequence[Word]) -> None:
    texts = [word.certain() for word in words]
    command, subcommand = [*texts, "", ""][:2]
    harmless = command in _ANY_ARGUMENTS or subcommand in _SUBCOMMANDS.get(command, ())
    if texts in _WHOLE or (harmless and not any(it.startswith(_CHANGING_OPTIONS) for it in texts)):
        return
    raise Refused(
        "Only the user may run lean-ctx commands that change settings, grant trust or approval, "
        "or run another command."
    )
