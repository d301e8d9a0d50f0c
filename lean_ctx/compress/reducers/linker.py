"""GNU ld's undefined references: each symbol once, with the lines or functions that use it."""

from lean_ctx.compress.job import Job, Step

_LINKER = r"^(?:\S*\b(?:ld|ld\.\w+): )?"
_FUNCTION = rf"{_LINKER}\S+: [iI]n function [`‘](.+)['’]:$"
_REFERENCE = (
    rf"{_LINKER}(?:\S+\.o:)?(?P<file>[^\s:]+):(?:(?P<line>\d+):?)?(?:\([^\s()]+\):)? "
    r"undefined reference to [`‘](?P<symbol>.+)['’]$"
)


def _file_line(file: str, symbols: dict[str, dict[str, None]]) -> str:
    places = [",".join(found) for found in symbols.values()]
    if len(set(places)) == 1:
        return f"{file} ({places[0]}): undefined reference to {', '.join(symbols)}"
    listed = (f"{symbol} ({place})" for symbol, place in zip(symbols, places, strict=True))
    return f"{file}: undefined reference to {', '.join(listed)}"


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_function, is_reference = job.matcher(_FUNCTION), job.matcher(_REFERENCE)
    result: list[str] = []
    files: dict[str, dict[str, dict[str, None]]] = {}
    positions: dict[str, int] = {}
    function = "the file"
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if (match := is_function(line)) and is_reference(following):
            function = match[1]
        elif match := is_reference(line):
            if match["file"] not in files:
                positions[match["file"]] = len(result)
                result.append("")
            places = files.setdefault(match["file"], {}).setdefault(match["symbol"], {})
            places[match["line"] or f"in {function}"] = None
        else:
            result.append(line)
    for file, symbols in files.items():
        result[positions[file]] = _file_line(file, symbols)
    return result
