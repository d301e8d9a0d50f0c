import subprocess
import time
from xml.etree import ElementTree

import pytest

from tests.report import journal
from tests.support import LEAN_CTX, lean_ctx, need, posix_only, write_config


def view(*options, **env):
    done = lean_ctx("watch", *options, env={"COLUMNS": "120", **env})
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def test_a_budget_warns_and_says_what_it_is_of(repo):
    journal.write(journal.run(300_000, 222_000, conversation="c", agent="codex"))
    shown = view()
    assert "context_budget role:coder tokens 111% WARNING 222,000 of 200,000 tokens" in shown
    assert "shell_calls 1% ok" in shown and "dollars 13% ok" in shown
    assert lean_ctx("-c", "git", "status", env={"CODEX_THREAD_ID": "c"}).returncode == 0


@pytest.mark.parametrize(("tokens", "verdict"), [(159_999, "ok"), (160_000, "WARNING")])
def test_the_warning_starts_at_80_percent(tokens, verdict):
    journal.write(journal.run(tokens, tokens, conversation="c"))
    assert f"tokens 80% {verdict}" in view()


def test_users_roles_and_slos(repo):
    roles = "[roles.Reviewer]\ntokens = 1000\n[roles.tester]\nshell_calls = 1\n"
    write_config(f'role = "reviewer"\n{roles}[slos]\ncontext_budget = 50\ncost_budget = 0\n')
    journal.write(journal.run(900, 600, conversation="c"))
    assert "role:reviewer tokens 60% WARNING" in view() and "cost_budget" not in view()
    assert "role:coder tokens 0% ok" in view(LEAN_CTX_ROLE="coder")
    lean_ctx("-c", "git", "status", env={"CODEX_THREAD_ID": "d", "LEAN_CTX_ROLE": "tester"})
    assert "role:tester shell_calls 100% WARNING" in view()
    assert "did you mean `reviewer`" in lean_ctx("watch", "--role", "reviwer").stderr
    write_config("[roles.a]\ntokns = 5\n")
    assert '"tokens", "shell_calls"' in lean_ctx("config", "validate").stderr


def test_gain_score_and_cache_hit_rate():
    journal.write(
        journal.run(500, 100, pattern="git/log"),
        journal.run(200, 200, kind="read", pattern="full"),
        journal.run(200, 9, kind="read", pattern="full", cache_hit=1),
        journal.run(100, 100),
    )
    assert "Cache hits 50% of 2 reads Gain score 70%" in view()


@posix_only
def test_the_live_view_follows_new_calls(repo, tmp_path_factory):
    tmux = [need("tmux"), "-S", str(tmp_path_factory.mktemp("t") / "s")]

    def wait_for(text):
        for _ in range(300):
            if text in subprocess.check_output([*tmux, "capture-pane", "-p"], encoding="utf-8"):
                return
            time.sleep(0.1)
        pytest.fail(f"{text!r} never showed")

    script = f"trap : INT; {LEAN_CTX} watch; echo ended with $?; read x"
    subprocess.run([*tmux, "new-session", "-d", "-x", "80", "-y", "24", script], check=True)
    try:
        wait_for("Waiting for the first call")
        lean_ctx("-c", "git", "status")
        wait_for("git status cli")
        subprocess.run([*tmux, "send-keys", "C-c"], check=True)
        wait_for("ended with 0")
    finally:
        subprocess.run([*tmux, "kill-server"])


def test_the_card_covers_its_period_and_its_svg_keeps_names_as_text(tmp_path):
    old = int(time.time()) - 20 * journal.DAY
    journal.write(journal.run(7000, 0, time=old), journal.run(900, 100, name="<script>&"))
    assert "800 tokens saved" in lean_ctx("wrapped").stdout
    assert "7,800 tokens saved" in lean_ctx("wrapped", "Month").stdout
    assert lean_ctx("wrapped", "year", "--svg", tmp_path / "card.svg").returncode == 0
    texts = list(ElementTree.parse(tmp_path / "card.svg").getroot().itertext())
    assert {"7,800", "<script>&", "git log"} <= set(texts) and "shop" not in "".join(texts)
