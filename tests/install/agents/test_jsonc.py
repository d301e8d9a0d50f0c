import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lean_ctx.errors import LeanCtxError
from lean_ctx.install.agents import jsonc

TRICKY = st.text(alphabet='ab/*,"\\]} \né', max_size=5)
VALUES = st.recursive(
    st.booleans() | st.integers() | TRICKY,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY, inner, max_size=3),
    max_leaves=8,
)
DOCUMENTS = st.dictionaries(TRICKY, VALUES, min_size=1, max_size=4)


def commented(text):
    return "".join(f"{line} // note {n}, }}\n" for n, line in enumerate(text.split("\n")))


@given(DOCUMENTS, VALUES, st.sampled_from([None, 2, 4, "\t"]), st.booleans())
def test_putting_and_deleting_touch_nothing_else(document, value, indent, with_comments):
    text = json.dumps(document, indent=indent)
    text = commented(text) if with_comments else text
    added = jsonc.put(text, ["servers", "ours"], value)
    assert jsonc.load(added) == {**document, "servers": {"ours": value}}
    removed = jsonc.delete(added, ["servers", "ours"])
    assert jsonc.load(removed) == document
    assert added.count("// note") == removed.count("// note") == text.count("// note")
    if indent:
        assert removed == text
    if not with_comments:
        assert json.loads(added) and json.loads(removed)


@given(DOCUMENTS, st.data(), st.sampled_from([None, 2]))
def test_any_member_can_be_deleted(document, data, indent):
    key = data.draw(st.sampled_from(list(document)))
    left = jsonc.load(jsonc.delete(commented(json.dumps(document, indent=indent)), [key]))
    assert left == {name: value for name, value in document.items() if name != key}


def test_the_users_indentation_and_last_commas_are_followed():
    text = '/* mine */\n{\n\t"url": "http://x", // why\n}\n'
    assert jsonc.put(text, ["a", 0], 1) == (
        '/* mine */\n{\n\t"url": "http://x", // why\n\t"a": [\n\t\t1\n\t],\n}\n'
    )


@pytest.mark.parametrize("text", ["", "\n", "// nothing yet", "{}", "{ /* none */ }"])
def test_an_empty_file_is_an_empty_object(text):
    assert jsonc.load(jsonc.put(text, ["a"], 1)) == {"a": 1}


@pytest.mark.parametrize(
    ("text", "left"),
    [('{"a": {"x": 1}, "a": {"x": 2}}', {"a": {}}), ('{"a": {"x": 1, "x": 2}}', {})],
)
def test_deleting_brings_no_earlier_value_back(text, left):
    assert json.loads(jsonc.delete(text, ["a", "x"])) == left


def test_of_two_equal_keys_the_one_in_force_is_changed():
    assert json.loads(jsonc.put('{"a": {"x": 1}, "a": {"y": 2}}', ["a", "z"], 3)) == {
        "a": {"y": 2, "z": 3}
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"a": }', "line 2"),
        ('{"a": 1} /* open', "not valid JSON"),
        ("[]", "JSON object"),
        ("\xa0", "not valid JSON"),
        ('{"a": []}', "`a` is not an object"),
        pytest.param("[" * 200_000, "nested too deeply|not valid", id="deep"),
    ],
)
def test_what_cannot_be_edited_is_refused_by_cause(text, cause):
    with pytest.raises(LeanCtxError, match=cause):
        jsonc.put(text, ["a", "b"], 1)
