"""Linux helpers: a private network namespace, and a process's CPU time and memory."""

import ctypes
import fcntl
import os
import signal
import socket
import struct
import sys
import time
from pathlib import Path

LIBC = ctypes.CDLL(None, use_errno=True)
PR_SET_PDEATHSIG = 1


def isolate() -> None:
    """Move this process into a new network namespace with nothing but loopback up."""
    new_net, new_mounts, new_user = 0x40000000, 0x20000, 0x10000000
    all_private, bind = ctypes.c_ulong(0x44000), ctypes.c_ulong(0x1000)
    get_flags, set_flags, up = 0x8913, 0x8914, 1
    uid, gid = os.geteuid(), os.getegid()
    # An empty resolv.conf, seen only by us, keeps name look-ups on loopback too.
    if (
        LIBC.unshare(new_net | new_mounts | (new_user if uid else 0))
        or LIBC.mount(None, b"/", None, all_private, None)
        or LIBC.mount(b"/dev/null", b"/etc/resolv.conf", None, bind, None)
    ):
        sys.exit(f"cannot make a private namespace: {os.strerror(ctypes.get_errno())}")
    if uid:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
        Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")
    with socket.socket() as sock:
        fcntl.ioctl(sock, set_flags, struct.pack("16sH22x", b"lo", up))
        for _, name in socket.if_nameindex():
            reply = fcntl.ioctl(sock, get_flags, struct.pack("16s24x", name.encode()))
            if name != "lo" and struct.unpack_from("H", reply, 16)[0] & up:
                sys.exit(f"unexpected interface {name} in the new namespace")


def die_with_parent() -> None:
    """Run in a child before its program, so that it never outlives a benchmark."""
    LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def cpu_ms(pid: int) -> tuple[float, float, float]:
    """(user, system, precise total) CPU time of all the threads of a process."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system = (1000 * int(n) / os.sysconf("SC_CLK_TCK") for n in fields[11:13])
    return user, system, 1000 * time.clock_gettime(~pid << 3 | 2)  # its CPU-time clock


def memory_kib(pid: int) -> dict[str, int]:
    rows = (line.split() for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return {row[0].rstrip(":"): int(row[1]) for row in rows if row[-1] == "kB"}
