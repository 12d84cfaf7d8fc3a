# SPDX-License-Identifier: GPL-2.0
"""A machine with the rxe drop-in lives through upgrades, and every one of them succeeds."""

import contextlib

import pytest

from machine import Kernel, ours

ROOT = "root"
OLD, NEW = Kernel("old"), Kernel("new")
PACKAGES = "rdma-stats-dkms", "rdma-stats-rxe-dkms"


def assert_drop_in(machine, kernel):
    assert machine.provider(kernel.release, "rdma_rxe") == "updates"
    assert machine.provider(kernel.release, "rdma_stats") == "updates"
    assert machine.run(f"modinfo -k {kernel.release} -F rdma_stats rdma_rxe") == "drop-in\n"


def assert_stock(machine, kernel, output):
    assert f"Linux {kernel.release} keeps its stock rdma_rxe" in output
    assert machine.provider(kernel.release, "rdma_rxe") == "kernel"


@contextlib.contextmanager
def broken(machine, pattern):
    """Keep a file under /usr/src from compiling, as a change in the kernel might."""
    [file] = (machine.root / "usr/src").glob(pattern)
    text = file.read_text()
    file.write_text(text + "#error the kernel has changed\n")
    try:
        yield
    finally:
        file.write_text(text)


def remove_new_kernel(machine):
    machine.apt("purge", f"linux-image-{NEW.release}", f"linux-headers-{NEW.release}")
    assert not list(machine.root.glob(f"usr/lib/modules/{NEW.release}/**/*.ko*"))


def test_headers_alone_give_the_core_and_name_the_missing_source(machine):
    output = machine.apt("install", OLD.binaries, ours(*PACKAGES))
    assert machine.provider(OLD.release, "rdma_stats") == "updates"
    assert machine.provider(OLD.release, "rdma_stats_watch") == "updates"
    assert f"Install linux-source-6.12={OLD.version}" in output
    assert_stock(machine, OLD, output)


def test_the_source_s_arrival_builds_the_drop_in(machine):
    output = machine.apt("install", OLD.source)
    assert_drop_in(machine, OLD)
    assert "rmmod rdma_rxe; modprobe rdma_rxe" in output
    assert "to go back: apt remove rdma-stats-rxe-dkms" in output


def test_a_second_kernel_gets_no_driver_from_the_first_one_s_source(machine):
    output = machine.apt("install", NEW.binaries)
    assert f"is version {OLD.version}, but the kernel is {NEW.version}" in output
    assert_stock(machine, NEW, output)
    assert machine.provider(NEW.release, "rdma_stats_watch") == "updates"


def test_it_gets_one_from_its_own_and_the_first_kernel_keeps_its(machine):
    machine.apt("install", NEW.source)
    assert_drop_in(machine, NEW)
    assert_drop_in(machine, OLD)


def test_a_foreign_ib_core_s_arrival_brings_the_stock_driver_back(machine):
    foreign = f"usr/lib/modules/{NEW.release}/updates/ib_core.ko.xz"
    machine.run(f"""
        install -D $(modinfo -k {NEW.release} -n ib_core) /tmp/ofed/{foreign}
        mkdir /tmp/ofed/DEBIAN
        printf '%s\\n' 'Package: ofed' 'Version: 1' 'Architecture: all' 'Maintainer: none' \\
            'Description: none' >/tmp/ofed/DEBIAN/control
        dpkg-deb -b /tmp/ofed""")
    output = machine.apt("install", "/tmp/ofed.deb")
    assert "has a foreign ib_core, such as OFED's" in output
    assert_stock(machine, NEW, output)
    assert_drop_in(machine, OLD)


@pytest.mark.extra
def test_a_kernel_installs_beside_a_foreign_ib_core(machine):
    output = machine.apt("reinstall", NEW.image)
    assert "has a foreign ib_core" in output
    assert_stock(machine, NEW, output)


@pytest.mark.extra
def test_its_departure_brings_the_drop_in_back(machine):
    machine.apt("purge", "ofed")
    assert_drop_in(machine, NEW)


@pytest.mark.extra
def test_a_kernel_replaced_under_its_name_loses_a_drop_in_that_no_longer_compiles(machine):
    with broken(machine, "rdma-stats-rxe-*/drivers/rxe/stats.c"):
        output = machine.apt("reinstall", NEW.image)
    assert "the kernel has changed" in output
    assert f"the rxe drop-in does not compile for Linux {NEW.release}; see /var/lib/dkms" in output
    assert_stock(machine, NEW, output)


@pytest.mark.extra
def test_a_kernel_installs_though_the_core_does_not_compile(machine):
    with broken(machine, "rdma-stats-[0-9]*/drivers/core/main.c"):
        output = machine.apt("reinstall", NEW.image)
    assert "make.log" in output and "has not installed the core module" in output
    assert machine.provider(NEW.release, "rdma_stats") is None
    assert_stock(machine, NEW, output)


@pytest.mark.extra
def test_kernel_and_source_in_one_apt_run(machine):
    remove_new_kernel(machine)
    machine.apt("install", OLD.source)
    machine.apt("install", NEW.binaries, NEW.source)
    assert_drop_in(machine, NEW)


@pytest.mark.extra
def test_the_same_with_the_kernel_set_up_before_the_source_is_unpacked(machine):
    """apt chooses the order, so these are the steps that it would have dpkg take."""
    remove_new_kernel(machine)
    machine.apt("install", OLD.source)
    machine.run(f"dpkg --no-triggers -i {NEW.binaries}")
    assert machine.provider(NEW.release, "rdma_rxe") == "kernel"
    machine.run(f"dpkg --no-triggers -i {NEW.source}; dpkg --configure --pending")
    assert_drop_in(machine, NEW)


@pytest.mark.extra
def test_a_driver_that_the_kernel_lacks_is_explained(machine):
    assert "configured without that driver" in machine.apt("install", ours("rdma-stats-hns-dkms"))
    machine.apt("purge", "rdma-stats-hns-dkms")


@pytest.mark.extra
def test_upgrading_our_packages_rebuilds_what_still_has_source(machine):
    output = machine.apt("reinstall", ours(*PACKAGES))
    assert_drop_in(machine, NEW)
    assert_stock(machine, OLD, output)


@pytest.mark.extra
def test_a_drop_in_never_outlives_the_core(machine):
    machine.run(f"dkms uninstall rdma-stats/0.1.0 -k {NEW.release}")
    assert machine.provider(NEW.release, "rdma_rxe") == "kernel"
    machine.run(f"dkms autoinstall -k {NEW.release}")
    assert_drop_in(machine, NEW)


def test_removal_brings_the_stock_drivers_back(machine):
    machine.apt("purge", *PACKAGES)
    machine.assert_pristine(OLD.release)
    machine.assert_pristine(NEW.release)
