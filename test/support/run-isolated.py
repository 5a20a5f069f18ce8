"""Usage: run-isolated.py PORT INNER_PORT PROGRAM [ARGUMENT...]

Becomes PROGRAM, in a network namespace of its own, and relays 127.0.0.1:PORT to its INNER_PORT.
It is for a server that can only listen on every interface. Needs Linux and Python 3.12.
"""

import contextlib
import fcntl
import os
import socket
import struct
import sys
import threading
from pathlib import Path

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def copy_stream(source, destination):
    destination.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            destination.sendall(data)
    with contextlib.suppress(OSError):
        destination.shutdown(socket.SHUT_RDWR)


def relay_connections(listener, inner_port):
    while True:
        client, _ = listener.accept()
        try:
            server = socket.create_connection(("127.0.0.1", inner_port))
        except OSError:
            client.close()
            continue
        for pair in (client, server), (server, client):
            threading.Thread(target=copy_stream, args=pair, daemon=True).start()


listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
user_id, group_id = os.getuid(), os.getgid()
os.unshare(os.CLONE_NEWUSER | os.CLONE_NEWNET)
for name, text in ("setgroups", "deny"), ("uid_map", f"0 {user_id} 1"), ("gid_map", f"0 {group_id} 1"):
    Path("/proc/self", name).write_text(text)
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))

read_end, write_end = os.pipe()
if os.fork():
    os.set_inheritable(write_end, True)
    os.execv(sys.argv[3], sys.argv[3:])
os.close(write_end)
threading.Thread(target=relay_connections, args=(listener, int(sys.argv[2])), daemon=True).start()
# The pipe closes when PROGRAM ends, even by SIGKILL.
os.read(read_end, 1)
