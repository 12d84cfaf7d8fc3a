# SPDX-License-Identifier: GPL-2.0
"""rdma-core's own tests, which come with pyverbs."""

import re
import shutil

from lab import drivers, lab, run, watched

SHIPPED = "/usr/share/doc/rdma-core/tests"


def results(directory):
    """A process for each file: pyverbs crashes when one process runs them all."""
    outcomes = {}
    for path in sorted(directory.glob("test_*.py")):
        if re.search("mlx5|efa|cuda", path.name):
            continue
        done = run("python3", "run_tests.py", "--dev", "rxe0", "--gid", "1", "-v",
                   "tests." + path.stem, check=False, cwd=directory, timeout=900)
        outcomes[path.name] = done.returncode
        outcomes.update(re.findall(r"^test\w+ \((\S+)\).*?\.\.\. .*?\b(ok|skipped|FAIL|ERROR)\b",
                                   done.stderr, re.M | re.S))
    return outcomes


def test_same_results_on_stock_ours_and_watched(tmp_path):
    directory = tmp_path / "tests"
    shutil.copytree(SHIPPED, directory)
    run("gunzip", "-r", directory)

    with drivers("stock", "rxe"):
        stock = results(directory)
    passed = list(stock.values()).count("ok")
    print(len(stock), "results;", passed, "pass")
    assert passed > 80
    with watched("rxe"):
        assert results(directory) == stock
    lab("up", "rxe")
    assert results(directory) == stock
