"""Claude Code's hooks. Nothing is rewritten: its rules see the command that the model wrote."""

import io
import os
import re

from lean_ctx.hooks import lifecycle, reply
from lean_ctx.hosts import HOSTS
from lean_ctx.store import conversations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from lean_ctx.compress.plan import Plan
    from lean_ctx.hooks import Json
    from lean_ctx.run.present import Presenter

SHELL_TOOLS = ("Bash", "PowerShell")  # functions and the prefix reach only the first
PREFIX_VARIABLE = "CLAUDE_CODE_SHELL_PREFIX"
PREFIX_FILE = "lean-ctx-prefix.sh"
_TOO_SHORT = 80  # characters: the marker and the least gain leave nothing of such an output
MARKER = rb"\[lean-ctx: ~?\d+\xe2\x86\x92\d+ tok, -\d+%\]"
_TYPED = r"""(?s) && eval ((?:'[^']*+'|"[^"]*+"|\\.|[^\s'"\\])++)(?: \\?< /dev/null)? && pwd -P"""


def _has_prefix() -> bool:
    return os.environ.get(PREFIX_VARIABLE, "").endswith(PREFIX_FILE)


def session_start(event: Json, arguments: list[str]) -> None:
    """Claude Code runs CLAUDE_ENV_FILE before each command, so its functions see failures too."""
    from lean_ctx.run import aliases

    if path := os.environ.get("CLAUDE_ENV_FILE"):
        script = "" if _has_prefix() else aliases.hook_script()
        with open(path, "a+", encoding="utf-8", newline="\n") as file:
            file.seek(0)
            if script not in file.read():  # the hook runs again on resuming and compacting
                file.write(f"\n{script}")
    lifecycle.session_start(event, arguments, "claude")


def stays_raw(command: str, plan: Plan, excluded: tuple[str, ...]) -> bool:
    """Whether the model asks for raw output, or the user does for one of the programs."""
    programs = {source.part.tool.program for source in plan.sources}
    asks_for_raw = re.search("LEAN_CTX_DISABLED *=|lean-ctx-off", command)
    return bool(asks_for_raw or programs & {"lean-ctx", *excluded})


def _presenter(event: Json) -> Presenter | None:
    from lean_ctx.run.context import Context
    from lean_ctx.run.present import Presenter

    command, session = event["tool_input"]["command"], event["session_id"]
    context = Context("hook", host=HOSTS["claude"], conversation=session, folder=event["cwd"])
    context.reader = conversations.reader(session, event.get("agent_id") or "")
    presenter = Presenter(command, context)
    is_raw = stays_raw(command, presenter.plan, context.config.exclude_commands)
    return None if presenter.untouched or is_raw else presenter


def _is_compressed(output: BinaryIO) -> bool:
    """In a chain, the marker of one of our functions can be anywhere."""
    found = any(b"[lean-ctx: " in line and re.search(MARKER, line) for line in output)
    output.seek(0)
    return found


def post_tool_use(event: Json, arguments: list[str]) -> Json | None:
    """Compresses the output of a successful command that no function of ours has wrapped."""
    response, tool = event["tool_response"], event["tool_name"]
    if tool not in SHELL_TOOLS or (tool == "Bash" and _has_prefix()):
        return None
    if len(response["stdout"]) < _TOO_SHORT:
        return None
    if any(map(response.get, ("interrupted", "isImage", "backgroundTaskId"))):
        return None
    saved = response.get("persistedOutputPath")  # the event holds only the start of a long output
    raw = response["stdout"].encode(errors="replace")
    with open(saved, "rb") if saved else io.BytesIO(raw) as output:
        if _is_compressed(output) or not (presenter := _presenter(event)):
            return None
        from lean_ctx.run.hold import replay

        pieces: list[bytes] = []
        status = int("returnCodeInterpretation" in response)  # such as grep's "no match"
        replay(presenter, [output], status, lambda side, data: pieces.append(data))
    shown = b"".join(pieces)
    text = shown.decode(errors="replace").rstrip("\n")
    if not re.search(MARKER, shown[-100:]) or len(text) > HOSTS["claude"].character_limit(
        failed=False
    ):
        return None
    presenter.record(status)
    # With those keys, the model would get a preview of our text.
    kept = {key: value for key, value in response.items() if not key.startswith("persistedOutput")}
    return reply(event, updatedToolOutput={**kept, "stdout": text})


def prefix(arguments: list[str]) -> None:
    """Runs `SHELL -c SCRIPT`, where Claude Code's script holds the model's command in an `eval`."""
    import shlex

    from lean_ctx.run import entry

    typed = re.search(_TYPED, arguments[-1])
    if not typed or "LEAN_CTX_DISABLED=" in typed[1]:
        entry.main(["raw", *arguments])
    else:
        entry.main(["--via", "hook", "-c", *shlex.split(typed[1])], instead=arguments)
