# SPDX-License-Identifier: GPL-2.0
"""A drop-in driver is built from the kernel's own source, exactly, or not at all."""

import pytest

from building import (CORE, KERNEL, RELEASE, TOP, VERSION, Build, reconfigured, run, set_version,
                      tarball)


def find_source(tmp_path, ksrc, kdir=KERNEL / "build", **options):
    return run(TOP / "scripts/kernel-source", kdir, ksrc, tmp_path / "unpacked", **options)


def dpkg_database(directory, **packages):
    """An environment in which dpkg knows only these packages, each a version and one file."""
    (directory / "info").mkdir(parents=True)
    with open(directory / "status", "w") as status:
        for name, (version, file) in packages.items():
            status.write(f"Package: {name}\nStatus: install ok installed\nVersion: {version}\n"
                         "Architecture: all\nMaintainer: none\nDescription: none\n\n")
            (directory / f"info/{name}.list").write_text(f"{file}\n")
    return {"DPKG_ADMINDIR": str(directory)}


def test_headers_alone_build_the_core_and_name_the_source_package(build):
    output = build.make()
    assert f"they need the source of Linux {VERSION}. Install linux-source-6.12" in output
    assert "warning" not in output
    assert build.modules() == CORE


def test_a_vendor_that_was_asked_for_needs_source(build):
    assert "Install linux-source-6.12" in build.make(VENDORS="rxe", ok=False)


def test_matching_source_is_taken_as_a_tree_or_a_tarball(tmp_path, source):
    assert find_source(tmp_path, source) == f"{source}\n"
    assert find_source(tmp_path, tarball(source)).endswith(f"\n{tmp_path}/unpacked\n")


@pytest.mark.parametrize("pack", [str, tarball], ids=["tree", "tarball"])
@pytest.mark.parametrize("change, version", [
    ({"SUBLEVEL": 1}, "6.12.1"),
    ({"SUBLEVEL": 999}, "6.12.999"),
    ({"EXTRAVERSION": "-rc1"}, f"{VERSION}-rc1"),
], ids=["older", "newer", "rc"])
def test_another_version_is_refused_with_both_named(build, source, pack, change, version):
    set_version(source, **change)
    output = build.make(KSRC=pack(source), ok=False)
    assert f"is Linux {version}, but the kernel is {VERSION}" in output


def test_a_replaced_tarball_is_unpacked_again(tmp_path, source):
    find_source(tmp_path, tarball(source))
    set_version(source, SUBLEVEL=1)
    assert "is Linux 6.12.1," in find_source(tmp_path, tarball(source), ok=False)


@pytest.mark.parametrize("older", ["source", "headers", "image"])
def test_another_revision_of_the_package_is_refused(tmp_path, source, older):
    files = {"source": tarball(source), "headers": (KERNEL / "build/Module.symvers").resolve(),
             "image": f"/usr/lib/modules/{RELEASE}/modules.order"}
    env = dpkg_database(tmp_path / "dpkg", **{
        name: (f"{VERSION}-{1 if name == older else 2}", file) for name, file in files.items()})
    ours, kernels = (1, 2) if older == "source" else (2, 1)
    assert (f"is version {VERSION}-{ours}, but the kernel is {VERSION}-{kernels}"
            in find_source(tmp_path, files["source"], env=env, ok=False))


@pytest.mark.parametrize("header", ["rdma/ib_verbs.h", "uapi/rdma/rdma_netlink.h"])
def test_the_same_version_with_other_headers_is_refused(build, source, header):
    (source / "include" / header).write_text("/* patched */\n")
    assert "their RDMA headers differ" in build.make(KSRC=source, ok=False)


def test_what_is_not_source_is_refused(build, tmp_path):
    (tmp_path / "junk.tar.xz").write_text("junk")
    for ksrc, message in [(tmp_path / "none", "does not exist"),
                          (tmp_path, "is not the kernel's source"),
                          (KERNEL / "build", "is not the kernel's source"),
                          (tmp_path / "junk.tar.xz", "is not an archive of the kernel's source")]:
        assert message in build.make(KSRC=ksrc, ok=False)


def test_a_kernel_built_here_is_its_own_source(tmp_path, source):
    (source / "Module.symvers").touch()
    assert find_source(tmp_path, "", kdir=source) == f"{source}\n"


def test_drop_ins_need_6_12(tmp_path, source):
    set_version(source, PATCHLEVEL=1, SUBLEVEL=5)
    output = find_source(tmp_path, source, kdir=source, ok=False)
    assert "need Linux 6.12 or later, but the kernel is 6.1.5" in output


def test_an_unknown_vendor_gets_the_list(build):
    assert "no vendor 'mlx4'; choose from: hns mlx5" in build.make(VENDORS="rxe,mlx4", ok=False)


def test_missing_headers_name_their_package(build, tmp_path):
    assert "Install linux-headers-" in build.make(KDIR=tmp_path, ok=False)


def test_a_kernel_without_rdma_is_refused(build, tmp_path):
    kdir = reconfigured(tmp_path, "INFINIBAND", None)
    assert "without CONFIG_INFINIBAND" in build.make(KDIR=kdir, ok=False)


def test_a_built_in_driver_is_not_replaced(build, tmp_path):
    kdir = reconfigured(tmp_path, "RDMA_RXE", "y")
    assert "rdma_rxe is built into Linux" in build.make(KDIR=kdir, VENDORS="rxe", ok=False)


def test_a_directory_of_other_files_is_not_built_in(tmp_path):
    (tmp_path / "thesis").touch()
    assert "not from this build" in Build(tmp_path).make(VENDORS="none", ok=False)
    assert (tmp_path / "thesis").exists()


def test_a_path_that_kbuild_cannot_take_is_explained(tmp_path):
    assert "no space or colon" in Build(tmp_path / "a b").make(ok=False)
