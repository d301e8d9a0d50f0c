import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lean_ctx import config
from lean_ctx.cli.remembering import (
    Json,
    Limit,
    Sources,
    indented,
    opened,
    show,
    show_entries,
    show_entry,
    show_record,
)
from lean_ctx.errors import LeanCtxError

if TYPE_CHECKING:
    from lean_ctx.memory.store import Memory

commands = typer.Typer(help="What this project's conversations remember.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(commands, name="memory")

Kind = Annotated[str, typer.Option(help="One word, such as decision, fact or constraint.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", "--tags", help="May be repeated.")]
Citation = Annotated[str, typer.Argument(metavar="ID", help="ID, or ID@REVISION.")]


def _embed_new_entries(memory: Memory) -> None:
    from lean_ctx.memory import schema, semantic

    try:
        if (folder := config.load().memory_model) and schema.is_writable():
            semantic.catch_up(memory, folder)
    except LeanCtxError as error:
        print(f"lean-ctx: recall goes by words alone: {error}", file=sys.stderr)


@commands.command()
def add(
    text: str, kind: Kind = "", tags: Tags = None, sources: Sources = None, json: Json = False
) -> None:
    """Remember TEXT."""
    from lean_ctx.memory import entries

    with opened() as memory:
        show_entry(json, entries.remember(memory, text, kind, tags or (), sources or ()))


@commands.command()
def search(
    query: list[str], limit: Limit = 10, kind: Kind = "", tags: Tags = None, json: Json = False
) -> None:
    """Find the entries that best answer QUERY."""
    from lean_ctx.memory import recall

    with opened() as memory:
        _embed_new_entries(memory)
        found = recall.search(memory, " ".join(query), limit, kind, tags or ())
    show_entries(json, found, "Nothing found.")


@commands.command("list")
def list_(
    limit: Limit = 50,
    kind: Kind = "",
    tags: Tags = None,
    status: Literal["active", "retired", "candidate", "rejected"] = "active",
    json: Json = False,
) -> None:
    """List entries, newest first."""
    from lean_ctx.memory import entries

    with opened() as memory:
        found = entries.listed(memory, limit + 1, kind, tags or (), status)
    show_entries(json, found[:limit], "No entries.")
    if len(found) > limit:
        print("There are more: raise --limit.", file=sys.stderr)


@commands.command("show")
def show_(citation: Citation, json: Json = False) -> None:
    """Print an entry with its sources and earlier revisions."""
    from lean_ctx.memory import entries

    with opened() as memory:
        show_record(json, memory, entries.get(memory, citation))


@commands.command()
def revise(
    citation: Citation,
    text: Annotated[str, typer.Argument()] = "",
    kind: Kind = "",
    tags: Tags = None,
    sources: Sources = None,
    json: Json = False,
) -> None:
    """Give an entry a new text, kind or tags. The old revision is kept."""
    from lean_ctx.memory import entries

    with opened() as memory:
        show_entry(json, entries.revise(memory, citation, text, kind, tags, sources or ()))


@commands.command()
def retire(citation: Citation, json: Json = False) -> None:
    """Take an entry out of recall, and keep it on record."""
    from lean_ctx.memory import entries

    with opened() as memory:
        show_entry(json, entries.retire(memory, citation))


@commands.command()
def forget(
    ids: Annotated[list[str] | None, typer.Argument(help="Entries or captured prompts.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Empty the whole scope.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="With --all, do not ask.")] = False,
    json: Json = False,
) -> None:
    """Erase entries from the disk, with their revisions."""
    from lean_ctx.memory import erasing

    if bool(ids) == everything:
        raise LeanCtxError("name the IDs to erase, or give --all")
    with opened() as memory:
        if everything and not yes:
            typer.confirm(f"Erase all of {memory.scope.name}?", abort=True, err=True)
        count = erasing.forget(memory, ids) if ids else erasing.forget_all(memory)
    show(json, {"erased": count}, f"Erased {count}.")


@commands.command()
def prompts(limit: Limit = 20, json: Json = False) -> None:
    """List the captured prompts, newest first."""
    from lean_ctx.memory import prompts

    with opened() as memory:
        found = prompts.listed(memory, limit)
    lines = (indented(f"{it['id']} {it['created']} {it['text']}") for it in found)
    show(json, found, "\n".join(lines) or "No prompts.")


@commands.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="Standard output if left out.")] = None,
    json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Write the scope's memory as JSON Lines."""
    from lean_ctx.memory import transfer
    from lean_ctx.store import private

    with opened() as memory:
        data = "".join(f"{line}\n" for line in transfer.export(memory)).encode()
    if file is None or str(file) == "-":
        sys.stdout.buffer.write(data)
    elif file.exists() and not file.is_file():  # a pipe or a device is not ours to replace
        file.write_bytes(data)
    else:
        private.write(os.path.realpath(file), data)


@commands.command("import")
def import_(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="JSON Lines; - for standard input.")],
    json: Json = False,
) -> None:
    """Read an export, or lines such as {"text": "..."}, in order."""
    from lean_ctx.memory import transfer

    records = transfer.parse(file)
    with opened() as memory:
        counts = transfer.load(memory, records)
        show(json, counts, "Added {added}, updated {updated}, known {known}.".format_map(counts))
        _embed_new_entries(memory)


@commands.command()
def model(
    name: Annotated[str, typer.Argument(help="OWNER/MODEL on Hugging Face, or a folder.")] = "",
    off: Annotated[bool, typer.Option("--off", help="Recall by words alone.")] = False,
    json: Json = False,
) -> None:
    """Choose the ONNX model for recall by meaning, and download it if need be."""
    from lean_ctx.config import edit
    from lean_ctx.memory import semantic

    if name or off:
        edit.set_value("memory_model", "" if off else semantic.obtain(name))
        with opened() as memory:
            _embed_new_entries(memory)
    folder = config.load().memory_model
    show(json, {"model": folder or None}, folder or "No model: recall goes by words alone.")


@commands.command()
def save(
    task: Annotated[str, typer.Argument()] = "",
    findings: Annotated[list[str] | None, typer.Option("--finding")] = None,
    decisions: Annotated[list[str] | None, typer.Option("--decision")] = None,
    files: Annotated[list[str] | None, typer.Option("--file")] = None,
    json: Json = False,
) -> None:
    """Add to the session: the task, findings, decisions and files touched."""
    from lean_ctx.memory import sessions

    news = sessions.Session(task, findings or [], decisions or [], files or [])
    with opened() as memory:
        show(json, vars(sessions.save(memory, news)), "Saved.")


@commands.command()
def resume(json: Json = False) -> None:
    """Print the session where it was left."""
    from lean_ctx.memory import sessions

    with opened() as memory:
        session = sessions.resume(memory)
    show(json, session and vars(session), sessions.as_text(session))


@commands.command()
def checkpoint(note: Annotated[str, typer.Argument()] = "", json: Json = False) -> None:
    """Print the conversation's notes and runs in a few hundred tokens."""
    from lean_ctx.memory import checkpoint

    with opened() as memory:
        fields = checkpoint.make(memory, note=note)
    show(json, fields, checkpoint.as_text(fields))
