"""`python -m firmware` is the `kings-corner` command."""

from firmware.cli import main

if __name__ == "__main__":  # worker processes import this module again
    main(prog_name="kings-corner")
