"""The state machine of moves, mends, undo and restarts, for many more sequences than the tests give it."""

import click
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.firmware.game.mending_machine import SETTINGS, MendingMachine, done

BATCH = 500


@click.command()
@click.option("--sequences", default=10_000, show_default=True)
@click.option("--first-seed", default=1000, show_default=True)
@click.option("--shrink", is_flag=True, help="Shorten a sequence that fails, which takes minutes.")
def main(sequences, first_seed, shrink):
    phases = [Phase.generate, *[Phase.shrink] * shrink]
    for number, before in enumerate(range(0, sequences, BATCH), first_seed):
        count = min(BATCH, sequences - before)
        run_state_machine_as_test(
            seed(number)(lambda: MendingMachine()), settings=settings(SETTINGS, max_examples=count, phases=phases)
        )
        print(f"{before + count} sequences, nothing found", flush=True)
    print(dict(done))


if __name__ == "__main__":
    main()
