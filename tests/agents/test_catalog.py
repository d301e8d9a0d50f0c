import pytest

from lean_ctx.install.agents.catalog import AGENTS


@pytest.mark.parametrize(
    ("name", "variable", "file"),
    [
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("qwen", "QWEN_HOME", "settings.json"),
        ("cline", "CLINE_DIR", "data/settings/cline_mcp_settings.json"),
        ("continue", "CONTINUE_GLOBAL_DIR", "mcpServers/lean-ctx.json"),
    ],
)
def test_a_variable_moves_an_agents_files(name, variable, file, tmp_path, monkeypatch):
    monkeypatch.setenv(variable, str(tmp_path))
    assert AGENTS[name].file("mcp") == tmp_path / file


def test_zed_takes_clinerules_first_unless_it_is_a_folder(tmp_path):
    (tmp_path / ".clinerules").mkdir()
    assert AGENTS["zed"].file("rules", tmp_path).name == "AGENTS.md"
    (tmp_path / ".clinerules").rmdir()
    (tmp_path / ".clinerules").touch()
    assert AGENTS["zed"].file("rules", tmp_path).name == ".clinerules"
