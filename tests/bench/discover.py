"""`discover` on a few, the usual and many transcripts, and `benchmark` on projects of each size."""

import json
from itertools import cycle, islice
from pathlib import Path

from lean_ctx import paths
from lean_ctx.compress.library import pattern_files
from lean_ctx.compress.library.cases import read_cases

SOURCES = [path.read_text("utf-8") for path in sorted(Path(paths.__file__).parent.rglob("*.py"))]
TURNS = 200  # in a transcript


def _runs():
    """Our patterns' recorded cases, with a file read after every second one."""
    cases = [case for path in pattern_files(paths.shipped("patterns")) for case in read_cases(path)]
    files = cycle(SOURCES)
    for number, case in enumerate(cycle(cases)):
        yield case.command, case.stdout + case.stderr, case.exit
        if number % 2:
            yield f"sed -n 1,{number}p app.py", next(files), 0


def _turn(call, command, output, status):
    """As Claude Code keeps it: the output twice, among records that are no commands."""
    use = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}
    text = f"Exit code {status}\n{output}" if status else output
    result = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": bool(status)}
    thought = {"type": "thinking", "thinking": "and so on " * 500}
    for kind, block in (("assistant", thought), ("assistant", use), ("user", result)):
        again = {"toolUseResult": {"stdout": output}} if kind == "user" else {}
        yield json.dumps({"type": kind, "message": {"content": [block]}, **again}) + "\n"


def run(bench):
    folder = Path.home() / ".claude/projects/project"
    folder.mkdir(parents=True)
    discover = [bench.lean_ctx, "discover"]
    bench.program("discover: no transcripts", discover)
    runs, written = _runs(), 0
    for transcripts in (1, 20, 200):
        for number in range(written, written := transcripts):
            with (folder / f"{number}.jsonl").open("w", encoding="utf-8") as file:
                for turn, each in enumerate(islice(runs, TURNS)):
                    file.writelines(_turn(f"{number}-{turn}", *each))
        size = sum(path.stat().st_size for path in folder.iterdir())
        bench.program(f"discover: {written * TURNS:,} commands in {size / 1e6:.0f} MB", discover)

    copied = 0
    for files in (20, 2000, 20_000):
        for number in range(copied, copied := files):
            (package := bench.folder / str(number // 100)).mkdir(exist_ok=True)
            (package / f"{number}.py").write_text(SOURCES[number % len(SOURCES)], "utf-8")
        bench.program(
            f"benchmark run: {files:,} files", [bench.lean_ctx, "benchmark", "run", bench.folder]
        )
