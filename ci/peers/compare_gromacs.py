"""Times Lilliput beside GROMACS on one Amber system, with the threads of OMP_NUM_THREADS.

    micromamba create -n peers -c conda-forge gromacs parmed netcdf4
    python ci/peers/compare_gromacs.py build/default/lilliput jac.prmtop jac.rst7 --steps 2000

The restart must have velocities. Both programs take 2 fs steps with an 8 A cutoff, rigid bonds to
hydrogen and Amber's default PME accuracy. Each figure comes from the wall time of a long run less
that of a short one, each the best of three, and GROMACS gets the better of two list intervals. Add
--gpu for CUDA builds.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import parmed
from sweep_md import MDIN

MDP = {
    "dt": 0.002,
    "continuation": "yes",
    "constraints": "h-bonds",
    "coulombtype": "PME",
    "rcoulomb": 0.8,
    "rvdw": 0.8,
    "DispCorr": "EnerPres",
    "ewald-rtol": 8e-5,  # erfc(beta cut), where Amber's dsum_tol of 1e-5 is that over 8 A
    "fourierspacing": 0.1,
    "nstcalcenergy": 1000,
    "nstcomm": 1000,
    # At constant energy GROMACS would size its list for the drift, so it gets a weak thermostat.
    "tcoupl": "v-rescale",
    "tc-grps": "System",
    "tau-t": 20,
    "ref-t": 300,
    "nsttcouple": 200,
}


def run(folder: Path, *command: object) -> None:
    environment = {**os.environ, "GMX_CUDA_GRAPH": "1", "GMX_MAXBACKUP": "-1"}
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(words)} failed:\n{result.stderr[-2000:]}")


def microseconds_per_step(simulate: Callable[[int], None], steps: int) -> float:
    def seconds(count: int) -> float:
        start = time.perf_counter()
        simulate(count)
        return time.perf_counter() - start

    short, long = (min(seconds(steps // 10 + more) for _ in range(3)) for more in (0, steps))
    return 1e6 * (long - short) / steps


def run_lilliput(given: argparse.Namespace, folder: Path, steps: int) -> None:
    (folder / "mdin").write_text(MDIN.format(f"nstlim={steps}"))
    files = ("-p", given.prmtop, "-c", given.restart)
    run(folder, given.program, "md", "-O", *files)


def prepare_gromacs(given: argparse.Namespace, folder: Path) -> None:
    system = parmed.load_file(str(given.prmtop), str(given.restart))
    for name in ("topol.top", "conf.gro"):
        system.save(str(folder / name))
    (folder / "grompp.mdp").write_text("".join(f"{key} = {value}\n" for key, value in MDP.items()))
    run(folder, "gmx", "grompp", "-maxwarn", 2)


def run_gromacs(folder: Path, gpu: bool, list_interval: int, steps: int) -> None:
    tasks = ("-nb", "-pme", "-bonded", "-update")
    places = [word for task in tasks for word in (task, "gpu" if gpu else "cpu")]
    lengths = ("-nsteps", steps, "-nstlist", list_interval)
    run(folder, "gmx", "mdrun", "-ntmpi", 1, "-noconfout", "-notunepme", *lengths, *places)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("program", "prmtop", "restart"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--gpu", action="store_true")
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare_gromacs(given, folder)
        ours = microseconds_per_step(partial(run_lilliput, given, folder), given.steps)
        theirs = min(
            microseconds_per_step(partial(run_gromacs, folder, given.gpu, interval), given.steps)
            for interval in ((100, 200) if given.gpu else (25, 50))
        )
        print(f"Lilliput {ours:.1f} us a step, GROMACS {theirs:.1f}: {theirs / ours:.2f} times")


if __name__ == "__main__":
    main()
