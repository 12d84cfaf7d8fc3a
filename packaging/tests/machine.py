# SPDX-License-Identifier: GPL-2.0
"""A Debian machine to install things on, and the packages to install."""

import os
import shlex
import subprocess
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
CACHE = Path("/lab/packaging")
IN_GUEST = "RDMA_LAB_KERNEL" in os.environ


def ours(*names):
    return " ".join(f"/debs/ours/{name}_*.deb" for name in names)


class Kernel:
    """One of the two kernels that fetch-kernels downloads."""

    def __init__(self, name):
        self.version, self.release = (CACHE / "kernels" / name / "kernel").read_text().split()
        self.image = f"/debs/kernels/{name}/linux-image-*"
        self.binaries = f"/debs/kernels/{name}/linux-{{image,headers,kbuild}}-*"
        self.source = f"/debs/kernels/{name}/linux-source-*"


class Machine:
    def __init__(self, root):
        self.root = root

    def run(self, command, ok=True):
        """Return a command's output, which must have succeeded, or with ok=False failed."""
        result = subprocess.run([TOP / "packaging/tests/enter", self.root, command], text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT)
        print(f"$ {command}\n{result.stdout}")
        assert (result.returncode == 0) == ok, command
        return result.stdout

    def add_user(self):
        """Someone who may use sudo, which is told to leave the way to ccache open."""
        self.run("""
            useradd -m user
            printf '%s\\n' 'user ALL=NOPASSWD: ALL' "Defaults secure_path=\\"$PATH\\"" \\
                'Defaults env_keep+="CCACHE_*"' >/etc/sudoers.d/user""")

    def as_user(self, command):
        return self.run(f"HOME=/home/user runuser -p -u user -- bash -ec {shlex.quote(command)}")

    def apt(self, *words):
        """The root has no package lists, so apt can use only the files that it is given."""
        output = self.run("apt-get -y --no-install-recommends --allow-downgrades "
                          f"-o Dpkg::Use-Pty=0 -o APT::Sandbox::User=root {' '.join(words)}")
        assert self.run("dpkg --audit") == ""
        return output

    def provider(self, release, module):
        """Where modprobe would take a module from: "kernel", "updates", or None."""
        for line in (self.root / "usr/lib/modules" / release / "modules.dep").open():
            file = line.split(":")[0]
            if f"/{module}.ko" in file:
                assert (self.root / "usr/lib/modules" / release / file).exists()
                return file.split("/")[0]
        return None

    def assert_pristine(self, release):
        """Every RDMA driver of the kernel's package is back, and none of ours is left."""
        self.run(f"cd /; grep /infiniband/ var/lib/dpkg/info/linux-image-{release}.md5sums"
                 "| md5sum --check --quiet")
        assert self.provider(release, "rdma_rxe") == "kernel"
        assert self.provider(release, "rdma_stats") is None
        assert self.run("shopt -s nullglob; find /usr/src /usr/local /var/lib/dkms "
                        "/lib/modules/*/updates -maxdepth 4 -name 'rdma[-_]stats*'") == ""
