import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

AGENT_SIGNS = ("LEAN_CTX", "XDG_", "CLAUDE", "CODEX", "GEMINI", "CURSOR", "AI_AGENT", "BASH_ENV")
HERE = Path(__file__).resolve().parent
ALL = sorted(path.stem for path in HERE.glob("[a-z]*.py") if path.stem != "harness")

sys.path.append(str(HERE.parents[1]))  # last, so that an installed lean_ctx comes first
Bench = import_module("tests.bench.harness").Bench
for name in [name for name in os.environ if name.startswith(AGENT_SIGNS)]:
    del os.environ[name]
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
print(f"Python {sys.version.split()[0]}; medians; a start is `python -c pass`; peak memory")
for name in sys.argv[1:] or ALL:
    module = import_module(f"tests.bench.{name}")
    with tempfile.TemporaryDirectory() as root:
        for folder in ("home", "work"):
            Path(root, folder).mkdir()
        os.environ["HOME"] = os.path.join(root, "home")
        print(f"\n{name}")
        module.run(Bench(Path(root, "work")))
        os.chdir(HERE)
