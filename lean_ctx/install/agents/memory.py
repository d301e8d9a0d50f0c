"""Memory's part of attaching to an agent: the handoff skill and the recall hooks."""

from importlib.resources import files
from pathlib import Path

from lean_ctx.install.agents.catalog import Agent, HookSpec
from lean_ctx.install.parts import WholeFile

_PROMPT_EVENTS = {
    "codex": "UserPromptSubmit",
    "claude": "UserPromptSubmit",
    "gemini": "BeforeAgent",
}
# These share one skills folder, and would list a second copy twice.
_SHARING_SKILLS = ("codex", "gemini", "cursor", "copilot")


def hooks(agent: Agent) -> list[HookSpec]:
    """None for an agent whose hooks cannot add to a prompt."""
    if not (prompt := _PROMPT_EVENTS.get(agent.name)):
        return []
    timeout = 10_000 if agent.name == "gemini" else 10  # Gemini CLI counts milliseconds
    return [
        HookSpec(event, f"memory {agent.name} {moment}", seconds=timeout)
        for event, moment in (("SessionStart", "start"), (prompt, "prompt"))
    ]


def hooks_file(agent: Agent, project: Path | None) -> Path | None:
    return agent.file("hooks", project) or agent.file("mcp", project)


def skill_file(agent: Agent, project: Path | None) -> Path | None:
    if agent.name == "claude":
        folder = project / ".claude" if project else agent.home()
    elif agent.name in _SHARING_SKILLS:
        folder = (project or Path.home()) / ".agents"
    else:
        return None
    return folder / "skills" / "lean-ctx-handoff" / "SKILL.md"


def skill() -> WholeFile:
    return WholeFile(files("lean_ctx.memory").joinpath("SKILL.md").read_text("utf-8"))
