"""Times the settings that users run, on each system given, through the command line.

    python ci/peers/sweep_md.py build/cuda/lilliput jac membrane --steps 5000

Each system is NAME.prmtop with NAME.ncrst, which has velocities; tile_amber.py makes large ones.
Prints microseconds a step from mdout's ns/day, and for minimisation from the wall time of its
cycles. Threads follow OMP_NUM_THREADS.
"""

import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

MDIN = "&cntrl irest=1, ntx=5, ntc=2, ntf=2, tol=1e-6, dt=0.002, cut=8, ntpr=1000, ig=1, {} /\n"
LANGEVIN = "ntt=3, gamma_ln=2"
FEATURES = {
    "nve": "",
    "langevin": LANGEVIN,
    "monte-carlo": f"{LANGEVIN}, ntp=1, barostat=2",
    "berendsen": f"{LANGEVIN}, ntp=1, barostat=1",
    "bussi": "ntt=11",
    "restraints": "ntr=1, restraint_wt=1, restraintmask='!:WAT & !@H='",
    "output": "ntpr=500, ntwx=500, ntwr=500, iwrap=1",
    "cut-10": "cut=10",
    "cut-12": "cut=12",
    "4-fs": f"{LANGEVIN}, dt=0.004",  # for repartitioned masses only
    "minimise": "imin=1, irest=0, ntc=1, ntf=1, drms=1e-9",
}


def run(program: Path, system: Path, settings: str, steps: int) -> tuple[str, float]:
    """Gives mdout and the wall time."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "mdin").write_text(MDIN.format(f"nstlim={steps}, maxcyc={steps}, {settings}"))
        restart = system.with_suffix(".ncrst")
        files = ("-p", system.with_suffix(".prmtop"), "-c", restart, "-ref", restart)
        start = time.perf_counter()
        done = subprocess.run([program, "md", *files], cwd=folder, capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(f"{system.name} with {settings} failed:\n{done.stderr}")
        return (folder / "mdout").read_text(), time.perf_counter() - start


def microseconds(mdout: str) -> float:
    if cycles := re.findall(r"NSTEP +ENERGY.*\n *(\d+)", mdout):
        return 1e6 * float(re.findall(r"\| +minimise +(\S+)", mdout)[-1]) / int(cycles[-1])
    picoseconds = float(re.findall(r"dt += +([\d.]+)", mdout)[-1])
    return 86400e3 * picoseconds / float(re.findall(r"ns/day = +(\S+)", mdout)[-1])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=lambda text: Path(text).resolve())
    parser.add_argument("systems", type=lambda text: Path(text).resolve(), nargs="+")
    parser.add_argument("--steps", type=int, default=2000)
    usual = [name for name in FEATURES if name != "4-fs"]
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=usual)
    given = parser.parse_args()
    for system in given.systems:
        for feature in given.only:
            mdout, seconds = run(given.program, system, FEATURES[feature], given.steps)
            cost = microseconds(mdout)
            rest = seconds - cost * given.steps / 1e6
            print(f"{system.name:<12}{feature:<12}{cost:10.1f} us, and {rest:.2f} s", flush=True)


if __name__ == "__main__":
    main()
