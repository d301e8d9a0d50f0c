import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] not in (["--help"], ["-h"]):
        from lean_ctx import hooks

        sys.exit(hooks.main(sys.argv[2:]))
    from lean_ctx.cli.app import main as full_program

    full_program()


if __name__ == "__main__":
    main()
