import hashlib
import lzma
import random
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx import tokens
from lean_ctx.tokens.table import SOURCE
from tests.support import ROOT, tiktoken_count

TRICKY = [
    *"aAzZ09 \t\r\n/'.-_sStTſ́é中ǅʰ٣²\x85\xa0\x1c\u2028→✓😀",
    "'re",
    "'LL",
    "  ",
    "the",
    "\x80",
]


def test_vocabulary_is_the_one_that_tiktoken_pins():
    digest = hashlib.sha256(lzma.decompress(Path(SOURCE).read_bytes())).hexdigest()
    assert digest == "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"


@settings(max_examples=1000)
@given(st.text(st.characters(exclude_categories=["Cn", "Cs"])))
def test_any_text_counts_as_in_tiktoken(text):
    assert tokens.measure(text) == (tiktoken_count(text), True)


@settings(max_examples=2000)
@given(st.lists(st.sampled_from(TRICKY), max_size=30).map("".join))
def test_class_boundaries_count_as_in_tiktoken(text):
    assert tokens.count(text) == tiktoken_count(text)


def test_source_code_counts_as_in_tiktoken():
    for path in (ROOT / "lean_ctx").rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert tokens.measure(text) == (tiktoken_count(text), True), path


def test_text_too_costly_to_count_is_estimated_and_says_so():
    text = "".join(random.Random(1).choices("abcdefghijklmnopqrstuvwxyzABC \n", k=600_000))
    estimate, exact = tokens.measure(text)
    assert not exact
    assert abs(estimate / tiktoken_count(text) - 1) < 0.03
