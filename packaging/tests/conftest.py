# SPDX-License-Identifier: GPL-2.0
"""Each file's tests tell one story, in order, on one machine: see packaging/tests/run."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from machine import CACHE, IN_GUEST, Machine


def pytest_collection_modifyitems(items):
    if not IN_GUEST:
        items[:] = [item for item in items if not item.get_closest_marker("guest")]


@pytest.fixture(scope="module")
def machine(request):
    """A throw-away copy of the root that the file names in ROOT."""
    original = CACHE / request.module.ROOT
    if IN_GUEST:
        subprocess.run(["bash", "-ec", f"""
            cd /dev/shm
            mkdir files work root
            busybox mount -t overlay -o lowerdir={original},upperdir=files,workdir=work none root
            """], check=True)
        yield Machine(Path("/dev/shm/root"))
        return
    with tempfile.TemporaryDirectory(dir=CACHE, prefix="copy.") as directory:
        subprocess.run(["cp", "-a", "--reflink=auto", original, f"{directory}/root"], check=True)
        yield Machine(Path(directory) / "root")
