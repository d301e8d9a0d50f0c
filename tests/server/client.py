"""The official MCP client, connected to our server."""

import os
from pathlib import Path

from mcp import Client, StdioServerParameters

from lean_ctx import config, paths
from lean_ctx.server.app import build
from lean_ctx.server.profiles import Toolbox, chosen_profile
from lean_ctx.store import calls
from tests.support import LEAN_CTX


def over_stdio(*arguments, **options):
    """To the installed program."""
    server = StdioServerParameters(command=LEAN_CTX, args=list(arguments), env=dict(os.environ))
    return Client(server, **options)


def in_process(**options):
    """Spares each test the start of a Python."""
    return Client(build(Toolbox(chosen_profile(config.load()))), **options)


async def answer(client, tool, /, meta=None, **arguments):
    result = await client.call_tool(tool, arguments, meta=meta)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


async def refusal(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content[0].text
    return result.content[0].text


async def names(client):
    return {tool.name for tool in (await client.list_tools()).tools}


def recorded():
    lines = Path(paths.data_dir(), calls.JOURNAL).read_text("utf-8").splitlines()
    return [dict(zip(calls.FIELDS, line.split("\t")[1:], strict=True)) for line in lines]
