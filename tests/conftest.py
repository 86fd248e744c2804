import cv2

# The nets are too small to gain from threads, and the tests run beside servers and browsers.
cv2.setNumThreads(1)

SLOW_FIRST = ("tests/webui/", "tests/vision/")


def pytest_collection_modifyitems(items):
    """The quick files come last, so that neither worker is left alone with a slow one."""
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW_FIRST))
