"""Runs a pattern's steps over lines."""

import sys

from lean_ctx.compress.job import Job, Step

# Each verb, with the module of `steps` whose function of that name carries it out.
VERBS = {
    "drop": "remove",
    "omit": "remove",
    "replace": "rewrite",
    "join": "rewrite",
    "table": "table",
    "paths": "paths",
    "findings": "findings",
    "same": "same",
}


def locate(step: Step) -> tuple[str, str]:
    """The module and function for a step."""
    if "reduce" in step:
        module, _, function = step["reduce"].partition(".")
        return f"lean_ctx.compress.reducers.{module}", function or "reduce"
    verb = next(key for key in step if key in VERBS)
    return f"lean_ctx.compress.steps.{VERBS[verb]}", verb


def _applies(step: Step, text: str, job: Job) -> bool:
    conditions = {"": True, "failed": job.failed, "passed": not job.failed}
    return (
        conditions[step.get("when", "")]
        and (job.alone or not step.get("alone"))
        and not (job.lossless and step.get("lossy"))
        and ("if_flags" not in step or job.tool.has(*step["if_flags"]))
        and not ("unless_flags" in step and job.tool.has(*step["unless_flags"]))
        and ("if_text" not in step or any(clue in text for clue in step["if_text"]))
        and not any(clue in text for clue in step.get("unless_text", ()))
        and ("if_output" not in step or any(clue in job.output for clue in step["if_output"]))
    )


def apply(steps: list[Step], lines: list[str], job: Job) -> list[str]:
    text = "\n" + "\n".join(lines) + "\n"
    for step in steps:
        if lines and _applies(step, text, job):
            if "steps" in step:  # another pattern's, by `include`
                lines = apply(step["steps"], lines, job)
                continue
            module, function = locate(step)
            __import__(module)
            lines = getattr(sys.modules[module], function)(lines, step, job)
    return lines
