"""Builds the vocabulary table with the wheel, so that no run has to write or wait for it."""

import runpy
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class VocabularyTable(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        runpy.run_path(f"{self.root}/lean_ctx/tokens/table.py")["build"]()
        if version == "editable":  # a checkout reads patterns/ and shell/ where they are
            build_data["force_include_editable"] = {"LICENSE": "lean_ctx.LICENSE"}
