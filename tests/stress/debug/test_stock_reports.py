# SPDX-License-Identifier: GPL-2.0
"""The reports that other runs keep out of the way are the stock drivers' own."""

from pathlib import Path

import pytest

from lab import DEBUGFS, Function, drivers, leaks

pytestmark = pytest.mark.slow


def test_stock_ocrdma_leaks_its_eq_table():
    with drivers("stock", "ocrdma"):
        Path("/sys/module/rdmasim_ocrdma/parameters/show_driver_leak").write_text("1")
        Function("ocrdma.0")["plugged"] = 0
        report = leaks()
        (DEBUGFS / "kmemleak").write_text("clear")
    assert report.count("unreferenced object") == 1 and "ocrdma_init_hw" in report
