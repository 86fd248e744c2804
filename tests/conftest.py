from firmware.hint_worker import use_one_core

SLOW_FIRST = ("tests/webui/", "tests/vision/")


def pytest_configure():
    """The nets are too small to gain from threads, and the tests run beside servers and browsers."""
    use_one_core()
    import cv2  # after that, since it imports NumPy

    cv2.setNumThreads(1)


def pytest_collection_modifyitems(items):
    """The quick files come last, so that neither worker is left alone with a slow one."""
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW_FIRST))
