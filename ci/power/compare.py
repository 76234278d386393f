"""Holds two builds against each other on both workloads, and has each go on from the other's files.

Usage: compare.py PROGRAM OTHER_COMMAND...
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.io import netcdf_file

Values: TypeAlias = NDArray[np.float64]
Command = list[str]

FIXTURES = Path(__file__).resolve().parents[2] / "tests/app/sander"
STOPPED = 3
SAMPLES = 101

SEISMIC_JOB = f"""
[model]
physics = "vti"
vp = "vp.f32"
epsilon = 0.15
delta = 0.05
shape = [90, 60]
spacing = [10.0, 10.0]
[source]
wavelet = "ricker"
frequency = 15.0
delay = 0.1
[survey]
sources = {{ first = [103.0, 24.0], step = [261.0, 0.0], count = 3 }}
receivers = {{ first = [7.0, 31.0], step = [20.0, 0.0], count = 44 }}
duration = {(SAMPLES - 1) * 0.004:.3f}
sample_interval = 0.004
[data]
shots = "shots.sgy"
[image]
output = "image.h5"
tolerance = 0
"""

MDIN = """Langevin dynamics, whose random numbers must agree too
 &cntrl
  irest=1, ntx=5, nstlim=60, dt=0.001, ntwr=10, ntc=2, ntf=2, tol=1e-7, cut=5.5, lj1264=0,
  ntt=3, gamma_ln=5, ig=7,
 /
 &ewald skinnb=1.5 /
"""


def read_gathers(folder: Path) -> Values:
    words = np.fromfile(folder / "shots.sgy", ">f4", offset=3600)
    return words.reshape(-1, 60 + SAMPLES)[:, 60:].astype(float)


def read_image(folder: Path) -> Values:
    with h5py.File(folder / "image.h5") as file:
        return np.asarray(file["image"], float)


def read_velocities(folder: Path) -> Values:
    with netcdf_file(folder / "restrt", mmap=False) as file:
        return np.array(file.variables["velocities"].data, float)


@dataclass(frozen=True)
class Stage:
    name: str
    arguments: str
    read: Callable[[Path], Values]
    limit: float
    then: str = ""  # what makes the result the next stage's input


STAGES = (
    Stage("gathers", "model job.toml", read_gathers, 1e-4),
    Stage("image", "migrate job.toml", read_image, 1e-4),
    Stage("dynamics", "md -O -p peptide.prmtop -c peptide.rst7", read_velocities, 1e-4, "start"),
    Stage("restarted dynamics", "md -O -p peptide.prmtop -c start", read_velocities, 1e-4),
)


def write_inputs(folder: Path) -> None:
    folder.mkdir()
    (folder / "job.toml").write_text(SEISMIC_JOB)
    (folder / "mdin").write_text(MDIN)
    x, z = np.indices((90, 60))
    (2000 + 5 * z + 400 * (z > 30 + x / 10)).astype("<f4").tofile(folder / "vp.f32")
    for name in ("peptide.prmtop", "peptide.rst7"):
        shutil.copy(FIXTURES / name, folder)


def run(command: Command, arguments: str, folder: Path) -> int:
    words = [*command, *arguments.split()]
    result = subprocess.run(words, cwd=folder, check=False, capture_output=True, text=True)
    if result.returncode not in (0, STOPPED):
        sys.exit(f"{' '.join(words)} failed:\n{result.stderr}")
    return result.returncode


def copy_of(inputs: Path) -> Path:
    return Path(shutil.copytree(inputs, tempfile.mkdtemp(dir=inputs.parent), dirs_exist_ok=True))


def stopped_midway(command: Command, stage: Stage, inputs: Path, seconds: float) -> Path:
    """Allows less and less time, until the job stops before its end."""
    for tries in range(1, 40):
        folder = copy_of(inputs)
        allowed = (seconds + 0.3) * 0.85**tries
        if run(command, f"{stage.arguments} --max-time {allowed}", folder) == STOPPED:
            return folder
    sys.exit(f"{stage.name}: --max-time never stopped the job")


def agrees(title: str, stage: Stage, found: Path, expected: Path) -> bool:
    reference = stage.read(expected)
    error = np.linalg.norm(stage.read(found) - reference) / np.linalg.norm(reference)
    print(f"{stage.name}, {title}: differs by {error:.1e} (limit {stage.limit:.0e})", flush=True)
    return bool(error <= stage.limit)


def check_stage(stage: Stage, builds: list[Command], inputs: list[Path]) -> tuple[bool, list[Path]]:
    """Each build starts from the other's last results. Gives the folders of its own."""
    results, verdicts = [], []
    for mine, other in ((0, 1), (1, 0)):
        whole, start = copy_of(inputs[other]), time.monotonic()
        run(builds[mine], stage.arguments, whole)
        resumed = stopped_midway(builds[mine], stage, inputs[other], time.monotonic() - start)
        run(builds[other], f"{stage.arguments} --resume", resumed)
        title = f"stopped on build {mine + 1} and resumed on build {other + 1}"
        verdicts.append(agrees(title, stage, resumed, whole))
        if stage.then:
            shutil.copy(whole / "restrt", whole / stage.then)
        results.append(whole)
    verdicts.append(agrees("one build against the other", stage, *results))
    return all(verdicts), results


def main() -> int:
    first, second, *rest = sys.argv[1:]
    builds = [[str(Path(first).resolve())], [str(Path(second).resolve()), *rest]]
    verdicts = []
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name) / "inputs"] * 2
        write_inputs(folders[0])
        for stage in STAGES:
            passed, folders = check_stage(stage, builds, folders)
            verdicts.append(passed)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
