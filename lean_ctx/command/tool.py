"""Finds the tool behind variables, paths and programs that only start another."""

# Each wrapper, with its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "time": "-f -o",
    "timeout": "-s -k --signal --kill-after",
    "nice": "-n",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "xvfb-run": "-s -n",
    "xargs": "-n -I -P -d -L -s -a",
    "npx": "-p --package",
    "npm exec": "-p --package -w --workspace",
    "uvx": "--from --with -p --python",
    "uv run": "--with --with-requirements -p --python --group --extra --project --directory "
    "--package --env-file",
    "uv tool run": "--from --with -p --python",
    "pipx run": "--spec --python",
    "conda run": "-n --name -p --prefix",
    "micromamba run": "-n --name -p --prefix",
    "pixi run": "-e --environment",
    "coverage run": "--source --rcfile --include --omit",
    **dict.fromkeys(("nohup", "command", "exec", "bunx", "pnpx", "bun x", "corepack"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "bundle exec"), ""),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "composer exec"), ""),
}
# Options that take a value and may stand before a subcommand.
_LEADING_OPTIONS = {
    "git": "-C -c --git-dir --work-tree --namespace",
    "go": "-C",
    "cargo": "-C -Z --config --color",
    "npm": "--prefix -w --workspace -C",
    "pnpm": "-C --dir -F --filter",
    "yarn": "--cwd",
    "uv": "--directory --project",
    "pip": "--python",
    "poetry": "-C --directory",
    "python": "-W -X",
    "docker": "-H --host -c --context -f --file -p --project-name --profile --env-file",
    "docker-compose": "-f --file -p --project-name --profile --env-file",
    "kubectl": "-n --namespace --context --kubeconfig -s --server -o --output -l",
    "helm": "-n --namespace --kube-context --kubeconfig",
    "gh": "-R --repo",
    "glab": "-R --repo",
    "aws": "--profile --region --endpoint-url --output",
    "gcloud": "--project",
    "apt": "-o -t",
    "apt-get": "-o -t",
}
_SAME_PROGRAM = {"py": "python", "pypy": "python", "py.test": "pytest", "nodejs": "node"}
_VERSIONED = ("python", "pip", "pypy", "gcc-", "g++-", "clang-", "clang++-")


class Tool:
    def __init__(self, program: str, arguments: list[str]) -> None:
        self.program = program
        self.arguments = arguments
        self.operands = [arguments[index] for index in _operand_places(program, arguments)]

    def commands(self) -> list[str]:
        """`git stash list`, `git stash`, `git`: what this may be an instance of, longest first."""
        words = [self.program, *self.operands[:3]]
        return [" ".join(words[:length]) for length in range(len(words), 0, -1)]

    def has(self, *flags: str) -> bool:
        """`--name` also finds `--name=x`, `--name=x` also `--name x`, and `-n` also `-an`."""
        options = self.arguments
        if "--" in options and self.program not in ("npm", "pnpm", "yarn", "cargo"):
            options = options[: options.index("--")]
        for word, following in zip(options, [*options[1:], ""], strict=False):
            if word.startswith("-"):
                spellings = {word, word.partition("=")[0], f"{word}={following}"}
                if word[1:2].isalnum() and self.program not in _ONE_DASH:
                    spellings.update(_short_options(word, _TAKE_A_VALUE.get(self.program, "")))
                if not spellings.isdisjoint(flags):
                    return True
        return False


def _short_options(word: str, valued: str) -> list[str]:
    """`-an` is `-a` and `-n`, but the rest of `-owide` is the value of `-o`."""
    cut = next((at + 1 for at, letter in enumerate(word[:7]) if letter in valued), len(word))
    if cut > 6 or not word[1:cut].isalnum():
        cut = 2
    return [*(f"-{letter}" for letter in word[1:cut]), f"-{word[cut - 1]}={word[cut:]}"]


# The short options that a value may follow without a blank.
_TAKE_A_VALUE = {
    **dict.fromkeys(("kubectl", "oc", "helm"), "onlcL"),
    **dict.fromkeys(("grep", "egrep", "fgrep"), "efmABC"),
    **dict.fromkeys(("mysql", "mariadb"), "upPhDe"),
    **dict.fromkeys(("journalctl", "systemctl"), "unopt"),
    **dict.fromkeys(("make", "gmake", "ninja"), "Cfj"),
    **dict.fromkeys(("shellcheck", "eslint", "rspec", "rubocop", "pylint"), "f"),
    "git": "mSGLX",
    "rg": "efgtTmABC",
    "pytest": "rkmpnWco",
    "python": "WXmc",
    "psql": "UdhpcfF",
    "curl": "XHdou",
    "az": "o",
    "tar": "f",
    "sed": "ie",
    "perl": "ieEMI",
    "mocha": "R",
}

# Their long options start with one dash, so `-name` is not `-n -a -m -e`.
_ONE_DASH = {
    *("find", "go", "gcc", "g++", "cc", "c++", "clang", "clang++", "java", "javac", "mvn"),
    *("sqlite3", "terraform", "tofu", "cmake", "dotnet", "get-childitem", "select-string"),
}


def _operand_places(program: str, arguments: list[str], valued: str = "") -> list[int]:
    takes_value = (valued or _LEADING_OPTIONS.get(program, "")).split()
    places, is_value = [], False
    for index, word in enumerate(arguments):
        if not is_value and not word.startswith(("-", "+")):
            places.append(index)
        is_value = not is_value and word in takes_value
    return places


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    name = name.partition("@")[0] or name
    if name.endswith((".exe", ".cmd", ".bat")):
        name = name[:-4]
    if name.startswith(_VERSIONED):
        name = name.rstrip("0123456789.").removesuffix("-")
    return _SAME_PROGRAM.get(name, name)


def _wrapped_words(tool: Tool) -> list[str]:
    """The command that `tool` starts, if that is all it does."""
    arguments = tool.arguments
    if tool.program == "python" and "-m" in arguments:
        module = arguments.index("-m") + 1
        is_first = _operand_places("python", arguments)[:1] == [module]
        return arguments[module:] if is_first else []
    if tool.program == "find" and arguments[-1:] in ([";"], ["+"]) and "-print" not in arguments:
        return arguments[arguments.index("-exec") + 1 : -1] if arguments.count("-exec") == 1 else []
    for wrapper in tool.commands():
        if wrapper in _WRAPPERS:
            valued = f"{_WRAPPERS[wrapper]} {_LEADING_OPTIONS.get(tool.program, '')}"
            own_operands = wrapper.count(" ") + (wrapper == "timeout")
            places = _operand_places(tool.program, arguments, valued)[own_operands:]
            return arguments[places[0] :] if places else []
    return []


def find_tool(words: list[str]) -> Tool:
    while True:
        while words and "=" in words[0] and words[0].partition("=")[0].isidentifier():
            words = words[1:]
        tool = Tool(program_name(words[0]) if words else "", words[1:])
        if not (words := _wrapped_words(tool)):
            return tool
