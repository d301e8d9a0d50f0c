"""What wrapping adds to a command."""

import os
import random
import subprocess


def service_log(size):
    choose = random.Random(size)
    words = ["orders", "users", "cache", "queue", "invoice", "session", "worker", "mailer"]
    lines, total = [], 0
    while total < size:
        level = choose.choices(["INFO", "DEBUG", "WARN", "ERROR"], [70, 27, 2.8, 0.2])[0]
        lines.append(
            f"2027-01-05 10:{total // 60000 % 60:02}:{total // 1000 % 60:02} {level} "
            f"{choose.choice(words)}: {choose.choice(words)} {choose.getrandbits(32):08x} "
            f"took {choose.randrange(900)} ms\n"
        )
        total += len(lines[-1])
    return "".join(lines)


def repository(folder):
    git = ["git", "-C", folder, "-c", "user.name=dev", "-c", "user.email=dev@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    for commit in range(20):
        for number in range(8):
            body = "".join(f"value_{line} = {line * commit % 7}\n" for line in range(12))
            (folder / f"module_{number}.py").write_text(body)
        if commit < 19:
            subprocess.run([*git, "add", "."], check=True)
            subprocess.run([*git, "commit", "-qm", f"Change {commit}"], check=True)


def run(bench):
    os.chdir(bench.folder)
    os.environ["SHELL"] = "/bin/bash"
    repository(bench.folder)
    wrap = [bench.lean_ctx, "-c"]
    for line in ("git status", "git diff", "git log -10", "ls -la", "grep -rn value_1 ."):
        bench.program(f"-c {line!r}", [*wrap, line], bare=line.split())
    for line in ("cd . && git status 2>&1 | tail -40", "for x in 1; do git status; done"):
        bench.program(f"-c {line!r}", [*wrap, line], bare=["bash", "-c", line])
    bench.program("raw 'git status'", [bench.lean_ctx, "raw", "git status"], bare=["git", "status"])
    script = bench.folder / "job"
    script.write_text('#!/bin/sh\nfor _ in $(seq "$1"); do cat job.txt; done\n')
    script.chmod(0o755)
    sizes = {"2 KB": 2_000, "20 KB": 20_000, "200 KB": 200_000, "1 MB": 1_000_000}
    for name, size in sizes.items():
        (bench.folder / "job.txt").write_text(service_log(size))
        bench.program(f"-c, a log of {name}", [*wrap, "./job 1"], bare=["./job", "1"])
    bench.program("compress, a log of 1 MB", [bench.lean_ctx, "compress", "--command=x", "job.txt"])
    bench.program("show, 1 MB", [bench.lean_ctx, "show"])
    for name, times in {"100 MB": 100, "1 GB": 1000}.items():
        bench.program(f"-c, a log of {name}", [*wrap, f"./job {times}"])
