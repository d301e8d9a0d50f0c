def main() -> None:
    from lean_ctx.cli.app import main as full_program

    full_program()


if __name__ == "__main__":
    main()
