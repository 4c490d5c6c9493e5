"""On a real Ray, inside a network namespace that has nothing but loopback."""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import cli, contents, write

# SIOCSIFFLAGS brings the loopback interface up.
LOOPBACK_UP = "import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH14x', b'lo', 0x41))"
ISOLATED = ["unshare", "--net", "sh", "-ec", f'{sys.executable} -c "{LOOPBACK_UP}"; exec "$@"', "sh"]
COMMAND = [sys.executable, "-m", "cantemist_uima", "run"]


@pytest.fixture(autouse=True)
def needs():
    if not importlib.util.find_spec("ray"):
        pytest.skip("needs the ray extra")
    if not (shutil.which("strace") and shutil.which("unshare")) or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("needs strace, and the right to make a network namespace")


def run(*command):
    return subprocess.run([*ISOLATED, *map(str, command)], capture_output=True, text=True, timeout=600)


def test_a_local_ray_survives_killed_actors_and_stays_on_loopback(notes, troubled):
    write(notes / "40.txt", f"ONCE\n{Path('killed').absolute()}\nUn melanoma.")
    write(notes / "zy.txt", "BACKTRACK")
    write(notes / "zz.txt", "KILL")
    tracing = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=bind,connect", "-o", "calls.txt"]
    result = run(*tracing, *COMMAND, troubled, notes, "--engine", "ray", "--workers", 2, "--time-limit", 2)
    assert result.returncode == 1 and "zz.txt: the worker died on it" in result.stderr, result.stderr
    assert "zy.txt: it passed the time limit" in result.stderr and Path("killed").exists()

    (notes / "zy.txt").unlink()
    (notes / "zz.txt").unlink()
    cli("run", troubled, notes, "-o", "local")
    assert contents(Path("out")) == contents(Path("local"))
    calls = Path("calls.txt").read_text()
    addresses = set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', calls))
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


CLUSTER = """
import os, subprocess, sys
from unittest.mock import patch
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0", RAY_worker_niceness="0")
import ray
with patch("ray._private.node.Node.start_api_server"):
    address = ray.init(num_cpus=1, num_gpus=1, include_dashboard=False).address_info["gcs_address"]
for gpus in ("2", "1"):
    print(subprocess.run([*sys.argv[1:], "--ray-address", address, "--gpus", gpus]).returncode)
"""


def test_a_cluster_by_address_with_a_declared_gpu_gives_the_same_tumour_records(registry_table, troubled):
    # Only a plug-in, or a transformer of one's own, can use a GPU.
    write(troubled, "extends: registry\nsteps: [troubled]")
    arguments = (
        troubled,
        *registry_table("a.csv", 1)[2:],
        "--keep-column",
        "fecha",
        "-o",
        "out.jsonl",
        "--engine",
        "ray",
    )
    result = run(sys.executable, "-c", CLUSTER, *COMMAND, *arguments)
    assert result.stdout.split()[-2:] == ["2", "0"] and "need 2 GPUs, and Ray has 1" in result.stderr, result.stderr
    cli(*registry_table("b.csv", 2), "--keep-column", "fecha", "-o", "local.jsonl")
    assert Path("out.jsonl").read_bytes() == Path("local.jsonl").read_bytes()
