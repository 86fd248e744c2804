import pytest

from tests.firmware.practice.practising import Club
from tests.firmware.running import Table


@pytest.fixture
def club(tmp_path):
    with Table(tmp_path) as table:
        yield Club(table, tmp_path)
