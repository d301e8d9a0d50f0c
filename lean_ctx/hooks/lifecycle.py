"""`hook observe`: follows conversations as they start, fork, are compacted and end."""

from lean_ctx.store import conversations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lean_ctx.hooks import Json


def observe(event: Json, arguments: list[str]) -> None:
    session, subagent = event["session_id"], event.get("agent_id") or ""
    match event["hook_event_name"]:
        case "SessionStart" | "PreCompact" | "PreCompress":
            conversations.renew(session)
        case "SubagentStart":
            conversations.subagent_started(session, subagent)
        case "SubagentStop":
            conversations.subagent_stopped(session, subagent)
        case "PreToolUse":
            conversations.announce_call(event["tool_use_id"], session, subagent)
