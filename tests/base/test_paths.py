import sys

import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from lean_ctx import paths
from tests.support import posix_only


@posix_only
@pytest.mark.parametrize(("platform", "library"), [("linux", Unix), ("darwin", MacOS)])
@pytest.mark.parametrize("xdg", [None, "", "relative", "/some where"])
def test_the_shortcut_agrees_with_platformdirs(monkeypatch, platform, library, xdg):
    monkeypatch.setattr(sys, "platform", platform)
    for kind in ("config", "data", "cache"):
        if xdg is not None:
            monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", xdg)
        assert getattr(paths, f"{kind}_dir")() == getattr(library("lean-ctx"), f"user_{kind}_dir")


def test_lean_ctx_home_holds_everything(monkeypatch, tmp_path):
    monkeypatch.setenv("LEAN_CTX_HOME", str(tmp_path))
    assert paths.config_file() == str(tmp_path / "config.toml")
    for path in (paths.data_dir(), paths.cache_dir(), paths.log_file()):
        assert path.startswith(str(tmp_path))
