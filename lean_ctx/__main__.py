import sys

_RUNNING = ("-c", "--budget", "--via", "--lossless", "--keep-lines", "raw", "bypass")


def main() -> None:
    """Commands that run on every keystroke of an agent are served before Typer is imported."""
    asks_for_help = sys.argv[2:] in (["--help"], ["-h"])
    if sys.argv[1:] and sys.argv[1].partition("=")[0] in _RUNNING and not asks_for_help:
        from lean_ctx.run import entry

        entry.main(sys.argv[1:])
    if sys.argv[1:2] == ["hook"] and not asks_for_help:
        from lean_ctx import hooks

        sys.exit(hooks.main(sys.argv[2:]))
    if not sys.argv[1:] and sys.stdin and not sys.stdin.isatty():  # an agent has started us
        sys.argv.append("mcp")
    from lean_ctx.cli.app import main as full_program

    full_program()


if __name__ == "__main__":
    main()
