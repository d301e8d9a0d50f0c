"""Which file an import means, in languages whose imports name files. Paths use forward slashes."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lean_ctx.files.imports import Import

MANIFESTS = ("go.mod", "Cargo.toml", "package.json", "tsconfig.json", "jsconfig.json")
_SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".json")
_SCRIPT_ENDINGS = ("", *_SCRIPTS, *(f"/index{ending}" for ending in _SCRIPTS))
_PYTHON_ENDINGS = (".py", "/__init__.py", ".pyi")
_ENDINGS = {"ruby": (".rb", ""), "lua": (".lua", "/init.lua")}
_CRATE_ROOTS = ("lib.rs", "main.rs")
_PACKAGE_NAME = re.compile(r'^(?:module +"?|name *= *"|\s*\{?\s*"name": *")([^"\s]+)', re.M)


def _ancestors(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


class Resolver:
    def __init__(self, files: Iterable[str], manifests: dict[str, str]) -> None:
        self._files = set(files)
        self._by_name = defaultdict(list)
        for file in sorted(self._files):
            self._by_name[posixpath.basename(file)].append(file)
        self.packages: dict[str, str] = {}  # the folder of each Go module, crate and npm package
        self._aliases: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, text in manifests.items():
            self._read_manifest(path, text)

    def _read_manifest(self, path: str, text: str) -> None:
        folder = posixpath.dirname(path)
        if path.endswith("config.json"):
            base = re.search(r'"baseUrl":\s*"([^"]*)"', text)
            start = f"{folder}/{base[1] if base else '.'}/"
            table = re.search(r'"paths":\s*\{([^}]*)', text)
            pairs = re.findall(r'"([^"*]*)\*?":\s*\[\s*"([^"*]*)', table[1] if table else "")
            self._aliases[folder] += [(alias, start + target) for alias, target in pairs]
            self._aliases[folder] += [("", start)] * bool(base)
        elif name := _PACKAGE_NAME.search(text):
            self.packages[name[1].replace("-", "_") if path.endswith("toml") else name[1]] = folder

    def _first(self, stems: Iterable[str], endings: Iterable[str]) -> list[str]:
        for stem in map(posixpath.normpath, stems):
            if found := next((stem + end for end in endings if stem + end in self._files), None):
                return [found]
        return []

    def _ending_in(self, tail: str, importer: str) -> list[str]:
        """The nearest to `importer` first."""
        found = [
            f for f in self._by_name.get(posixpath.basename(tail), ()) if f.endswith(f"/{tail}")
        ]
        return sorted(
            found, key=lambda file: -sum(importer.startswith(f"{up}/") for up in _ancestors(file))
        )

    def _python_module(self, importer: str, module: str) -> list[str]:
        name = module.lstrip(".")
        stem = name.replace(".", "/")
        if dots := len(module) - len(name):
            return self._first([f"{importer}{'/..' * dots}/{stem}"], _PYTHON_ENDINGS)
        if name.partition(".")[0] in sys.stdlib_module_names:
            return self._first(
                [f"{importer}/../{stem}"] * self._is_script(importer), _PYTHON_ENDINGS
            )
        for tail in (stem + ending for ending in _PYTHON_ENDINGS):
            for file in self._ending_in(tail, importer):
                top = file.removesuffix(tail)
                findable = "/" in tail or importer.startswith(top) or top.endswith(("src/", "lib/"))
                if findable and f"{top}__init__.py" not in self._files:
                    return [file]
        return []

    def _is_script(self, file: str) -> bool:
        return f"{posixpath.dirname(file)}/__init__.py" not in self._files

    def _python(self, importer: str, found: Import) -> list[str]:
        prefix = found.module + "." * (not found.module.endswith("."))
        inner = [self._python_module(importer, prefix + name) for name in found.names]
        outer = [] if inner and all(inner) else self._python_module(importer, found.module)
        return outer + [file for files in inner for file in files]

    def _script(self, importer: str, module: str) -> list[str]:
        if module.startswith("."):
            stems = [f"{importer}/../{module}"]
        else:
            stems = [
                target + module.removeprefix(alias)
                for folder in _ancestors(importer)
                for alias, target in self._aliases.get(folder, ())
                if module.startswith(alias)
            ]
            if module.startswith(("@/", "~/")):
                stems += [f"{folder}/src/{module[2:]}" for folder in _ancestors(importer)]
            for name in (module, *_ancestors(module)):
                if folder := self.packages.get(name):
                    stems += [folder + src + module.removeprefix(name) for src in ("/src", "")]
        # TypeScript imports a.ts as a.js.
        stems += [re.sub(r"\.[mc]?jsx?$", "", stem) for stem in stems]
        return self._first(stems, _SCRIPT_ENDINGS)

    def _rust(self, importer: str, found: Import) -> list[str]:
        first, *parts = [*found.module.split("::"), *found.names]
        folder, name = posixpath.split(importer)
        owns_folder = name in (*_CRATE_ROOTS, "mod.rs")
        here = folder if owns_folder else importer.removesuffix(".rs")
        least = 0
        if first == "crate":
            starts = [a for a in _ancestors(importer) if self._first([a], ("/lib.rs", "/main.rs"))]
        elif first == "super":
            starts = [posixpath.dirname(here)]
            parts = [".." if part == "super" else part for part in parts]
        elif first in self.packages:
            starts = [f"{self.packages[first]}/src"]
        else:
            starts, parts, least = [here], parts if first == "self" else [first, *parts], 1
        lengths = range(len(parts), least - 1, -1)
        stems = ["/".join([start, *parts[:length]]) for start in starts[:1] for length in lengths]
        return self._first(stems, (".rs", "/mod.rs", "/lib.rs", "/main.rs"))

    def files_for(self, language: str, importer: str, found: Import) -> list[str]:
        if language == "python":
            return self._python(importer, found)
        if language == "javascript":
            return self._script(importer, found.module)
        if language == "rust":
            return self._rust(importer, found)
        module = found.module.replace(".", "/") if language == "lua" else found.module.lstrip("/")
        endings = _ENDINGS.get(language, ("",))
        tails = (module.removeprefix("./") + ending for ending in endings)
        nearby = self._first([f"{importer}/../{module}"], endings)
        return nearby or [file for tail in tails for file in self._ending_in(tail, importer)][:1]
