# SPDX-License-Identifier: GPL-2.0
"""No drop-in driver is built beside somebody else's RDMA stack."""

import shutil

import pytest

from building import CORE, KERNEL, reconfigured


def plant(modules, name):
    file = modules / name
    file.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(modules / "kernel/ib_core.ko", file)
    return file


@pytest.mark.parametrize("name", ["updates/ib_core.ko", "updates/dkms/ib_core.ko.xz",
                                  "extra/ofed/drivers/infiniband/core/ib_core.ko",
                                  "weak-updates/ib_core.ko.zst"])
def test_a_foreign_ib_core_is_named(build, modules, name):
    file = plant(modules, name)
    output = build.make(KDIR=modules / "build", KSRC=KERNEL / "source", VENDORS="rxe", ok=False)
    assert f"has a foreign ib_core, such as OFED's: {file}" in output


def test_so_is_one_that_took_the_stock_file_s_place(build, modules):
    file = modules / "kernel/ib_core.ko"
    file.write_bytes(file.read_bytes().replace(b"intree=Y", b"vendor=Y"))
    assert "foreign ib_core" in build.make(KDIR=modules / "build", VENDORS="rxe", ok=False)


def test_a_plain_make_then_builds_no_drop_in(build, modules):
    plant(modules, "updates/ib_core.ko")
    assert "foreign ib_core" in build.make(KDIR=modules / "build", KSRC=KERNEL / "source")
    assert build.modules() == CORE


def test_nothing_is_built_where_the_kernel_would_not_check_the_interface(build, modules):
    plant(modules, "updates/ib_core.ko")
    (modules / "build").unlink()
    kdir = reconfigured(modules / "build", "MODVERSIONS", None)
    assert "CONFIG_MODVERSIONS" in build.make(KDIR=kdir, VENDORS="none", ok=False)


def test_a_vendor_s_own_driver_is_not_displaced(build, modules):
    file = plant(modules, "updates/bnxt_re.ko")
    output = build.make(KDIR=modules / "build", VENDORS="bnxt_re", ok=False)
    assert f"bnxt_re is not the kernel's own: {file}" in output


def test_the_stock_modules_and_unrelated_updates_are_no_obstacle(build, modules):
    plant(modules, "updates/dkms/zfs.ko")
    output = build.make(KDIR=modules / "build", VENDORS="rxe", ok=False)
    assert "they need the source" in output and "foreign" not in output
