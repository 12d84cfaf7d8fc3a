# SPDX-License-Identifier: GPL-2.0
"""What "make deb" makes."""

import subprocess

from machine import TOP

DEBS = TOP / "build/deb"
VENDORS = [line.split()[0] for line in (TOP / "drivers/vendors").open() if line[0] != "#"]


def output(*command):
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, check=True).stdout


def test_lintian_has_nothing_to_say():
    assert output("lintian", "--allow-root", "--fail-on", "none", "--display-info",
                  "--show-overrides", *DEBS.glob("*.changes")) == ""


def test_every_vendor_has_a_package():
    expected = {f"rdma-stats-{vendor.replace('_', '-')}-dkms" for vendor in VENDORS}
    names = {deb.name.split("_")[0] for deb in DEBS.glob("*.deb")}
    assert names - {"rdma-stats-dbgsym"} == expected | {"rdma-stats", "rdma-stats-dkms"}


def test_no_package_brings_in_a_drop_in_or_an_emulator():
    for deb in DEBS.glob("*.deb"):
        relations = output("dpkg-deb", "--field", deb, "Depends", "Recommends")
        assert not [vendor for vendor in VENDORS if vendor.replace("_", "-") in relations]
        assert "drivers/sim" not in output("dpkg-deb", "--contents", deb)
