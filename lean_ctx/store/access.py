"""Bearer tokens: that of `lean-ctx serve`, and those of servers that agents are pointed at."""

import hashlib
import ipaddress
import json
import os
import re
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.store import private

_TOKEN = re.compile(r"[\w.~+/=-]{16,500}", re.ASCII)


def folder() -> Path:
    return Path(paths.data_dir(), "tokens")


def own_token_file() -> Path:
    return folder() / "serve"


def checked_token(token: str, source: str) -> str:
    if not _TOKEN.fullmatch(token := token.strip()):
        raise LeanCtxError(f"{source} is not a token: 16 or more letters, digits and .~+/=-_")
    return token


def own_token() -> str:
    """Made on first use. Deleting its file revokes it."""
    file = own_token_file()
    if not file.exists():
        private.write(str(file), f"{secrets.token_urlsafe(32)}\n".encode())
    os.chmod(file, 0o600)
    return checked_token(file.read_text("utf-8-sig", "replace"), f"the content of {file}")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def endpoint(url: str) -> str:
    """`url` in the one spelling that its token is bound to."""
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url.strip()):
        raise LeanCtxError("the server's URL must look like https://HOST:PORT/mcp")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise LeanCtxError("the server's URL goes into the agent's config: leave out @, ? and #")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/') or '/mcp'}"


def is_local(url: str) -> bool:
    return is_loopback(urlsplit(endpoint(url)).hostname or "")


def is_exposed(url: str) -> bool:
    """Whether the token and the memory would cross a network unencrypted."""
    return endpoint(url).startswith("http:") and not is_local(url)


def _file(url: str) -> Path:
    return folder() / f"{hashlib.sha256(endpoint(url).encode()).hexdigest()[:32]}.json"


def bind(url: str, token: str) -> None:
    """For an exposed URL, call it only with the user's consent."""
    entry = {"version": 1, "url": endpoint(url), "token": token}
    private.write(str(_file(url)), json.dumps(entry).encode())


def token_for(url: str) -> str:
    """Empty unless a token was bound to this very URL."""
    try:
        entry = json.loads(_file(url).read_bytes())
        return str(entry["token"]) if (entry["version"], entry["url"]) == (1, endpoint(url)) else ""
    except OSError, ValueError, LookupError, TypeError:
        return ""
