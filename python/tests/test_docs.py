import doctest
import re
from pathlib import Path

import pytest

import gavotte

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_what_is_shown(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```pycon\n(.*?)```", Path(page).read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0 and failed == 0


@pytest.mark.parametrize("module", [gavotte, gavotte._problem])
def test_the_docstrings_do_too(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0 and failed == 0
