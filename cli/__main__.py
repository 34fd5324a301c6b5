"""Lets `python -m semplex.cli` stand for `semplex`."""

from semplex.cli.main import main

if __name__ == "__main__":
    main(prog_name="semplex")
