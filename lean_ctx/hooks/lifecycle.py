"""Follows conversations as they start, fork, are compacted and end."""

from lean_ctx import paths
from lean_ctx.hooks import spool
from lean_ctx.store import conversations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lean_ctx.hooks import Json


def observe(event: Json, arguments: list[str]) -> None:
    session, subagent = event["session_id"], event.get("agent_id") or ""
    match event["hook_event_name"]:
        case "SessionStart" | "PreCompact":
            conversations.renew(session)
        case "SubagentStart":
            conversations.subagent_started(session, subagent)
        case "SubagentStop":
            conversations.subagent_stopped(session, subagent)
        case "Stop" | "SessionEnd":
            spool.collect()
        case "PreToolUse":
            conversations.announce_call(event["tool_use_id"], session, subagent)


def session_start(event: Json, arguments: list[str], agent: str = "codex") -> None:
    """Also builds the caches, which a command in a sandbox can read but not write."""
    from lean_ctx import config
    from lean_ctx.compress import library
    from lean_ctx.store import rules

    conversations.renew(event["session_id"])
    config.load()
    library.load()
    library.load(event["cwd"])
    spool.collect()
    conversations.expire(paths.data_dir())
    if conversations.first_time("rules", event["session_id"]):
        rules.charge("hook", agent, event["session_id"], paths.project_root(event["cwd"]))
