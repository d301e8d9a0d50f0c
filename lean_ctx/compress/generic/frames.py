"""Folds the frames of libraries and runtimes in stack traces. The project's own frames stay."""

import re

from lean_ctx.compress.job import Final, Job

_JVM_AND_NET = (
    r"java|javax|jdk|sun|com\.sun|kotlin|kotlinx|scala|junit|worker|org\.(?:junit|opentest4j"
    r"|apache\.(?:maven|catalina|coyote|tomcat|tools|http|hc|groovy)"
    r"|gradle|springframework|hibernate|eclipse|codehaus|mockito|testng|assertj)|io\.netty"
    r"|System|Microsoft|Xunit|NUnit"
)
# For each runtime: clues that its traces hold, a frame, what makes it a library's, and a line
# that belongs to the frame before it.
_RUNTIMES = (
    (
        ('  File "',),
        r'^\s+File "[^"]+", line \d+',
        r"[/\\](?:site|dist)-packages[/\\]|[/\\]lib[/\\]python3[.\dt]*[/\\]|\\Lib\\|<frozen ",
        r"^    (?!\s*File \")",
    ),
    (
        ("  at ", "\tat "),
        r"^\s+at \S",
        r"node_modules[/\\]|[ (]node:|\(<anonymous>\)|\(index \d+\)|/rustc/"
        rf"|at (?:[\w.@]+/+)?(?:{_JVM_AND_NET})\.[\w.$<>`]+[(\[]",
        "",
    ),
    (
        ("stack backtrace:",),
        r"^\s+\d+: \S",
        r": +(?:0x\w+ - )?<?(?:std|core|alloc|test|tokio|__rust\w*|rust_begin_unwind|__libc\w+)\b",
        r"^\s+at \S",
    ),
    (
        ("goroutine ",),
        r"^(?:created by \S+|(?=.*\)$)[\w./*()\[\]-]+\()",
        r"^(?:created by )?(?:runtime|testing|reflect|net/http|sync|internal/\w+)[./]|^panic\(",
        r"^\t\S+:\d+",
    ),
    ((".rb:",), r"^\s+(?:from|#) \S+:\d+:in ", r"/gems/|/lib/ruby/|<internal:", ""),
)


def _frames(lines: list[str], start: int, frame: str, belongs: str) -> list[list[str]]:
    is_frame, frames = re.compile(frame).match, []
    for index in range(start, len(lines)):
        line = lines[index]
        if type(line) is Final:
            break
        if is_frame(line):
            frames.append([line])
        elif frames and belongs and re.match(belongs, line):
            frames[-1].append(line if line.strip(" ^~") else "")  # underlines are decoration
        else:
            break
    return frames


def _folded(frames: list[list[str]], library: str, job: Job, *, innermost: int) -> list[str]:
    """The frame that raised stays too, whoever wrote it."""
    is_library = re.compile(library).search
    result: list[str] = []
    run: list[list[str]] = []
    for frame in [*frames, []]:
        if frame and frame is not frames[innermost] and is_library(frame[0]):
            run.append(frame)
            continue
        foreign = [line for each in run for line in each if line]
        result += job.omit(foreign, "library frames", len(run)) if run else []
        result += filter(None, frame)
        run = []
    return result


def fold_frames(lines: list[str], job: Job) -> list[str]:
    text = "\n".join(lines)
    for clues, frame, library, belongs in _RUNTIMES:
        if not any(clue in text for clue in clues):
            continue
        is_frame, result, index = re.compile(frame).match, list[str](), 0
        while index < len(lines):
            if is_frame(lines[index]) and (frames := _frames(lines, index, frame, belongs)):
                result += _folded(frames, library, job, innermost=-("File" in frame))
                index += sum(map(len, frames))
            else:
                result.append(lines[index])
                index += 1
        lines = result
    return lines
