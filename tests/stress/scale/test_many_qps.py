# SPDX-License-Identifier: GPL-2.0
import os
import re
from pathlib import Path

import pytest

from lab import DEBUGFS, run


@pytest.mark.parametrize("vendor, count", [("rxe", 100_000), ("bnxt_re", 10_000)])
def test_dumps_end_and_are_complete(vendor, count, up, verbs, scaled):
    Path("/proc/sys/vm/max_map_count").write_text("1000000")
    device = up(vendor)
    verbs(device).qp(n=scaled(count), to="init")

    def dump(option):
        return run("rdma", option, "res", "show", "qp", "link", device.name + "/1", timeout=3600)

    # The device has one QP of its own.
    qpns = re.findall(r"^qpn=(\d+)", (device.debugfs / "qps").read_text(), re.M)
    assert len(set(qpns)) == len(qpns) == scaled(count) + 1
    assert re.findall(r" lqpn (\d+)", dump("-dd")) == [*qpns[1:], qpns[0]]
    assert dump("-r").count(f"link {device.name}/") == len(qpns)
    if vendor == "bnxt_re":
        [directory] = DEBUGFS.glob("bnxt_re/*/QPs")
        assert set(os.listdir(directory)) == {hex(int(qpn)) for qpn in qpns}
