"""Builds and runs the program and its probe."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"


@dataclass
class Timing:
    seconds: float
    processor_seconds: float
    megabytes: float


def build() -> None:
    if not (BUILD / "build.ninja").exists():
        subprocess.run([ROOT / "tools/build"], check=True)
    subprocess.run(["cmake", "--build", BUILD, "-t", "lambent", "lambent-probe"], check=True, stdout=subprocess.DEVNULL)


def timed(*arguments: object) -> Timing:
    """One whole run of lambent."""
    start = time.perf_counter()
    process = subprocess.Popen([BUILD / "lambent", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"lambent {arguments[0]} failed")
    return Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def probe(*arguments: object) -> Any:
    done = subprocess.run([BUILD / "lambent-probe", *map(str, arguments)], stdout=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(done.returncode)
    return json.loads(done.stdout)
