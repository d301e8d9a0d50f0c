import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx.memory import entries
from tests.memory import quality
from tests.memory.helpers import found, load, prompt

NOTES = [
    "getUserById caches for a minute",
    "MAX_RETRY_COUNT is five",
    "The parser lives in src/query_parser.rs",
    "We chose MongoDB over PostgreSQL",
    "订单服务使用消息队列处理退款",
    "登录接口调用validateToken之后写入缓存",
    "The bindings are C++, the tooling is C#",
    "Zoë runs the café's configuration",
    "データベースは毎晩バックアップする",
    "The agent is written in Go",
]


@pytest.mark.parametrize(
    ("query", "note"),
    [
        *[(query, 0) for query in ("getUserById", "get_user_by_id", "user id", "caching")],
        *[(query, 1) for query in ("maxRetryCount", "retries")],
        *[(query, 2) for query in ("query_parser.rs", "QueryParser")],
        *[(query, 3) for query in ("postgres", "mongo", "what did we choose?")],
        *[(query, 4) for query in ("退款", "退款是怎么处理的？", "单")],
        *[(query, 5) for query in ("validate_token", "缓存")],
        *[(query, 6) for query in ("c++", "C#")],
        *[(query, 7) for query in ("zoe", "CAFE", "config")],
        ("バックアップ", 8),
        ("go", 9),
    ],
)
def test_a_note_is_found_by(memory, query, note):
    load(memory, NOTES)
    assert found(memory, query)[0] == NOTES[note]


def test_notes_stored_one_by_one_are_not_found_for_their_neighbours(memory):
    for note in NOTES:
        entries.remember(memory, note)
    assert found(memory, "why did we pick MongoDB?") == [NOTES[3]]


def test_in_a_transcript_the_answer_is_found_by_its_question(memory):
    answer = "Bo: Tomatoes and beans, mostly, and one very stubborn pumpkin."
    load(memory, ["Al: Hello.", "Bo: Hi.", "Al: What do you grow in your garden?", answer])
    assert found(memory, "What does Bo grow in the garden?")[0] == answer
    assert answer not in found(memory, "garden")


def test_kind_and_tags_narrow_a_search(memory):
    load(memory, [f"cache note {number}" for number in range(400)])
    entries.remember(memory, "The cache is Redis", "decision", ["infra"])
    load(memory, [f"cache remark {number}" for number in range(400)])
    assert found(memory, "cache", kind="decision") == ["The cache is Redis"]
    assert found(memory, "cache", tags=["infra"]) == ["The cache is Redis"]
    assert len(found(memory, "cache", limit=500)) == 500


SYNTAX = st.sampled_from(['"', "*", "(", "NEAR", " OR ", "label:", "-", "^", "\0", "_", "\ud800"])


@settings(max_examples=60)
@given(st.lists(SYNTAX | st.text(max_size=8), max_size=8).map("".join))
def test_any_text_is_only_text(memory, text):
    entry = entries.remember(memory, f"anchor {text}")
    assert entry.text in found(memory, f"anchor {text}", limit=100)
    found(memory, f"?{text}")
    prompt(text)


@pytest.mark.parametrize("path", quality.CONVERSATIONS, ids=lambda path: path.stem)
def test_recall_is_well_ahead_of_plain_fts5(path):
    plain = quality.shares(path, quality.by_plain_fts5)
    ours = quality.shares(path, quality.by_lean_ctx)
    assert all(mine > theirs + 0.1 for mine, theirs in zip(ours, plain, strict=True))
