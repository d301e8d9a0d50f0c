"""`git blame` and `git branch -v` describe a commit each time they name it. Once is enough."""

from lean_ctx.compress.job import Final, Job, Step

_BLAMED = (
    r"^(?P<hash>[?*^]{0,2}[0-9a-f]{6,64})(?P<file> [^(]{1,300}?)? \((?P<about>.{0,200}?\S) +"
    r"(?P<line>\d+)\)(?P<code> .*|$)"
)
_BRANCH = r"^(?P<mark>[*+ ]) (?P<name>\S+|\([^)]+\)) +(?P<hash>[0-9a-f]{7,64}) (?P<subject>.*)"


def blame(lines: list[str], step: Step, job: Job) -> list[str]:
    is_blamed = job.matcher(_BLAMED)
    result, described, last = [], set(), ""
    for line in lines:
        if not (match := is_blamed(line)):
            result.append(line)
            last = ""
            continue
        commit = " ".join(f"{match['hash']}{match['file'] or ''} {match['about']}".split())
        if commit != last:
            result.append(Final(f"{match['hash'] if commit in described else commit}:"))
            described.add(last := commit)
        result.append(Final(match["line"] + (match["code"] if match["code"] != " " else "")))
    return result


def branches(lines: list[str], step: Step, job: Job) -> list[str]:
    is_branch = job.matcher(_BRANCH)
    result: list[str] = []
    subjects: dict[str, str] = {}
    for line in lines:
        if match := is_branch(line):
            mark, name, commit, subject = match.groups()
            said = "" if subjects.get(commit, "").endswith(subject) else subject
            subjects.setdefault(commit, subject)
            line = f"{mark} {name.removeprefix('remotes/')} {commit} {said}".strip()
        result.append(line)
    return result
