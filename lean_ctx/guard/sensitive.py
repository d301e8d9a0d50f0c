"""Files that hold credentials, files that steer an agent, and the skills that it may read."""

import os
import re
from pathlib import Path

from lean_ctx.store import access

_SECRET_NAME = re.compile(
    r"""(?ix) (?! .*\.(?:example|sample|template|dist|pub)$ )
    (?: \.env(?:rc|[._-].*)? | .*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)
      | id_(?:rsa|dsa|ecdsa|ed25519)[\w-]* | [._]netrc | \.(?:pgpass|pypirc|git-credentials)
      | \.?credentials\.json | oauth_creds\.json | \.dev\.vars )"""
)
_SECRETS_IN_HOME = (
    *(".ssh", ".gnupg", ".aws", ".azure", ".kube", ".config/gcloud", ".config/gh/hosts.yml"),
    *(".docker/config.json", ".npmrc", ".cargo/credentials.toml", ".claude.json"),
    *(".config/cursor/auth.json", ".cursor/mcp.json", ".local/share/opencode/auth.json"),
)
# Whoever can write one of these can lift the host's rules, or have any command run.
_CONTROL = re.compile(
    r"""(?ix) (?:^|/)
    (?: \.git(?:/|$) | \.mcp\.json$ | \.(?:claude|codex|cursor|gemini)
        (?: $ | /(?:settings[^/]*|hooks[^/]*|mcp\.json|cli\.json|config\.toml)(?:/|$)
          | /rules/[^/]*\.rules$ ) )"""
)


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def _codex_home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(name))


def is_control_file(inside_project: str) -> bool:
    return bool(_CONTROL.search(inside_project))


def secret_places() -> list[Path]:
    home = Path.home()
    return [
        *(home / name for name in _SECRETS_IN_HOME),
        claude_home() / ".claude.json",
        _codex_home() / "auth.json",
        access.folder(),
    ]


def skills_folders() -> list[Path]:
    others = (Path.home() / name for name in (".agents", ".cursor", ".gemini"))
    own = [folder / "skills" for folder in (claude_home(), _codex_home(), *others)]
    return [*own, *(folder / "plugins/cache" for folder in (claude_home(), _codex_home()))]
