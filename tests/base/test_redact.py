import pytest
from hypothesis import given
from hypothesis import strategies as st

from lean_ctx.redact import mask, mask_bytes

SECRET = "a1B2c3D4" * 5


@pytest.mark.parametrize(
    "template",
    [
        "token ghp_{} expired",
        "OPENAI=sk-proj-{}",
        "Authorization: Bearer {}",
        "> authorization: Basic {}",
        "postgres://app:{}@db/app",
        "AWS_SECRET_ACCESS_KEY={}",
        "DB_PASSWORD={}",
        "password: {}",
        "the password is {}",
        '{{"api_key": "{}"}}',
        "deploy --token {}",
        "curl -s -u app:{} localhost",
        "eyJhbGciOiJIUzI1NiJ9.{}.sig",
        "Set-Cookie: session={}; Path=/",
        "-----BEGIN RSA PRIVATE KEY-----\n{0}\n{0}\n-----END RSA PRIVATE KEY-----\nafter",
        "-----BEGIN PGP PRIVATE KEY BLOCK-----\n" + "{0}\n" * 300 + "-----END",
        r'"-----BEGIN PRIVATE KEY-----\r\n{0}\r\n{0}\r\n-----END"',
        'token=abc.token="{}"',
        "AccountKey={};",
        "sk_live_{}",
        "-----BEGIN OPENSSH PRIVATE KEY-----\n{0}\n{0}\n",
    ],
)
def test_credentials_are_masked_and_lines_keep_their_numbers(template):
    text = template.format(SECRET)
    assert SECRET[:8] not in mask(text)
    assert mask(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "token = next(tokens)",
        "def login(password: str) -> None:",
        "connect(password=password, token=self.token)",
        "SyntaxError: Unexpected token '<'",
        "task-queue-consumer-group-number-one",
        "https://example.com:8080/a@b",
        "tests/test_token.py::test_secret PASSED",
        "password=$DB_PASSWORD",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


@given(st.binary())
def test_bytes_without_a_credential_are_unchanged(data):
    assert mask_bytes(data) == data
