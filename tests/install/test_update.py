import json
import sys
from importlib import metadata

import pytest

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.install.update import upgrade_command

GIT = {
    "url": "https://example.com/lean-ctx.git",
    "vcs_info": {"vcs": "git", "commit_id": "0" * 40, "requested_revision": "main"},
}
SOURCE = "git+https://example.com/lean-ctx.git@main"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    def install(origin, installer="pip", **files):
        if origin:
            (tmp_path / "direct_url.json").write_text(json.dumps(origin))
        (tmp_path / "INSTALLER").write_text(f"{installer}\n")
        for name, text in files.items():
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.Distribution.at(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(paths, "program", lambda name: name)
    return install


@pytest.mark.parametrize(
    ("installer", "files", "start"),
    [
        ("pip", {}, [sys.executable, "-P", "-m", "pip", "install"]),
        ("uv", {}, ["uv", "pip", "install"]),
        ("pip", {"pipx_metadata.json": "{}"}, ["pipx", "install"]),
    ],
)
def test_the_same_installer_and_source_are_used(installed, installer, files, start):
    installed(GIT, installer, **files)
    command = upgrade_command()
    assert command[: len(start)] == start and command[-1] == f"lean-ctx @ {SOURCE}"


def test_a_uv_tool_keeps_its_extras_and_companions(installed):
    receipt = '[tool]\nrequirements = [{name="lean-ctx", extras=["semantic"]}, {name="six"}]'
    installed(GIT, "uv", **{"uv-receipt.toml": receipt})
    command = upgrade_command()
    assert command[:3] == ["uv", "tool", "install"] and "six[]" in command
    assert command[-1] == f"lean-ctx[semantic] @ {SOURCE}"


def test_a_checkout_stays_editable(installed, tmp_path):
    installed({"url": tmp_path.as_uri(), "dir_info": {"editable": True}})
    assert upgrade_command()[-2:] == ["--editable", str(tmp_path)]


def test_never_by_bare_name(installed, tmp_path):
    installed(None)
    with pytest.raises(LeanCtxError, match="never installed by name"):
        upgrade_command()
    installed({"url": (tmp_path / "gone.whl").as_uri(), "archive_info": {}})
    with pytest.raises(LeanCtxError, match="which is gone"):
        upgrade_command()
