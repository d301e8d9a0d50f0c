"""Turns a command's output into what the reader gets, and keeps the raw copy and statistics."""

from lean_ctx.compress import library
from lean_ctx.compress.engine import Compressed, Output, compress
from lean_ctx.compress.marker import is_marked, is_worth_it, marker, tokens_in
from lean_ctx.compress.plan import Plan
from lean_ctx.errors import LeanCtxError
from lean_ctx.run.context import Context
from lean_ctx.run.tally import Tally
from lean_ctx.store import backoff, calls, runs
from lean_ctx.store.log import log_error

type Streams = tuple[bytes, bytes]  # stdout and stderr

_OPENING_BYTES = 16_384
_MEGABYTE = 1 << 20


def command_line(command: str | list[str]) -> str:
    return command if isinstance(command, str) else " ".join(command)


class Presenter:
    """Shows one run: in one piece, or in several where the reader could not wait for its end."""

    def __init__(self, command: str | list[str], context: Context) -> None:
        self.command = command_line(command)
        self.context = context
        patterns = library.load(context.folder if context.project_patterns else None)
        self.plan = Plan(command, patterns, keep_lines=context.keep_lines)
        self.untouched = self.plan.untouched or context.is_bypassed(self.command)
        self.problems = [*filter(None, [context.config.problem]), *patterns.problems]
        self.raw, self.shown = Tally(), Tally()
        self.opening = b""  # what the run printed first, which may name its tool
        self._changed = [False, False]
        self._pattern = self._run_id = ""

    def show(self, output: Output, *, last: bool = True, copy: runs.Copy | None = None) -> Streams:
        """stdout and stderr for the reader. With `copy`, `output` is an excerpt of that."""
        result = (output.stdout, output.stderr)
        output.earlier = self.opening
        self.opening = (self.opening + b"".join(result)[:_OPENING_BYTES])[:_OPENING_BYTES]
        self.raw.add(*result)
        try:
            if not self.untouched and not any(map(is_marked, result)):
                result = (
                    self._compressed_excerpt(output, copy)
                    if copy
                    else self._compressed(output, last=last)
                )
        except LeanCtxError as error:
            self.problems.append(str(error))
        except Exception as error:
            log_error(f"compressing {self.plan.name}", error)
        self.shown.add(*result)
        self._changed[0] |= result[0] != output.stdout or bool(copy and output.stdout)
        self._changed[1] |= result[1] != output.stderr or bool(copy and output.stderr)
        return self._marked(*result) if last else result

    def pass_on(self, stdout: bytes, stderr: bytes) -> Streams:
        self.raw.add(stdout, stderr)
        self.shown.add(stdout, stderr)
        return stdout, stderr

    def remark(self, line: str) -> Streams:
        """A line of our own on stderr, which counts as shown."""
        self.shown.add(b"", data := f"{line}\n".encode())
        return b"", data

    def would_gain(self, output: Output) -> bool:
        """Whether there is a saving in sight that pays for a remark or two."""
        try:
            result = compress(self.plan, output, self.context.limits(output.status), "")
        except Exception:  # `show` meets the same fault, and reports it
            return False
        return len(output.stdout + output.stderr) - len(result.stdout + result.stderr) > 1000

    def _reduced(self, output: Output, run_id: str, *, is_whole_run: bool) -> Compressed:
        context = self.context
        result = compress(self.plan, output, context.limits(output.status), run_id)
        if context.lossless:
            return result
        if result.pattern and backoff.applies(context.project, result.pattern):
            whole = self._lossless(output)
            room = context.limits(output.status).characters
            if not room or len(whole.stdout + whole.stderr) < room:  # or the host would cut it
                return whole
        if is_whole_run and context.may_compare:
            from lean_ctx.run.rerun import shorten

            shorten(result, self.command, run_id, context)
        return result

    def _lossless(self, output: Output) -> Compressed:
        return compress(self.plan, output, self.context.limits(output.status, lossless=True), "")

    def _if_worth_it(self, result: Compressed, raw: Streams, *, is_whole_run: bool) -> Streams:
        self._pattern = result.pattern or self._pattern
        if (shown := (result.stdout, result.stderr)) == raw:
            return raw
        before = self.raw.total()[0] if is_whole_run else tokens_in(b"".join(raw))[0]
        # An early piece may have to pay for the marker alone, with longer numbers in it.
        after = tokens_in(b"".join(shown))[0] + (0 if is_whole_run else 5)
        return shown if is_worth_it(before, after) else raw

    def _compressed(self, output: Output, *, last: bool) -> Streams:
        raw = (output.stdout, output.stderr)
        is_whole_run = last and self.raw.size == sum(map(len, raw))
        kept = self.raw.streams if last and self.raw.is_whole else raw
        copy = runs.Copy(b"".join(kept))
        result = self._reduced(output, copy.id, is_whole_run=is_whole_run)
        shown = self._if_worth_it(result, raw, is_whole_run=is_whole_run)
        if shown == raw and not (last and any(self._changed)):
            if is_whole_run and self.context.way == "cli" and any(raw):
                self._keep(copy, raw, None, output.status)  # for `patterns new`
            return raw
        is_kept = (last or result.has_notes) and self._keep(copy, kept, shown, output.status)
        if result.has_notes and not is_kept:
            return self._if_worth_it(self._lossless(output), raw, is_whole_run=is_whole_run)
        return shown

    def _compressed_excerpt(self, output: Output, copy: runs.Copy) -> Streams:
        result = compress(self.plan, output, self.context.limits(output.status), copy.id)
        self._pattern = result.pattern or self._pattern
        shown = (result.stdout, result.stderr)
        if self._keep(copy, [], shown, output.status):
            return shown
        pointer = f": lean-ctx show {copy.id}".encode()  # the text is gone, so it can't be shown
        return shown[0].replace(pointer, b""), shown[1].replace(pointer, b"")

    def _keep(
        self,
        copy: runs.Copy,
        raw: list[bytes] | Streams,
        shown: Streams | None,
        status: int,
    ) -> bool:
        context, settings = self.context, self.context.config
        about: dict[str, object] = {
            "folder": context.folder,
            "command": self.command,
            "status": status,
            "pattern": self._pattern,
            "tokens": self.raw.total()[0],
            "name": self.plan.name,
        }
        records = [*zip((runs.STDOUT, runs.STDERR), raw, strict=False)]
        records += [(runs.SHOWN, b"".join(shown))] if shown else []
        if not settings.keep_megabytes or not all(copy.try_add(*each) for each in records):
            return False
        try:
            copy.finish(about, settings.keep_days, settings.keep_megabytes * _MEGABYTE)
        except OSError as error:
            copy.abandon()
            log_error("keeping the raw output", error)
            return False
        self._run_id = copy.id if shown else ""
        return True

    def _marked(self, stdout: bytes, stderr: bytes) -> Streams:
        if not any(self._changed):
            return stdout, stderr
        streams, side = [stdout, stderr], 0 if self._changed[0] else 1
        additions = [b"", b""]
        if (text := self.shown.streams[side]) and not text.endswith(b"\n"):
            additions[side] = b"\n"
            self.shown.add(*additions)
        (raw, is_exact), (shown, _) = self.raw.total(), self.shown.total()
        line = marker(raw, shown, exact=is_exact)
        streams[side] += additions[side] + line
        additions[side] = line
        self.shown.add(*additions)
        return streams[0], streams[1]

    def news(self) -> bytes:
        """Faults in the user's config or patterns that have not been told yet."""
        if not self.problems:
            return b""
        from lean_ctx.store.notices import is_news

        told = "".join(f"lean-ctx: {problem}\n" for problem in self.problems if is_news(problem))
        return told.encode(errors="replace")

    def record(self, status: int) -> None:
        if any(map(is_marked, self.raw.streams)):
            return  # the lean-ctx inside has counted it
        raw = self.raw.total()[0]
        shown = self.shown.total()[0] if any(self._changed) else raw
        passed, seen = (
            self.context.host.passed_on(tokens, tally.size, failed=status != 0)
            for tokens, tally in ((raw, self.raw), (shown, self.shown))
        )
        calls.record(
            self.context.call(
                name=self.plan.name,
                pattern=self._pattern,
                raw_tokens=raw,
                passed_tokens=passed,
                shown_tokens=seen,
                run=self._run_id,
            )
        )


def present(command: str | list[str], output: Output, context: Context) -> Streams:
    """stdout and stderr as `-c` would print them for a finished run, which is recorded."""
    presenter = Presenter(command, context)
    shown = presenter.show(output)
    presenter.record(output.status)
    return shown
