"""Commands that need the terminal or never end, and so run with their streams untouched."""

from lean_ctx.command.tool import Tool

_ALWAYS = {
    *("vi", "vim", "nvim", "view", "nano", "pico", "emacs", "micro", "hx", "ed", "vimdiff"),
    *("less", "more", "most", "man", "info", "top", "htop", "btop", "watch", "tmux", "screen"),
    *("fzf", "tig", "lazygit", "k9s", "ncdu", "mc", "su", "passwd", "visudo", "sudoedit", "ssh"),
    *("sftp", "ftp", "telnet", "gdb", "lldb", "pdb", "ipython", "irb", "iex", "ghci", "jshell"),
    *("git mergetool", "git difftool", "git gui", "git citool", "gh auth login", "gh run watch"),
    *("glab auth login", "npm login", "npm init", "npm create", "docker login", "docker attach"),
    *("kubectl edit", "kubectl attach", "cargo watch", "nodemon", "watchexec", "ptw"),
    *("vitest watch", "terraform console", "tofu console", "rails console", "poetry shell"),
    *("aws configure", "aws sso login", "aws ssm start-session", "aws ecs execute-command"),
    *("az login", "az ssh", "gcloud init", "gcloud auth login", "gcloud compute ssh"),
}
_WITH_FLAG = {
    **dict.fromkeys(("git add", "git clean"), ("-p", "--patch", "-i", "--interactive", "-e")),
    **dict.fromkeys(("git checkout", "git restore", "git reset"), ("-p", "--patch")),
    **dict.fromkeys(("git stash push", "git stash save"), ("-p", "--patch")),
    "git commit": ("-p", "--patch", "--interactive", "-e", "--edit", "-c"),
    "git rebase": ("-i", "--interactive", "--edit-todo"),
    **dict.fromkeys(("git merge", "git cherry-pick", "git config"), ("-e", "--edit")),
    **dict.fromkeys(("docker run", "docker exec", "podman run", "podman exec"), ("-t", "--tty")),
    **dict.fromkeys(("kubectl exec", "kubectl run", "kubectl debug"), ("-t", "--tty")),
    **dict.fromkeys(("docker logs", "docker compose logs", "kubectl logs"), ("-f", "--follow")),
    **dict.fromkeys(("tail", "journalctl"), ("-f", "-F", "--follow")),
    **dict.fromkeys(("tsc", "kubectl get", "vitest", "mocha", "webpack", "rollup"), ("-w",)),
    **dict.fromkeys(("python", "node", "bash", "sh", "zsh"), ("-i",)),
    "pytest": ("--pdb", "--trace", "-f", "--looponfail"),
    "crontab": ("-e",),
}
_WITHOUT_FLAG = {
    "git commit": ("-m", "--message", "-F", "--file", "-C", "--no-edit", "--fixup", "--dry-run"),
    "git revert": ("--no-edit", "-n", "--no-commit", "--abort", "--quit"),
    **dict.fromkeys(("gh pr create", "gh issue create"), ("-t", "--title", "-f", "--fill")),
    "psql": ("-c", "--command", "-f", "--file", "-l", "--list"),
    **dict.fromkeys(("mysql", "mariadb"), ("-e", "--execute")),
}
# REPLs and shells, and how many operands make them run something and end.
_PROMPT_BELOW = {
    **dict.fromkeys(("python", "node", "deno", "bun", "ruby", "php", "lua", "r", "julia"), 1),
    **dict.fromkeys(("bash", "sh", "zsh", "fish", "pwsh", "powershell", "cmd", "redis-cli"), 1),
    "sqlite3": 2,
}


def _has_work(tool: Tool) -> bool:
    """An interpreter without a script may still read one, run tests or tell its version."""
    return tool.has("-", "--test", "--version", "-V") or (tool.program == "node" and tool.has("-v"))


def needs_terminal(tool: Tool) -> bool:
    if tool.has("--watch", "--watchAll") and not tool.has("--watch=false", "--watchAll=false"):
        return True
    if len(tool.operands) < _PROMPT_BELOW.get(tool.program, 0) and not _has_work(tool):
        return True
    if tool.commands()[0] == "git stash" and tool.has("-p", "--patch"):
        return True
    return any(
        command in _ALWAYS
        or (command in _WITH_FLAG and tool.has(*_WITH_FLAG[command]))
        or (command in _WITHOUT_FLAG and not tool.has(*_WITHOUT_FLAG[command]))
        for command in tool.commands()
    )
