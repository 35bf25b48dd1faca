"""Builds, installs and runs the programs that are measured."""

import json
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PEERS = ROOT / "benchmarks" / "peers"
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
INSTALLED = TARGET / "benchmarks"

Argument = str | Path | float


class BenchmarkError(Exception):
    """A part cannot be measured. The message says why."""


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def environment(**extra: str) -> dict[str, str]:
    """Without the settings that would point a program at someone's real server or store."""
    return {k: v for k, v in os.environ.items() if not k.startswith("STICH_")} | extra


def run(*command: Argument, cwd: Path | None = None, **variables: str) -> str:
    """Runs a command to its end, and returns its output."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, cwd=cwd, env=environment(**variables), stdout=subprocess.PIPE, text=True
        )
    except OSError as error:
        raise BenchmarkError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise BenchmarkError(f"`{' '.join(words)}` exited with {done.returncode}")
    return done.stdout


def run_json(*command: Argument) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(run(*command))
    return result


def children_cpu_s() -> float:
    """The CPU time of all commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(is_debug: bool) -> Path:
    """Builds our programs, and returns their folder."""
    note("Building")
    profile = "dev" if is_debug else "release"
    targets = ["--bins", "--example", "probe", "--example", "playouts"]
    run("cargo", "build", "--workspace", "--locked", "--profile", profile, *targets, cwd=ROOT)
    return TARGET / ("debug" if is_debug else "release")


def node_peer(name: str) -> list[Argument]:
    """Installs a peer outside the source tree, and returns its benchmark's command."""
    note(f"Installing {name}")
    folder = INSTALLED / name
    shutil.copytree(PEERS / name, folder, dirs_exist_ok=True)
    run("npm", "install", "--no-audit", "--no-fund", "--loglevel=error", cwd=folder)
    return ["node", folder / "bench.js"]


def pip_install(*what: Argument, **variables: str) -> Path:
    """Installs in OpenSpiel's virtual environment, and returns its Python."""
    folder = INSTALLED / "open_spiel"
    python = folder / "bin" / "python"
    if not python.exists():
        run(sys.executable, "-m", "venv", folder)
    quietly = ["--quiet", "--disable-pip-version-check"]
    run(python, "-m", "pip", "install", *quietly, *what, cwd=ROOT, **variables)
    return python


def open_spiel() -> list[Argument]:
    """Installs OpenSpiel, and returns its benchmark's command."""
    note("Installing OpenSpiel")
    return [pip_install("-r", PEERS / "requirements.txt"), PEERS / "open_spiel_playouts.py"]


def python_engine(is_debug: bool) -> list[Argument]:
    """Builds stich-engine, installs it beside OpenSpiel, and returns their benchmark's command."""
    note("Building the engine for Python")
    packages: list[Argument] = [
        "-r",
        PEERS / "requirements.txt",
        ROOT / "client/python",
        ROOT / "bindings/python",
    ]
    profile = f"--profile {'dev' if is_debug else 'release'}"
    python = pip_install(*packages, MATURIN_PEP517_ARGS=profile, CARGO_TARGET_DIR=str(TARGET))
    return [python, PEERS / "python_loops.py"]


def process_stat(pid: int) -> list[str]:
    """The fields of `/proc/PID/stat` that follow the program's name."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


@dataclass(frozen=True)
class Service:
    """A running server, as `/proc` sees it."""

    pid: int
    url: str
    ready_s: float
    metrics_address: str

    def cpu_s(self) -> float:
        user, system = process_stat(self.pid)[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def memory_kib(self, figure: str = "RssAnon") -> int:
        """By default resident memory, without the pages of files."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{figure}:")[2].split()[0])

    def metric(self, name: str) -> float:
        with closing(HTTPConnection(self.metrics_address, timeout=60)) as connection:
            connection.request("GET", "/metrics")
            text = connection.getresponse().read().decode()
        return float(text.partition(f"\n{name} ")[2].split()[0])


@contextmanager
def service(*command: Argument, log: Path) -> Iterator[Service]:
    """Runs a program that prints `listening on ADDR` when it is ready."""
    words = [str(word) for word in command]
    started = time.perf_counter()
    with (
        log.open("w") as errors,
        subprocess.Popen(
            words, env=environment(), stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):

        def address_after(prefix: str) -> str:
            line = process.stdout.readline() if process.stdout else ""
            if not line.startswith(prefix):
                raise BenchmarkError(f"{words[0]} did not start: {log.read_text()[-2000:]}")
            return line.removeprefix(prefix).strip()

        try:
            url = f"http://{address_after('listening on ')}"
            ready_s = time.perf_counter() - started
            metrics = address_after("metrics on ") if "--metrics-listen" in words else ""
            yield Service(process.pid, url, ready_s, metrics)
        finally:
            process.terminate()
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                process.kill()
