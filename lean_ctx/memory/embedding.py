"""Turns texts into vectors with an ONNX model. Needs the `semantic` extra."""

import json
import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from lean_ctx.errors import LeanCtxError

WEIGHTS = ("onnx/model.onnx", "model.onnx")
TOKENIZER, POOLING = "tokenizer.json", "1_Pooling/config.json"
_MOST_TOKENS = 256
_BATCH = 32

type Matrix = Any  # numpy is there only with the extra


def library(name: str) -> Any:
    # Both would report their use to their makers, and read these only as they are imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        return import_module(name)
    except ImportError:
        raise LeanCtxError(
            "recall by meaning needs lean-ctx's `semantic` extra, which needs Python 3.14 for now. "
            "Install it, or run `lean-ctx memory model --off`."
        ) from None


class Model:
    def __init__(self, folder: Path) -> None:
        self.numpy, runtime, tokenizers = map(library, ("numpy", "onnxruntime", "tokenizers"))
        weights = next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)
        if not weights or not (folder / TOKENIZER).is_file():
            raise LeanCtxError(f"{folder} is no model: it needs {TOKENIZER} and {WEIGHTS[0]}")
        self.stamp = f"{folder.name} {weights.stat().st_size} {weights.stat().st_mtime_ns}"
        try:
            tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER))
            tokenizer.truncation = tokenizers.Truncation(max_length=_MOST_TOKENS)
            tokenizer.padding = tokenizers.Padding()
            self._tokenizer = tokenizer.compile()
            self._session = runtime.InferenceSession(weights, providers=["CPUExecutionProvider"])
            pooling = folder / POOLING
            settings = json.loads(pooling.read_bytes()) if pooling.exists() else {}
            self._first_token_only = settings.get("pooling_mode_cls_token", False)
            self.embed(["a trial"])
        except Exception as error:  # neither library has a base class for its errors
            raise LeanCtxError(f"cannot load the model in {folder}: {error}") from error

    def _embed_batch(self, texts: list[str]) -> Matrix:
        encodings = self._tokenizer.encode_batch([text[: _MOST_TOKENS * 10] for text in texts])
        fields = {
            "input_ids": [encoding.ids for encoding in encodings],
            "attention_mask": [encoding.attention_mask for encoding in encodings],
            "token_type_ids": [encoding.type_ids for encoding in encodings],
        }
        arrays = {name: self.numpy.array(rows, dtype="int64") for name, rows in fields.items()}
        wanted = {field.name: arrays[field.name] for field in self._session.get_inputs()}
        states = self._session.run(None, wanted)[0]
        if self._first_token_only:
            return states[:, 0]
        return (states * arrays["attention_mask"][:, :, None].astype("float32")).sum(axis=1)

    def embed(self, texts: list[str]) -> Matrix:
        """One row of length 1 for each text. Texts in order of length are quickest."""
        starts = range(0, len(texts), _BATCH)
        rows = self.numpy.vstack([self._embed_batch(texts[at : at + _BATCH]) for at in starts])
        return rows / self.numpy.linalg.norm(rows, axis=1, keepdims=True)


@cache
def load(folder: str) -> Model:
    return Model(Path(folder).expanduser())
