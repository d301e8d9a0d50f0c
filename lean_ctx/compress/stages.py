"""Takes one piece of output through the stages: clean, patterns, generic reducers, budget."""

from lean_ctx.compress.clean import clean, strip_escapes
from lean_ctx.compress.generic.repeats import fold_repeats, fold_runs, tidy_blanks
from lean_ctx.compress.job import Job, exceeds, note
from lean_ctx.compress.library.pattern import Pattern
from lean_ctx.compress.plan import Plan, Source
from lean_ctx.compress.steps.apply import apply

_TRACE_CLUES = ("  at ", "\tat ", '  File "', "goroutine ", ".rb:")


class Piece:
    """Output on its way through the stages. Without `lines` it stays exactly as it came."""

    def __init__(self, text: str, sources: list[Source], job: Job) -> None:
        self.text = text
        self.sources = sources
        self.job = job
        self.lines: list[str] | None = None
        self.patterns: list[Pattern] = []
        self.is_log = any(source.is_log for source in sources)

    def result(self) -> str:
        text = "\n".join(self.lines or [])
        if self.lines is None or text == self.text:  # a missing last line end is no change
            return self.text
        return f"{text}\n" if self.lines else ""

    def reduce(self, plan: Plan, clues: str) -> None:
        """`clues` is the text in which to recognise tools that the command line hides."""
        job, sources = self.job, self.sources
        if any(source.exact for source in sources):
            return
        is_open = any(source.is_open for source in sources)
        if any(source.part.callers_own and not source.part.echoed_line() for source in sources):
            if not exceeds(self.text, job.budget):
                return
        elif is_open and self._reduce_ci_log():
            return
        named = {source.pattern.name: source for source in sources if source.pattern}
        job.output = strip_escapes(clues)
        found = plan.library.recognise(job.output) if is_open else []
        found = [pattern for pattern in found if pattern.name not in named]
        if plan.keep_lines and not found and not named:
            return
        owners = [(pattern, sources[-1]) for pattern in found]
        owners += [(source.pattern, source) for source in named.values() if source.pattern]
        self.patterns = [pattern for pattern, _ in owners]
        lines = clean(self.text, keep_blanks=any(each.keep_blanks for each in self.patterns))
        # Patterns that protect their lines, as diffs do, get them first.
        owners.sort(key=lambda owner: (not owner[0].first, not owner[0].keep_blanks))
        for pattern, source in owners:
            job.tool, job.compile = source.part.tool, pattern.compiler()
            job.alone = pattern is source.pattern and len(sources) == 1 and not found
            lines = apply(pattern.steps, lines, job)
        notes = [note(amount, what) for what, amount in job.left_out.items()]
        self.lines = self._generic(lines, is_open=is_open) + notes

    def _reduce_ci_log(self) -> bool:
        """Many tools' output under one runner's stamps: ranking serves it better than patterns."""
        if self.job.lossless or "Z " not in self.text[:2000] or len(self.text) < 2000:
            return False
        from lean_ctx.compress.generic import stamps

        if not stamps.has_runner_stamps(self.text.split("\n")):
            return False
        lines = stamps.strip_runner_stamps(self.text.removesuffix("\n").split("\n"))
        text = "\n".join(lines).replace("^[[", "\x1b[")  # as `gh` prints escape codes
        self.lines = fold_repeats([line for line in clean(text) if line])
        self.is_log = True
        return True

    def _generic(self, lines: list[str], *, is_open: bool) -> list[str]:
        job = self.job
        if any(pattern.listing or pattern.keep_blanks for pattern in self.patterns):
            return lines
        if any(clue in self.text for clue in _TRACE_CLUES):
            from lean_ctx.compress.generic.frames import fold_frames

            lines = fold_frames(lines, job)
        if is_open and ('{"' in self.text or '": ' in self.text):
            lines = apply([{"reduce": "json", "tables_only": True}], lines, job)
        lines = fold_repeats(tidy_blanks(lines))
        if is_open or self.is_log:
            from lean_ctx.compress.generic import stamps

            self.is_log |= len(lines) > 60 and stamps.is_timed(lines)
            if self.is_log or exceeds("\n".join(lines), job.budget // 4):
                lines = fold_runs(lines, job)
            if self.is_log:
                lines = stamps.factor_date(lines)
        return lines

    def fit(self, budget: int) -> None:
        if self.lines is None or self.job.lossless:
            return
        if self.is_log:  # most of a log is beside the point, while a report is what was asked for
            budget //= 2
        is_over = exceeds(self.result(), budget)
        if not is_over and not (self.is_log and exceeds(self.result(), budget // 4)):
            return
        from lean_ctx.compress.budget import cut_log, cut_report

        self.job.budget = budget
        tools = [pattern for pattern in self.patterns if not pattern.runs_others]
        if self.is_log or not tools or any(source.is_open for source in self.sources):
            self.lines = cut_log(self.lines, self.job)
        else:
            vital = "|".join(pattern.keep for pattern in tools if pattern.keep)
            failures = not all(pattern.listing or pattern.keep_blanks for pattern in tools)
            self.lines = cut_report(self.lines, self.job, vital, failures=failures)
