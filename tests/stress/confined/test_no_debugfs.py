# SPDX-License-Identifier: GPL-2.0
"""For a guest booted with debugfs=off."""

from pathlib import Path

from lab import DEVICES, FIRMWARE, Device, Verbs, lab, rdma, run, unload_everything


def test_counters_and_dumps_work():
    assert "debugfs" not in Path("/proc/filesystems").read_text()
    lab("up", "rxe")
    run("modprobe", "-a", "hns-roce-hw-v2", "mlx5_ib", "mana_ib", "bnxt_re", "ocrdma",
        *("rdmasim_" + vendor for vendor in FIRMWARE))
    for vendor in FIRMWARE:
        Path("/sys/module/rdmasim/parameters/add").write_text(vendor)

    for vendor, name in DEVICES.items():
        device = Device(name)
        with Verbs(name) as verbs:
            qpn = verbs.qp(to="init")["qpn"]
            verbs.attempt("mr", memory="hole", n=3)
            assert device.netlink()["mr_reg_err"] == 3
            assert vendor == "rxe" or FIRMWARE[vendor].counter in device.sysfs()
            assert qpn in [qp["lqpn"] for qp in rdma(f"-dd res show qp link {name}/1")]
            assert device.raw("qp", f"lqpn {qpn}")
            run("rdma", "dev", "set", name, "name", name + "_renamed")
    unload_everything()
