"""Lays out failed tests, whatever ran them: what several have in common is said once."""

import re
from collections.abc import Sequence
from itertools import batched, groupby

from lean_ctx.compress.job import Job, cost, exceeds
from lean_ctx.compress.reducers.failed_test import Failure, Frame, Item, Values, is_library
from lean_ctx.compress.steps.paths import shared_folder

type Test = tuple[Failure, str]  # with what its title says of its place
type Difference = tuple[Item, ...]

_VALUE = r"""'[^'\n]*'|"[^"\n]*"|\d+"""
_SUITE = r".*(?:::| [›>] )"
_EXAMPLES = 3
_LIKE_ERRORS_TOKENS = 400
_NAMES_A_LINE = 20
_MANY_PARAMETERS = 5


def _parameters_joined(names: list[str]) -> list[str]:
    parts = []
    for test, same in groupby(dict.fromkeys(names), lambda name: name.partition("[")[0]):
        first, *others = same
        if len(others) + 1 >= _MANY_PARAMETERS:
            parts.append(" ".join([first, *(name[len(test) :] for name in others)]))
        else:
            parts += [first, *others]
    return parts


def _home(test: Test) -> tuple[str, str, str]:
    """What the tests of one title share: outcome, file and suite."""
    suite = re.match(_SUITE, test[0].name.partition("[")[0])
    return test[0].word, test[0].file, suite[0] if suite else ""


def _names(tests: Sequence[Test], suite: str) -> str:
    """Names under one suite, and many parameters of one test, say their start once."""
    places: dict[str, list[str]] = {}
    for failure, place in tests:
        places.setdefault(place, []).append(failure.name[len(suite) :])
    return suite + "; ".join(
        " | ".join(_parameters_joined(names)) + place for place, names in places.items()
    )


class _Page:
    """Lines in the making. A title names its file only when that changes."""

    def __init__(self, failures: list[Failure], separator: str, job: Job) -> None:
        self.separator = separator
        self.job = job
        self.file = ""
        absolute = {
            item
            for failure in failures
            for item in failure.body
            if isinstance(item, tuple) and item[0].startswith("/")
            if not is_library(item[0]) and not failure.is_in_own_file(item)
        }
        self.root = shared_folder([frame[0] for frame in absolute]) if len(absolute) > 2 else ""
        self.root = self.root if self.root.count("/") > 2 else ""
        self.lines = [f"frames in {self.root}:"] if self.root else []

    def titles(self, tests: list[Test]) -> None:
        homes: dict[tuple[str, str, str], list[Test]] = {}
        for test in tests:
            homes.setdefault(_home(test), []).append(test)
        for (word, file, suite), same in homes.items():
            for chunk in batched(same, _NAMES_A_LINE, strict=False):
                names = _names(chunk, suite)
                where = file if file != self.file or not names else ""
                self.file = file
                if title := self.separator.join(filter(None, (where, names))):
                    self.lines.append(f"{word} {title}")

    def _frame(self, frame: Frame, failure: Failure) -> str:
        file, line, function, code = frame
        is_own = failure.file == self.file and failure.is_in_own_file(frame)
        place = f"line {line}" if is_own else f"{file.removeprefix(self.root)}:{line}"
        if function and function not in failure.name:
            place += f" in {function}"
        return f"{place}: {code}" if code else f"at {place}"

    def body(self, items: list[Item], failure: Failure, *, shared: bool) -> list[str]:
        foreign = {
            item: self._frame(item, failure)
            for item in items
            if isinstance(item, tuple) and item != failure.origin and is_library(item[0])
        }
        texts = list(foreign.values())
        said = self.job.omit(texts, "library frames")
        lines = []
        for item in items:
            if isinstance(item, str):
                lead = (
                    ""
                    if type(item) is not Values
                    else "locals of the first: "
                    if shared
                    else "locals: "
                )
                lines += f"{lead}{item}".split("\n")
            elif item not in foreign or said is texts:
                lines += self._frame(item, failure).split("\n")
            else:
                lines, said = lines + said, []
        return lines


def _variants(family: list[Failure], job: Job) -> dict[Difference, list[Test]]:
    """The tests of a family, by what each has that the first has not."""
    known = set(family[0].body)
    variants: dict[Difference, list[Test]] = {}
    for failure in family:
        # Having come another way, it shows all of that way.
        same_way = family[0].way <= failure.way
        new = [
            item
            for item in failure.body
            if item not in known or (item in failure.way and not same_way)
        ]
        place = ""
        if not job.lossless:
            new = [item for item in new if type(item) is not Values]
            if (
                (same_way or failure.way)
                and failure.entry
                and failure.entry in new
                and failure.is_in_own_file(failure.entry)
            ):
                new.remove(failure.entry)
                place = f" (line {failure.entry[1]})"
        variants.setdefault(tuple(new), []).append((failure, place))
    return variants


def _shape(items: Difference) -> Difference:
    return tuple(re.sub(_VALUE, "", item) if isinstance(item, str) else item for item in items)


def _add_family(family: list[Failure], page: _Page, *, is_tight: bool) -> None:
    """`is_tight`: of many errors that differ only in values, a few stand for all."""
    (_, tests), *others = _variants(family, page.job).items()
    start = len(page.lines)
    page.titles(tests)
    body = page.body(family[0].body, family[0], shared=len(tests) > 1)
    if family[0].origin is None and len(body) == 1 == len(page.lines) - start and family[0].name:
        page.lines[-1] += f" - {body.pop()}"
    page.lines += body
    alike: dict[Difference, list[tuple[Difference, list[Test]]]] = {}
    for new, tests in others:
        alike.setdefault(_shape(new), []).append((new, tests))
    above = family[0]
    for group in alike.values():
        surplus = [str(item) for new, _ in group[_EXAMPLES:] for item in new]
        is_cut = is_tight and cost(surplus[:100]) > _LIKE_ERRORS_TOKENS
        for new, tests in group[:_EXAMPLES] if is_cut else group:
            page.titles(tests)
            page.lines[-1] += ", as above but:"
            first = tests[0][0]
            page.lines += page.body(_own(first, new, above), first, shared=len(tests) > 1)
            above = first
        if is_cut:
            page.titles([test for _, tests in group[_EXAMPLES:] for test in tests])
            page.lines += page.job.omit(surplus, "like errors", len(group) - _EXAMPLES)


def _own(failure: Failure, new: Difference, above: Failure) -> list[Item]:
    """A text that the first had is said again if the failure just above had another."""
    own = {item for item in failure.body if isinstance(item, str)}.difference(above.body).union(new)
    return [item for item in failure.body if item in own]


def _family(failure: Failure) -> object:
    """Where it was raised; or its text, if no frame tells more than the test's line."""
    if not failure.name and not failure.file:
        return failure
    origin = failure.origin
    if origin and (origin[3] or origin != failure.entry):
        return origin[:2]
    return (failure.word, *(item for item in failure.body if item != origin))


def lay_out(failures: list[Failure], separator: str, job: Job) -> list[str]:
    """Failures raised at one place are a family: the first whole, then what differs in the rest."""
    families: dict[object, list[Failure]] = {}
    for failure in failures:
        families.setdefault(_family(failure), []).append(failure)
    for is_tight in (False, True):
        page = _Page(failures, separator, job)
        for family in families.values():
            _add_family(family, page, is_tight=is_tight)
        if job.lossless or not exceeds("\n".join(page.lines), job.budget // 2):
            break
    return page.lines
