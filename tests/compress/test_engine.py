import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx.compress.engine import Limits, Output, compress
from lean_ctx.compress.library.cases import read_cases
from lean_ctx.compress.plan import Plan
from lean_ctx.tokens import count
from tests.compress.test_library import LIBRARY

NOISE = "\x1b[32mworking\x1b[0m on the same thing   \n" * 40


def shown(command, text, status=0, budget=4000, keep_lines=False, **limits):
    plan = Plan(command, LIBRARY, keep_lines=keep_lines)
    output = Output(text.encode(), b"", status)
    return compress(plan, output, Limits(budget, **limits), "bcdfg").stdout.decode()


def chatter(lines, seed=1):
    choose = random.Random(seed)
    words = ["alpha", "beta", "gamma", "delta", "omega", "sigma", "kappa", "theta", "zeta"]
    return [f"building {' '.join(choose.choices(words, k=5))} {n}" for n in range(lines)]


def test_colour_redraws_and_repeats_go():
    assert shown("./x", f"10%\r55%\r100% done\r\n{NOISE}") == (
        "100% done\nworking on the same thing [×40]\n"
    )


def test_a_message_that_a_redraw_overwrote_stays():
    assert "error: 3/4 lost" in shown("./x", f"error: 3/4 lost\r100%\n{NOISE}")


def test_a_repeated_block_is_said_once():
    block = "connecting to the database\nconnection refused, retrying\n"
    assert shown("./x", block * 9) == block + "[these 2 lines ×9]\n"


def test_a_long_log_comes_down_to_its_failure_its_context_and_its_end():
    lines = chatter(20_000)
    lines[9000:9000] = ["opening ledger.db", "Error: table `fees` is locked", "  held by job 77"]
    text = shown("./ci.sh", "\n".join([*lines, "gave up"]), status=1)
    assert "opening ledger.db\nError: table `fees` is locked\n  held by job 77\n" in text
    assert text.endswith("gave up\n")
    assert count(text) <= 4000


def test_the_notes_account_for_every_line():
    text = shown("./x", "\n".join(chatter(5000)), budget=500)
    noted = [int(amount) for amount in re.findall(r"^\[(\d+) lines? omitted", text, re.M)]
    assert sum(noted) + text.count("\n") - len(noted) == 5000
    assert "omitted: lean-ctx show bcdfg]" in text


def test_a_rare_line_needs_no_keyword():
    lines = [f"12:00:{n % 60:02} served request {n} in {n % 7} ms" for n in range(3000)]
    lines[1500] = "12:00:00 switched to the standby replica"
    assert "standby replica" in shown("tail -n 3000 app.log", "\n".join(lines))


def test_a_ci_job_shows_the_step_that_failed():
    steps = ["##[group]Run make deps", "##[endgroup]", *chatter(900), "##[group]Run ./check"]
    steps += ["##[endgroup]", "drift in schema.sql", "##[error]Process completed with exit code 2."]
    lines = [*steps, "Post job cleanup.", *chatter(60, seed=2)]
    text = shown("./ci.sh", "".join(f"2027-01-05T10:00:00.1234567Z {x}\n" for x in lines), 2)
    assert "##[group]Run ./check\n##[endgroup]\ndrift in schema.sql\n##[error]" in text
    assert text.count("2027-01-05") == 2
    assert count(text) < 1000


def test_the_result_stays_under_the_hosts_cut_off():
    text = shown("./x", "\n".join([*chatter(400), "FAILED at last"]), 1, characters=3000)
    assert len(text) < 3000
    assert text.endswith("FAILED at last\n")


def test_lossless_leaves_no_content_out():
    lines = chatter(3000)
    assert shown("./x", "  \n".join(lines), budget=100, lossless=True).splitlines() == lines


def test_library_frames_are_folded_and_the_raising_one_stays():
    frames = [("app.py", "main()")]
    frames += [(f"/v/site-packages/web/m{n}.py", f"return step_{n}(request)") for n in range(6)]
    trace = "".join(
        f'  File "{path}", line 9, in f\n    {code}\n    ^^^\n' for path, code in frames
    )
    assert shown(
        "python app.py", f"Traceback (most recent call last):\n{trace}KeyError: 1\n", 1
    ) == (
        'Traceback (most recent call last):\n  File "app.py", line 9, in f\n    main()\n'
        "[5 library frames omitted: lean-ctx show bcdfg]\n"
        '  File "/v/site-packages/web/m5.py", line 9, in f\n    return step_5(request)\n'
        "KeyError: 1\n"
    )


def test_like_json_objects_become_a_table_that_keeps_types():
    rows = [{"id": n, "zip": f"0{n}", "note": "a,b" * (n % 2), "on": True} for n in range(4)]
    assert shown("./x", json.dumps(rows, indent=2)) == (
        "4 rows of id,zip,note\nevery row: on=true\n"
        '0,"00",""\n1,"01","a,b"\n2,"02",""\n3,"03","a,b"\n'
    )


@pytest.mark.parametrize("command", ["cat f", "./x | sort", "python -c 'print(1)'", "./x; cat f"])
def test_exact_output_is_untouched(command):
    assert shown(command, NOISE) == NOISE


def test_in_a_chain_only_the_exact_part_stays_exact():
    text = shown("./x; echo ===; cat f", f"{NOISE}===\n{NOISE}")
    assert text == f"working on the same thing [×40]\n===\n{NOISE}"


def test_a_file_that_holds_the_seam_is_still_exact():
    text = f"{NOISE}---\n{NOISE}---\n{NOISE}"
    assert shown("cat f; echo ---; ./x", text) == text


def test_where_a_script_may_parse_it_unknown_output_keeps_its_lines():
    assert shown("./x", NOISE, keep_lines=True) == NOISE


CASES = [case for pattern in LIBRARY.patterns() for case in read_cases(pattern.path)]


@settings(max_examples=400)
@given(st.sampled_from(CASES), st.binary(min_size=40), st.integers(0, 2))
def test_no_bytes_crash_any_pattern(case, data, status):
    result = compress(Plan(case.command, LIBRARY), Output(data, data[::-1], status), Limits(50), "")
    assert b"\0" in data or b"\0" not in result.stdout + result.stderr


@pytest.mark.parametrize("seed", range(4))
def test_no_cut_or_shuffle_crashes_any_pattern(seed):
    choose = random.Random(seed)
    for case in CASES:
        lines = (case.stdout + case.stderr).splitlines(keepends=True)
        start, end = sorted(choose.choices(range(len(lines) + 1), k=2))
        kept = (lines[start:], lines[:end], lines[:start] + lines[end:], choose.sample(lines, end))
        assert "\0" not in shown(
            case.command, "".join(kept[seed]).replace("\0", ""), case.exit, 300
        )


def test_no_pattern_loses_a_line_that_it_does_not_know():
    stranger = "FATAL: quokka overflow in sector 7"
    losers = [
        f"{case.command} ({case.name})"
        for case in CASES
        if stranger not in shown(case.command, f"{case.stdout}{case.stderr}\n{stranger}\n", 1)
    ]
    assert losers == []


def test_no_pattern_leaves_content_out_when_told_to_be_lossless():
    noting = [
        f"{case.command} ({case.name})"
        for case in CASES
        if "lean-ctx show"
        in shown(case.command, case.stdout + case.stderr, case.exit, lossless=True)
    ]
    assert noting == []


def test_numbered_messages_all_stay_while_they_are_few():
    text = "".join(f"shard {number} holds enough records for tonight\n" for number in range(40))
    assert shown("./report", text) == text
    assert "like lines omitted" in shown("./report", text, budget=1000)


def test_the_odd_row_of_a_long_table_stays():
    rows = (f'{{"id": {n}, "state": "{"failed" if n == 611 else "ok"}"}}' for n in range(900))
    assert "\n611,failed\n" in shown("curl -s localhost", f"[{', '.join(rows)}]", budget=500)


def test_a_line_after_a_gap_brings_its_heading():
    row = "-rw-r--r-- 1 dev dev {0} Jan  5 10:00 {1}{0}.txt\n".format
    text = "\n".join(
        f"./{name}:\n" + "".join(row(size, name) for size in range(300)) for name in "abc"
    )
    heading = ""
    for line in (lines := shown("ls -lR", text, budget=300).splitlines()):
        heading = line if line.endswith(":") else heading
        assert not line.endswith(".txt") or f" {heading.strip('./:')}" in line
    assert lines[-1] == "299 c299.txt"


def test_the_new_side_of_a_rewrite_outlasts_the_old():
    old = "".join(f"-{line}\n" for line in chatter(2000))
    text = f"--- a/f.py\n+++ b/f.py\n@@ -1,2000 +1,2 @@\n{old}+import fast\n+fast.run()\n"
    assert shown("git diff", text).endswith(
        "[1980 lines omitted: lean-ctx show bcdfg]\n+import fast\n+fast.run()\n"
    )
