#!/bin/sh
# Made by lean-ctx. Claude Code hands this every command, hook and MCP server as one argument.
# Remove CLAUDE_CODE_SHELL_PREFIX from its settings before you delete this file.
python=@PYTHON@
case ${AI_AGENT-} in *_agent) ;; *) exec /bin/sh -c "$1" ;; esac
case ${SHELL-} in *bash* | *zsh*) shell=$SHELL ;; *) shell=bash ;; esac
[ -x "$python" ] || exec "$shell" -c "$1"
exec "$python" -EP -c '
import os, sys
try:
    from lean_ctx.hooks.claude import prefix
except Exception:
    os.execvp(sys.argv[1], sys.argv[1:])
prefix(sys.argv[1:])' "$shell" -c "$1"
