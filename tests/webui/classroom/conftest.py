from contextlib import ExitStack, closing

import pytest

from tests.firmware.processes import Product
from tests.webui.classroom.projecting import Room


@pytest.fixture(scope="module")
def school(tmp_path_factory, browser):
    with Product("run", "--camera", "none", "--data", tmp_path_factory.mktemp("data")) as device:
        device.become_host()
        yield device, browser


@pytest.fixture
def room(school):
    room = Room(*school)
    yield room
    with ExitStack() as stack:
        for screen in room.screens:
            stack.enter_context(closing(screen.page.context))
        assert [error for screen in room.screens for error in screen.errors] == []
