"""Times seismic jobs of many shapes, each as a whole command.

    python ci/peers/sweep_seismic.py build/cuda/lilliput
    python ci/peers/sweep_seismic.py build/default/lilliput --only shots cube

Every job has a 15 Hz Ricker wavelet in 2,500 m/s at 10 m. Threads follow OMP_NUM_THREADS.
"""

import argparse
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

VTI = ("model.physics=vti", "model.epsilon=0.15", "model.delta=0.05")
TTI = (*VTI, "model.physics=tti", "model.theta=25")


@dataclass(frozen=True)
class Job:
    shape: tuple[int, ...]
    seconds: float
    receivers: int  # along each horizontal axis
    shots: int = 1
    settings: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ("model",)

    def text(self) -> str:
        widths = [10.0 * (nodes - 1) for nodes in self.shape[:-1]]
        gaps = [width / (self.receivers + 1) for width in widths]
        spread = (
            f"step = [{gaps[0]}, 0], count = {self.receivers}"
            if len(gaps) == 1
            else f"step = {[[gaps[0], 0, 0], [0, gaps[1], 0]]}, count = {[self.receivers] * 2}"
        )
        first = [width / 2 for width in widths] + [20]
        step = [0.5] + [0] * len(widths)
        return f"""
            model = {{ vp = 2500.0, shape = {[*self.shape]}, spacing = {[10] * len(self.shape)} }}
            source = {{ frequency = 15.0 }}
            data = {{ shots = "shots.sgy" }}
            image = {{ output = "image.h5" }}
            [survey]
            sources = {{ first = {first}, step = {step}, count = {self.shots} }}
            receivers = {{ first = {[*gaps, 20]}, {spread} }}
            duration = {self.seconds}
            sample_interval = 0.004
            """


BOTH = ("model", "migrate")
SQUARE = Job((1009, 1013), 10, 200)
CUBE = Job((127, 131, 137), 1.2, 40)
JOBS = {
    "tiny": Job((41, 41), 0.4, 20),
    "shots": Job((151, 101), 1, 70, shots=1000, verbs=BOTH),
    "square": replace(SQUARE, verbs=BOTH),
    "square-tti": replace(SQUARE, settings=TTI),
    "cube": replace(CUBE, verbs=BOTH),
    "order-4": replace(CUBE, settings=("solver.order=4",)),
    "order-16": replace(CUBE, settings=("solver.order=16",)),
    "free-surface": replace(CUBE, settings=("solver.free_surface=true",)),
    "vti": replace(CUBE, settings=VTI),
    "tti": replace(CUBE, settings=TTI),
    "receivers": replace(CUBE, receivers=317, verbs=(*BOTH, "inspect")),
    "ten-cubes": replace(CUBE, shape=(277, 281, 293), seconds=2.6, verbs=BOTH),
    "hundred-cubes": replace(CUBE, shape=(593, 607, 631), seconds=5.6, verbs=BOTH),
}


def run(program: Path, job: Job) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "job.toml").write_text(job.text())
        times = []
        for verb in job.verbs:
            words = ["job.toml", *(f"--set={setting}" for setting in job.settings)]
            command = [str(program), verb, *(["shots.sgy"] if verb == "inspect" else words)]
            start = time.perf_counter()
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            times.append(time.perf_counter() - start)
            if done.returncode != 0:
                raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
        return times


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=lambda text: Path(text).resolve())
    parser.add_argument("--only", nargs="+", choices=JOBS, default=[*JOBS])
    given = parser.parse_args()
    for name in given.only:
        times = zip(JOBS[name].verbs, run(given.program, JOBS[name]), strict=True)
        print(f"{name:<14}", ", ".join(f"{verb} {t:.2f} s" for verb, t in times), flush=True)


if __name__ == "__main__":
    main()
