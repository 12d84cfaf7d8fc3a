# SPDX-License-Identifier: GPL-2.0
import pytest

from lab import leaks, unload_everything


@pytest.fixture(scope="module", autouse=True)
def nothing_leaks():
    yield
    unload_everything()
    assert not leaks()
