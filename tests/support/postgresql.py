"""A real PostgreSQL in a folder of its own, which listens on a Unix socket there."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Postgresql:
    def __init__(self, folder: str, programs: str | None = None):
        self.folder = folder
        self.programs = (
            programs or subprocess.check_output(["pg_config", "--bindir"], text=True).strip()
        )
        # PostgreSQL refuses to run as root.
        self.owner = "postgres" if os.geteuid() == 0 else None
        if self.owner:
            shutil.chown(folder, self.owner)
        self.url = f"postgresql://nowline@/postgres?host={folder}"
        self.socket = f"{folder}/.s.PGSQL.5432"
        self.run("initdb", "-Unowline", "-Atrust", "-EUTF8", "--no-locale", "--no-sync")

    def run(self, program: str, *arguments: str) -> None:
        command = [f"{self.programs}/{program}", "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.owner, check=True, capture_output=True)

    def start(self) -> None:
        self.run("pg_ctl", "start", "--log=log", f"--options=-k {self.folder} -h '' -F")

    def stop(self) -> None:
        self.run("pg_ctl", "stop", "--mode=fast")

    def listen_on_loopback(self) -> str:
        """For a client in a chroot, which cannot reach the socket. Gives the URL."""
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        options = f"--options=-k {self.folder} -h 127.0.0.1 -p {port}"
        self.run("pg_ctl", "restart", "--log=log", options)
        return f"postgresql://nowline@127.0.0.1:{port}/postgres"

    def signal_all(self, number: int) -> None:
        master = Path(self.folder, "data/postmaster.pid").read_text().split()[0]
        children = Path(f"/proc/{master}/task/{master}/children").read_text().split()
        for process in [master, *children]:
            os.kill(int(process), number)


@contextmanager
def running_postgresql() -> Iterator[Postgresql]:
    with tempfile.TemporaryDirectory() as folder:
        server = Postgresql(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()
