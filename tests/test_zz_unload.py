# SPDX-License-Identifier: GPL-2.0
"""Comes last, so that it also finds what earlier tests leaked."""

from pathlib import Path

from lab import (DEBUGFS, DEVICES, KERNEL, Device, drivers, lab, leaks, rdma, run,
                 unload_everything)


def test_make_load_and_make_unload(verbs):
    unload_everything()
    with drivers("stock", "rxe"):
        run("make", "-C", "/src", "load", f"O=build/lab/{KERNEL}/objects")
        program = verbs(Device("rxe0"))
        program.attempt("cq", cqe=1 << 30)
        program.close()
        assert [line["verb"] for line in Device("rxe0").failures()] == ["create_cq"]
        run("make", "-C", "/src", "unload")
        assert not Path("/sys/module/rdma_stats").exists()


def test_everything_unloads_and_reloads():
    for _ in range(2):
        lab("up")
        assert {link["ifname"] for link in rdma("statistic show link")} == \
            ({"rxe0"} if KERNEL == "6.1" else set(DEVICES.values()))
        unload_everything()
        assert not [line for line in Path("/proc/modules").read_text().splitlines() if "(O" in line]
        assert not {path.name for path in DEBUGFS.iterdir()} & \
            {"rdma_stats", "rdmasim", "ocrdma", "bnxt_re", "hns_roce"}
    assert not leaks()
