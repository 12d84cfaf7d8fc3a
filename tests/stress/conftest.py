# SPDX-License-Identifier: GPL-2.0
"""The long runs: see "make stress"."""

import random

import pytest


@pytest.fixture
def scaled(request):
    """scaled(200) is 200, or its share in a short run."""
    return lambda full: max(1, round(full * request.config.option.scale))


@pytest.fixture
def rng(request):
    return random.Random(request.config.option.seed)
