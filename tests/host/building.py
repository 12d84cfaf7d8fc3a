# SPDX-License-Identifier: GPL-2.0
"""Running make as a user would, and the kernels and sources to run it on."""

import os
import re
import shutil
import subprocess
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
KERNEL = Path("/lab/kernels/6.12")
RELEASE = (KERNEL / "release").read_text().strip() if KERNEL.exists() else ""
VERSION = re.split(r"[+-]", RELEASE)[0]
CORE = {"rdma_stats.ko", "rdma_stats_watch.ko"}


def run(*command, ok=True, env=None):
    """Return a command's output, which must have succeeded, or with ok=False failed."""
    result = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True, env=os.environ | (env or {}))
    assert (result.returncode == 0) == ok, result.stdout
    return result.stdout


class Build:
    def __init__(self, directory):
        self.directory = directory

    def make(self, *goals, ok=True, env=None, **variables):
        # Debug information and BTF only cost time.
        defaults = {"O": self.directory, "KDIR": KERNEL / "build", "KCFLAGS": "-g0",
                    "CONFIG_DEBUG_INFO_BTF_MODULES": "", "CONFIG_PAHOLE_VERSION": 0}
        return run("make", "-sC", TOP, f"-j{os.cpu_count()}", *goals,
                   *(f"{name}={value}" for name, value in (defaults | variables).items()),
                   ok=ok, env=env)

    def modules(self):
        """The modules of the latest build."""
        order = (self.directory / "modules.order").read_text().split()
        return {Path(name).with_suffix(".ko").name for name in order}


def write_source(tree):
    for name in "include/rdma", "include/uapi/rdma":
        shutil.copytree(KERNEL / "source" / name, tree / name)
    for name in "drivers/infiniband/core", "drivers/net/ethernet":
        (tree / name).mkdir(parents=True)
    (tree / "drivers/infiniband/core/device.c").touch()
    shutil.copy(KERNEL / "source/Makefile", tree)
    return tree


def set_version(tree, **fields):
    text = (tree / "Makefile").read_text()
    for name, value in fields.items():
        text = re.sub(rf"^{name} =.*", f"{name} = {value}", text, count=1, flags=re.M)
    (tree / "Makefile").write_text(text)


def tarball(tree):
    archive = tree.with_suffix(".tar.gz")
    run("tar", "-czf", archive, "-C", tree.parent, tree.name)
    return archive


def reconfigured(directory, option, value):
    """Headers that differ from the lab's in one option, enough to be refused."""
    for name in "include/config/auto.conf", "include/generated/utsrelease.h":
        (directory / name).parent.mkdir(parents=True)
        text = (KERNEL / "build" / name).read_text()
        line = f"CONFIG_{option}={value}\n" if value else ""
        (directory / name).write_text(re.sub(rf"^CONFIG_{option}=.*\n", line, text, flags=re.M))
    return directory
