"""Codex's hooks. Only a command's program word is rewritten, and only where no rule can notice."""

import os
import re
import sys

from lean_ctx.hooks import reply
from lean_ctx.hooks.codex.line import Program, programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lean_ctx.compress.library import Library
    from lean_ctx.hooks import Json


class Skip(Exception):
    """Why a command that we could compress is left alone."""


def worth_a_shim(found: list[Program], patterns: Library, *, keep_lines: bool) -> list[Program]:
    from lean_ctx.compress.plan import Plan

    return [x for x in found if not Plan(x.text, patterns, keep_lines=keep_lines).untouched]


def approval_objection(request: str, policy: object) -> str:
    """Why a shim could change what the user is asked. `request` is what the model wrote."""
    if "require_escalated" in request or "with_additional_permissions" in request:
        return "the user is asked about it, and \"don't ask again\" would save the shim's path"
    # Under any other, Codex may ask about a shim where it would not about the program.
    return "" if policy in ("never", "on-request") else f"the approval policy is {policy}"


def _compressible(line: str, *, keep_lines: bool = False) -> list[Program]:
    """The cheapest tests come first: every command of the agent's waits for this."""
    if found := programs(line):
        from lean_ctx.compress import library

        found = worth_a_shim(found, library.load(), keep_lines=keep_lines)
    if not found:
        return []
    from lean_ctx.run import aliases

    wrapped = aliases.programs()
    return [program for program in found if program.name in wrapped]


def _check_rules(rules: str, line: str, names: list[str], shims_folder: str) -> None:
    pins = re.findall(r"""host_executable\b(?:\s*\(\s*name\s*=\s*["']([\w.+-]+)["']\s*,)?""", rules)
    for name in names:
        if name in pins or "" in pins:
            raise Skip(
                f"a rules file pins `{name}` with host_executable, so a shim would escape it"
            )
        # A rule for the exact path wins over every rule for the name.
        if re.search(rf"{re.escape(shims_folder)}/\w+/{re.escape(name)}\b", rules):
            raise Skip(f"a rule names the shim for `{name}`: write `{name}` in its place")
        # Codex matches a line that it cannot split, such as one with `2>&1`, as a whole.
        if re.search(r"[^\w\s./:@%+,'\"&|;-]", line) and re.search(
            rf"""["']-l?c["']\s*,[^\n]*{re.escape(name)}""", rules
        ):
            raise Skip(f"a rule matches a whole command line that runs `{name}`")


def _check_shell(snapshot: str, names: list[str]) -> None:
    for name in map(re.escape, names):
        alias = rf"alias (?:-- )?{name}=(?!'?{name} --colou?r=auto'?$)"
        defined = rf"(?m)^(?:{alias}|{name} \(\)\s*\{{\s*(.*))"
        if any("lean_ctx" not in body for body in re.findall(defined, snapshot)):
            raise Skip(f"your shell defines its own `{name}`, which a shim would pass by")


def rewritten(event: Json) -> str:
    """The command with shims for its programs. Empty if there is nothing to compress."""
    line: str = event["tool_input"]["command"]
    if sys.platform == "win32":
        raise Skip("on Windows a shim would change both how rules match and how words are quoted")
    if not (found := _compressible(line)):
        return ""
    from lean_ctx.hooks import shims
    from lean_ctx.hooks.codex import session

    request = session.request(event)
    if keep_lines := session.is_code_mode(event) and not session.only_prints(request, line):
        found = _compressible(line, keep_lines=True)
    if not found:
        return ""
    if not shims.folder():
        raise Skip("every folder for shims has a path that needs quoting: set LEAN_CTX_HOME")
    context = session.last_record(event, "type", "turn_context")
    if objection := approval_objection(request, context.get("approval_policy", "never")):
        raise Skip(objection)
    names = [program.name for program in found]
    folders = [os.path.abspath(at) for at in (event["cwd"], context.get("cwd")) if at]
    _check_rules(session.rules(folders), line, names, shims.folder())
    _check_shell(session.shell_snapshot(event), names)
    if objection := session.sandbox_objection(event, context):
        raise Skip(objection)
    for program in reversed(found):
        shim = shims.ready(program.name, keep_lines=keep_lines)
        line = line[: program.start] + shim + line[program.start + len(program.name) :]
    return line


def pre_tool_use(event: Json, arguments: list[str]) -> Json | None:
    if (event["hook_event_name"], event["tool_name"]) != ("PreToolUse", "Bash"):
        return None
    try:
        command = rewritten(event)
    except Skip:
        return None
    # In Codex "allow" only applies the new input, which then meets the user's rules as usual.
    changed = {**event["tool_input"], "command": command}
    return reply(event, permissionDecision="allow", updatedInput=changed) if command else None
