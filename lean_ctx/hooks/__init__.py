"""`lean-ctx hook NAME`: reads an agent's event on stdin, and prints our answer if we have one."""

import json
import sys

from lean_ctx.store.log import log_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    type Json = dict[str, Any]

# NAME -> (module in this package, function). A function takes the event and the words after
# NAME, and returns the answer or None. Agents' files hold these names: never rename one.
HANDLERS = {
    "memory": ("memory", "recall"),
    "codex-pretooluse": ("codex", "pre_tool_use"),
    "codex-session-start": ("lifecycle", "session_start"),
    "observe": ("lifecycle", "observe"),
    "claude-session-start": ("claude", "session_start"),
    "claude-posttooluse": ("claude", "post_tool_use"),
    "claude-observe": ("lifecycle", "observe"),
}


def reply(event: Json, **fields: object) -> Json:
    """An answer to `event`, in the shape that Codex, Claude Code and Gemini CLI share."""
    return {"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **fields}}


def answer(name: str, event: Json, arguments: list[str]) -> Json | None:
    module, function = HANDLERS[name]
    handler = getattr(__import__(f"{__name__}.{module}", fromlist=[function]), function)
    result: Json | None = handler(event, arguments)
    return result


def main(arguments: list[str]) -> int:
    """Always 0: to an agent, status 2 means "block this command"."""
    try:
        if arguments and arguments[0] in HANDLERS:
            from lean_ctx.hooks import fired

            event = json.loads(sys.stdin.buffer.read())
            fired.note(" ".join(arguments), event)
            if result := answer(arguments[0], event, arguments[1:]):
                print(json.dumps(result), flush=True)
    except BaseException as error:
        log_error(f"hook {arguments[0]}", error)
    return 0
