"""Blocks that are repeated across files.

TF-IDF picks each block's most telling word runs; blocks that share some of those are compared, by
Jaccard similarity over all their runs.
"""

import math
import os
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, KeysView
from dataclasses import dataclass, replace
from functools import cache
from itertools import batched, chain, groupby, pairwise
from operator import attrgetter
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.outline import file_type, outline_of
from lean_ctx.files.outline.model import Kind, descend
from lean_ctx.files.relevance import paragraphs
from lean_ctx.files.result import Result, fitting, label, plural, span, unmatched
from lean_ctx.files.source import Source, read_bytes
from lean_ctx.files.walk import Listing, Permitted, walk
from lean_ctx.tokens import count

BUDGET = 2000
MAX_BYTES = 60_000_000
MAX_FILE_BYTES = 500_000  # a larger file is generated
LEAST_LINES, LEAST_RUNS = 4, 12
SIMILAR = 0.6
_MOST_LINES = 200  # of a block that is no function
_TELLING, _COMPARED, _PLACES = 8, 12, 8
_WORD = re.compile(r"\w+")


@dataclass(eq=False)
class _Block:
    file: str
    lines: range
    name: str
    text: str
    runs: array[int]  # each two words in a row, hashed
    distinct: int


type _Group = list[tuple[_Block, float]]  # each with its likeness to the first


def _block(file: str, source: Source, lines: range, name: str) -> _Block | None:
    """None if it is too slight to be worth a report."""
    text = "".join(source.lines[lines.start - 1 : lines.stop - 1])
    runs = array("q", map(hash, pairwise(_WORD.findall(text))))
    if len(lines) < LEAST_LINES or (distinct := len(set(runs))) < LEAST_RUNS:
        return None
    return _Block(file, lines, name, text, runs, distinct)


def _units(source: Source) -> Iterator[tuple[range, str]]:
    """Each outermost function, and each paragraph between them. Short ones in a row are one."""
    outline = outline_of(source) if not isinstance(file_type(source.path), str) else None
    names = {
        range(symbol.first, symbol.last + 1): symbol.name
        for owners, symbol in descend(outline.symbols if outline else [])
        if symbol.kind is Kind.FUNCTION and all(owner.kind is not Kind.FUNCTION for owner in owners)
    }
    spans = [*names, *paragraphs(source.lines, set(chain(*names)), most=_MOST_LINES)]
    spans.sort(key=attrgetter("start"))
    for is_short, run in groupby(spans, lambda lines: len(lines) < LEAST_LINES):
        for part in batched(run, _MOST_LINES // LEAST_LINES if is_short else 1, strict=False):
            lines = range(part[0].start, part[-1].stop)
            yield lines, names.get(lines, "")


def _contents(root: Path, listing: Listing) -> dict[bytes, list[str]]:
    """With the files that hold each."""
    sizes = {file: os.path.getsize(file) for file in listing.files}
    files = [
        f for f, size in sizes.items() if size <= MAX_FILE_BYTES and file_type(Path(f)) != "lock"
    ]
    listing.left_out["large or lock"] += len(sizes) - len(files)
    if sum(sizes[file] for file in files) > MAX_BYTES:
        raise LeanCtxError(f"{root} holds over {MAX_BYTES // 10**6} MB: name a folder inside it")
    contents = defaultdict(list)
    for file in files:
        try:
            contents[read_bytes(Path(file))].append(file)
        except LeanCtxError:
            listing.left_out["binary or unreadable"] += 1
    return contents


def _repeats(contents: dict[bytes, list[str]]) -> list[_Group]:
    """Files that are the same are one group, and the first of them stands for all in the rest."""
    same_files: list[_Group] = []
    blocks: list[_Block] = []
    for data, files in contents.items():
        source = Source(Path(files[0]), data)
        blocks += filter(None, (_block(files[0], source, *unit) for unit in _units(source)))
        every_line = range(1, len(source.lines) + 1)
        if files[1:] and (whole := _block(files[0], source, every_line, "the whole file")):
            same_files.append([(replace(whole, file=file), 1.0) for file in files])
    return same_files + _groups(blocks)


def _jaccard(runs: KeysView[int], other: _Block) -> float:
    if min(len(runs), other.distinct) < SIMILAR * max(len(runs), other.distinct):
        return 0  # their sizes alone keep them apart
    shared = len(runs & other.runs)
    return shared / (len(runs) + other.distinct - shared)


def _groups(blocks: list[_Block]) -> list[_Group]:
    """Each block joins the earlier block that it is most like, or starts a group."""
    spread = Counter(chain.from_iterable(set(block.runs) for block in blocks))
    rarity = {run: math.log(1 + len(blocks) / n) for run, n in spread.items() if n > 1}
    groups: dict[_Block, _Group] = {}
    leaders_with: dict[int, list[_Block]] = defaultdict(list)
    for block in blocks:
        times = Counter(block.runs)
        if len(shared := list(filter(rarity.__contains__, times))) < SIMILAR * len(times):
            continue
        weights = {run: (1 + math.log(times[run])) * rarity[run] for run in shared}
        telling = sorted(shared, key=weights.__getitem__, reverse=True)[:_TELLING]
        votes = Counter(chain.from_iterable(leaders_with[run][-50:] for run in telling))
        scores = {each: _jaccard(times.keys(), each) for each, _ in votes.most_common(_COMPARED)}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= SIMILAR:
            groups[best].append((block, scores[best]))
        else:
            groups[block] = [(block, 1.0)]
            for run in shared:
                leaders_with[run].append(block)
    return [group for group in groups.values() if len({block.file for block, _ in group}) > 1]


def _report(group: _Group, repeated: int, base: Path) -> str:
    leader = group[0][0]
    exact = all(block.text.split() == leader.text.split() for block, _ in group)
    likeness = "the same" if exact else f"{min(*(score for _, score in group), 0.99):.0%} alike"
    title = leader.name or re.findall(r"\w.{0,60}", leader.text)[0].rstrip()
    places = [
        f" {label(block.file, base)}:{span(block.lines[0], block.lines[-1])}\n"
        for block, _ in group[:_PLACES]
    ]
    more = f" (+{len(group) - _PLACES} more)\n" * (len(group) > _PLACES)
    return f"{len(group)} copies, {likeness}, {repeated} tokens: {title}\n{''.join(places)}{more}"


def dedup(path: Path, *, base: Path, permitted: Permitted, budget: int = BUDGET) -> Result:
    if path.is_file():
        raise LeanCtxError(f"{path} is a file: name the folder whose files are to be compared")
    listing = walk(path, permitted)
    groups = _repeats(_contents(path, listing))
    tokens = cache(count)
    repeated = [sum(tokens(block.text) for block, _ in group[1:]) for group in groups]
    order = sorted(range(len(groups)), key=lambda index: -repeated[index])
    reports = fitting((_report(groups[index], repeated[index], base) for index in order), budget)
    shown = f"; the largest {len(reports)} are shown" * (len(reports) < len(groups))
    total = f", {sum(repeated)} tokens in copies" * bool(groups)
    files = plural(len(listing.files), "file")
    summary = f"[{plural(len(groups), 'repeated block')} in {files}{total}{shown}]\n"
    return unmatched("".join(reports) + summary + listing.note(), "dedup")
