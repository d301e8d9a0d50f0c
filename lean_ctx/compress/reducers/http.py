"""A response's body is tabulated only if all of it is JSON. A page or a script stays as it is."""

from lean_ctx.compress.job import Job, Step, cost
from lean_ctx.compress.reducers import json

_BEFORE_BODY = r"^(?:\s*$|HTTP/|[\w-]+: |[*<>](?: |\r?$))"
_SMALL_BODY = 2000  # characters
_LEAST_GAIN = 20  # tokens; for less, the reader may as well see the body as it was sent


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_preamble = job.matcher(_BEFORE_BODY)
    first = next((line for line in lines if not is_preamble(line)), "")
    is_json = first in ("{", "[") or first.startswith(('{"', "[{", '["'))
    if not is_json:
        return lines
    laid_out = json.reduce(lines, step, job)
    is_large = sum(map(len, lines)) > _SMALL_BODY
    return laid_out if is_large or cost(lines) - cost(laid_out) >= _LEAST_GAIN else lines
