import pytest

from tests.firmware.running import Table
from tests.webui.browsing import Screen, chromium


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_screen(browser):
    screens = []

    def open_one(link, **options):
        screens.append(Screen(browser, link, **options))
        return screens[-1]

    yield open_one
    for screen in screens:
        screen.page.context.close()
    assert [error for screen in screens for error in screen.errors] == []
