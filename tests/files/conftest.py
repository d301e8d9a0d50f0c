import pytest


@pytest.fixture
def make(tmp_path):
    """Writes files under one folder, byte for byte, and returns the last."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def module(make):
    """A Python file of 200 different functions, five lines apart."""
    functions = (
        f"def step_{n}(value):\n    total = value * {n}\n    total += len(str(total))\n"
        f"    return max(total, value, {n} - total, abs(value))\n\n"
        for n in range(200)
    )
    return make({"steps.py": "".join(functions)})
