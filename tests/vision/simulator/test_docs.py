import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[3] / "docs/dev/simulator.md"
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)


@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_the_examples_run_and_their_assertions_hold(number):
    exec(EXAMPLES[number], {})
