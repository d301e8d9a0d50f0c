"""Views of the whole project, and of what the conversation has spent on it."""

from lean_ctx.server import spending
from lean_ctx.server.context import Context, Reply
from lean_ctx.server.file_tools import reply_of
from lean_ctx.server.registry import tool

_MOST_TOKENS = 8000  # of a map: more would not reach the model whole


@tool(read_only=True)
def ctx_graph(context: Context, path: str) -> Reply:
    """What imports a file, what it imports, and what a change can reach."""
    from lean_ctx.files.graph import graph

    jail = context.jail
    file = jail.search(path)
    return reply_of(graph(file, root=jail.search_root(file), permitted=jail.permits))


@tool(read_only=True)
def ctx_architecture(context: Context, path: str = ".", budget: int = 0, task: str = "") -> Reply:
    """A ranked map of the repo, its modules and main symbols, within a token budget."""
    from lean_ctx.files.architecture import BUDGET, architecture

    jail = context.jail
    folder, room = jail.search(path), min(budget or BUDGET, _MOST_TOKENS)
    return reply_of(
        architecture(folder, base=jail.folder, permitted=jail.permits, budget=room, task=task)
    )


@tool(read_only=True)
def ctx_dedup(context: Context, path: str = ".") -> Reply:
    """Find duplicate code blocks across files."""
    from lean_ctx.files.dedup import dedup

    jail = context.jail
    return reply_of(dedup(jail.search(path), base=jail.folder, permitted=jail.permits))


@tool(read_only=True)
def ctx_heatmap(context: Context) -> str:
    """Where this conversation's tokens went, by file and command."""
    return spending.heatmap(context.conversation)
