import time


def eventually(condition, patience=30):
    """The first true value of `condition()`. The patience is only there to end a failing test."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value
