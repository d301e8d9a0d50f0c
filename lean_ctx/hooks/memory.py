"""`hook memory AGENT start|prompt`: start-up context, and recall for each prompt."""

import os

from lean_ctx import paths
from lean_ctx.hooks import reply
from lean_ctx.memory import context, store
from lean_ctx.store import calls
from lean_ctx.tokens import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lean_ctx.hooks import Json

_WAIT_SECONDS = 0.5  # for another writer; after that the prompt is answered and not recorded


def _moment(event: Json) -> str:
    """Tells a second compaction from a retry of the first: the transcript has grown."""
    try:
        return str(os.path.getsize(event.get("transcript_path") or ""))
    except OSError:
        return ""


def recall(event: Json, arguments: list[str]) -> Json | None:
    folder, conversation = event.get("cwd") or os.getcwd(), event.get("session_id") or ""
    with store.opened(folder, conversation, _WAIT_SECONDS) as memory:
        match event["hook_event_name"]:
            case "UserPromptSubmit" | "BeforeAgent":
                text = context.for_prompt(memory, event["prompt"])
            case "SessionStart":
                text = context.for_start(memory, event.get("source", "startup"), _moment(event))
            case _:
                text = ""
    if not text:
        return None
    cost = calls.Call(kind="overhead", way="hook", name="memory", shown_tokens=count(text))
    cost.agent, cost.conversation = "".join(arguments[:1]), conversation
    cost.project = paths.project_root(folder)
    calls.record(cost)
    return reply(event, additionalContext=text)
