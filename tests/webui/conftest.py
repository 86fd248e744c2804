import pytest

from tests.firmware.running import Table


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path) as running:
        yield running
