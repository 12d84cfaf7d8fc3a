# SPDX-License-Identifier: GPL-2.0
"""A new user installs the packages, and then from a clone, while the stock rxe is in use."""

import json
import re
import shutil
from pathlib import Path

import pytest

from machine import IN_GUEST, TOP, ours

ROOT = "guest"
RELEASE = Path("/lab/kernels/6.12/release").read_text().strip()
PACKAGES = "rdma-stats", "rdma-stats-dkms", "rdma-stats-rxe-dkms"
SWITCH = "rmmod rdma_rxe; modprobe rdma_rxe"
ADD_LINK = "rdma link add rxe0 type rxe netdev net0"
# The README's commands for a host, which are run as they stand there.
LOAD, READ, UNLOAD, INSTALL, UNINSTALL = re.findall(
    r"^    (.*)", (TOP / "README.md").read_text().split("## On a host")[1].split("\n## ")[0], re.M)


def in_the_clone(machine, command):
    if IN_GUEST:
        return machine.as_user(f"cd ~/rdma_stats; {command}")
    # Outside it, bubblewrap rules sudo out, and uname tells of the host's kernel.
    return machine.run(f"cd ~user/rdma_stats; {command.removeprefix('sudo ')} -j2 "
                       f"KDIR=/lib/modules/{RELEASE}/build")


def drop_in_is_running(machine):
    return "qp_create_err" in machine.run("rdma statistic show link")


def switch(machine):
    machine.run(f"{SWITCH}; {ADD_LINK}")


def use_the_new_modules(machine):
    assert not drop_in_is_running(machine)
    machine.run("modprobe rdma_stats_watch; cat /sys/kernel/debug/rdma_stats/rxe0/failures")
    machine.run("rmmod rdma_stats_watch")

    switch(machine)
    assert drop_in_is_running(machine)
    assert "drv_" in machine.run("rdma res show qp -dd")
    listing = machine.run("""
        ibv_rc_pingpong -d rxe0 -g 1 >/dev/null 2>&1 & trap "kill $!" EXIT
        for _ in {1..60}; do rdma res show qp | grep -q 'type RC' && break; sleep 1; done
        rdma -j res show qp -r""")
    assert all(qp["data"] for qp in json.loads(listing)) and json.loads(listing)
    assert "sent_pkts" in machine.run("cat /sys/kernel/debug/rdma_stats/rxe0/counters")
    assert "rxe0" in machine.run("rdma-stats report")


def go_back(machine):
    assert drop_in_is_running(machine)
    switch(machine)
    assert not drop_in_is_running(machine)
    machine.run("rmmod rdma_stats")


@pytest.mark.guest
def test_the_stock_driver_runs(machine):
    machine.run(f"""
        modprobe -a dummy rdma_rxe
        ip link add net0 up type dummy
        ip address add 10.0.0.1/24 dev net0
        {ADD_LINK}""")
    assert not drop_in_is_running(machine)


def test_installing_the_packages_builds_the_modules(machine):
    assert SWITCH in machine.apt("install", ours(*PACKAGES))
    for module in "rdma_stats", "rdma_stats_watch", "rdma_rxe":
        assert machine.provider(RELEASE, module) == "updates"
        assert "DKMS" in machine.run(f"modinfo -k {RELEASE} -F signer {module}")


@pytest.mark.guest
def test_the_packaged_modules_work(machine):
    use_the_new_modules(machine)


def test_removing_the_packages(machine):
    assert SWITCH in machine.apt("remove", *PACKAGES)
    machine.assert_pristine(RELEASE)


@pytest.mark.guest
def test_the_stock_driver_is_back_after_removal(machine):
    go_back(machine)


def test_a_user_clones_and_installs(machine):
    shutil.copytree(TOP, machine.root / "srv/origin", ignore=lambda directory, names: [
        name for name in names if Path(directory, name) in (TOP / "build", TOP / ".git")])
    machine.add_user()
    machine.run("chown -R user /srv/origin")
    machine.as_user("""
        cd /srv/origin
        git init -q && git add . && git -c user.name=test -c user.email=test commit -qm Test
        git clone -q file:///srv/origin ~/rdma_stats""")
    assert SWITCH in in_the_clone(machine, INSTALL)
    assert machine.provider(RELEASE, "rdma_rxe") == "updates"
    # Or the user's next make would fail.
    assert machine.run("find /home/user/rdma_stats ! -user user -print -quit") == ""


@pytest.mark.guest
def test_the_modules_from_the_clone_work(machine):
    use_the_new_modules(machine)


def test_make_uninstall(machine):
    assert SWITCH in in_the_clone(machine, UNINSTALL)
    machine.assert_pristine(RELEASE)


@pytest.mark.guest
def test_the_stock_driver_is_back_after_make_uninstall(machine):
    go_back(machine)


def test_headers_are_enough_to_try_the_watch_module(machine):
    machine.run("rm /usr/src/linux-source-*.tar.*")
    assert "the core and the watch module only" in in_the_clone(machine,
                                                                LOAD if IN_GUEST else "make")


@pytest.mark.guest
def test_the_tried_module_records_a_failure(machine):
    machine.run("ibv_rc_pingpong -d rxe0 -g 1 --rx-depth 100000000", ok=False)
    assert "verb=create_cq" in in_the_clone(machine, READ)
    in_the_clone(machine, UNLOAD)
    assert not Path("/sys/module/rdma_stats").exists()
