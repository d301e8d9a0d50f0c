"""What the rules and the skill that `init --agent` wrote cost an agent in each conversation."""

import json
import os

from lean_ctx import paths
from lean_ctx.store import calls
from lean_ctx.tokens import count

_FRAME = "<!-- lean-ctx: begin -->\n{}\n<!-- lean-ctx: end -->\n"


def _always_read(change: dict[str, str], part: dict[str, str]) -> str:
    if change["kind"].endswith(":Rules"):
        return _FRAME.format(part["body"])
    is_skill = os.path.basename(change["path"]) == "SKILL.md"
    return part["content"].split("---")[1].strip() if is_skill else ""  # the rest waits for its use


def tokens_by_agent(project: str) -> dict[str, int]:
    """From the install record, for the user's files and those of `project`."""
    found: dict[str, int] = {}
    try:
        with open(os.path.join(paths.data_dir(), "installed.json"), "rb") as file:
            entries = json.load(file)["files"].values()
        for change in (change for entry in entries for change in entry["changes"]):
            agent, _, place = change["owner"].partition(" in ")
            if place in ("", project) and (text := _always_read(change, change["part"])):
                found[agent] = found.get(agent, 0) + count(text)
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        pass
    return found


def charge(way: str, agent: str, conversation: str, project: str) -> None:
    """`agent` may be an MCP client's name for itself."""
    costs = [cost for name, cost in tokens_by_agent(project).items() if name in agent.lower()]
    if costs:
        call = calls.Call(kind="overhead", name="rules", way=way, shown_tokens=max(costs))
        call.agent, call.conversation, call.project = agent, conversation, project
        calls.record(call)
