import time


def wait_for(condition, seconds=30):
    """The condition's first true value. The limit only ends a hang; it is no measure of speed."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.05)
    return value
