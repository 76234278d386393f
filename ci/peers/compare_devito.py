"""Times Lilliput beside Devito on this machine's CPU, with the threads of OMP_NUM_THREADS.

    pip install devito h5py pytest scipy segyio
    python ci/peers/compare_devito.py build/default/lilliput --marmousi vp_marmousi_bi
    python ci/peers/compare_devito.py build/default/lilliput --kernels 384 --step 352

The Marmousi model is 1601 x 401 nodes at 7.5 m, as raw float32 or SEG-Y, in m/s or km/s.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import devito_solvers as peer
import h5py
import numpy as np
import segyio
import tomllib
from devito_solvers import Array
from scipy.ndimage import gaussian_filter, gaussian_filter1d

JOB = Path(__file__).resolve().parents[2] / "docs/examples/marmousi/job.toml"
# With OMP_PROC_BIND, Devito binds this process to one core, which Lilliput would inherit.
ON_ALL_CORES = ("taskset", "--cpu-list", ",".join(map(str, os.sched_getaffinity(0))))
SMOOTH = "model.vp=marmousi.h5:/smooth"
# What the Devito migration does not do either.
PLAIN = (
    SMOOTH,
    "image.illumination=false",
    "image.water_mute=100",
    "image.direct_mute={speed=1e9, time=-1}",
)


def print_rates(work: str, ours: float, theirs: float) -> None:
    print(
        f"{work}: Lilliput {ours / 1e9:.3g} Gpoints/s, Devito {theirs / 1e9:.3g}: "
        f"{ours / theirs:.2f} times"
    )


def compare_kernels(program: Path, folder: Path, size: int) -> None:
    command = [str(program), "bench", "rtm", f"--size={size}", "--json", f"--output={folder}/bench"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    rates = {kernel["name"]: kernel["items_per_second"] for kernel in report["kernels"]}
    for physics in ("isotropic", "TTI"):
        ours = rates[f"rtm step, {physics}, fp32"]
        print_rates(f"{physics} kernel, {size}^3", ours, peer.stock_rate(size, physics.lower()))
    ours = rates["rtm step, isotropic, fp32"]
    print_rates("the first, beside a bare stencil", ours, peer.bare_rate(size))


def compare_step(program: Path, folder: Path, size: int) -> None:
    """Whole steps of `lilliput model` once waves fill the cube: a long run less a short one. Our
    absorbing layers take time but do not count; Devito's grid is as large as ours with them."""
    slowest, spacing, dt, steps = 2700, 10, 0.001, 1000
    layers = np.random.default_rng(0).uniform(slowest, 3000, size).astype("<f4")
    np.broadcast_to(layers, (size,) * 3).tofile(folder / "vp.f32")
    width = (size - 1) * spacing
    line = np.linspace(0.02 * width, 0.98 * width, 40).tolist()
    (folder / JOB.name).write_text(f"""
        model = {{ vp = "vp.f32", shape = {[size] * 3}, spacing = {[spacing] * 3} }}
        source = {{ wavelet = "ricker", frequency = 15.0, delay = 0.1 }}
        solver = {{ dt = {dt} }}
        data = {{ shots = "cube.sgy" }}
        [survey]
        sources = {[[width / 2] * 3]}
        receivers = {[[x, y, 20] for x in line for y in line]}
        sample_interval = 0.004
        """)
    there_and_back = round(1.5 * width / slowest, 1)  # from the source to all cells to a receiver
    short, long = (
        run_job(program, folder, "model", f"survey.duration={there_and_back + more:.3f}")
        for more in (0, steps * dt)
    )
    theirs = peer.stock_rate(size + 32, "isotropic")
    print_rates(f"whole step, {size}^3", size**3 * steps / (long - short), theirs)


def read_marmousi(path: Path) -> Array:
    if path.suffix in (".sgy", ".segy"):
        with segyio.open(path, ignore_geometry=True) as file:
            vp = np.asarray(file.trace.raw[:])
    else:
        vp = np.fromfile(path, "<f4").reshape(1601, 401)
    return 1000 * vp if vp.max() < 100 else vp


def run_job(program: Path, folder: Path, verb: str, *settings: str) -> float:
    start = time.perf_counter()
    command = [str(program), verb, str(folder / JOB.name), *(f"--set={key}" for key in settings)]
    subprocess.run([*ON_ALL_CORES, *command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def model_reflections(program: Path, folder: Path) -> peer.Line:
    """Leaves in shots.sgy the gathers of the true model less those of the smooth one."""
    run_job(program, folder, "model")
    run_job(program, folder, "model", SMOOTH, "data.shots=background.sgy")
    job = tomllib.loads(JOB.read_text())
    shots = job["survey"]["sources"]["count"]
    with (
        segyio.open(folder / "shots.sgy", "r+", ignore_geometry=True) as file,
        segyio.open(folder / "background.sgy", ignore_geometry=True) as background,
    ):
        traces = file.trace.raw[:] - background.trace.raw[:]
        file.trace[:] = traces
        sx, sz, rx, elevation = (
            file.attributes(byte)[:].reshape(shots, -1) / 100 for byte in (73, 49, 81, 41)
        )
    return peer.Line(
        spacing=job["model"]["spacing"][0],
        frequency=job["source"]["frequency"],
        delay=job["source"]["delay"],
        interval=job["survey"]["sample_interval"],
        aperture=job["solver"]["aperture"],
        sources=np.stack([sx[:, 0], sz[:, 0]], axis=-1),
        receivers=np.stack([rx, -elevation], axis=-1),
        gathers=traces.reshape(*rx.shape, -1),
    )


def likeness(image: Array, vp: Array) -> float:
    """Correlation with the reflectivity under the shots, after both get one band and even gain."""

    def levelled(values: Array) -> Array:
        values = values[440:1190].astype(float)
        detail = gaussian_filter1d(values, 1.5) - gaussian_filter1d(values, 5)
        return np.ravel((detail / np.sqrt(gaussian_filter(detail**2, 30)))[:, 40:360])

    return float(np.corrcoef(levelled(image), levelled(np.gradient(np.log(vp), axis=1)))[0, 1])


def compare_marmousi(program: Path, folder: Path, path: Path) -> None:
    vp = read_marmousi(path)
    smooth = 1 / gaussian_filter(1 / vp, 8, mode="nearest")
    with h5py.File(folder / "marmousi.h5", "w") as file:
        file["vp"], file["smooth"] = vp, smooth
    shutil.copy(JOB, folder)
    image, theirs = peer.Migration(smooth, model_reflections(program, folder)).run()
    print(f"Marmousi, Devito: {theirs:.2f} s, likeness {likeness(image, vp):.3f}")
    for spacing in ("model", "auto"):
        ours = run_job(program, folder, "migrate", *PLAIN, f"solver.spacing={spacing}")
        with h5py.File(folder / "image.h5") as file:
            score = likeness(file["image"][()], vp)
        print(
            f"Marmousi, Lilliput with solver.spacing={spacing}: {ours:.2f} s, "
            f"likeness {score:.3f}: {theirs / ours:.2f} times"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=Path)
    parser.add_argument("--marmousi", type=Path, metavar="MODEL", help="migrate 16 shots in it")
    parser.add_argument("--kernels", type=int, metavar="SIZE", help="time the stencils on a cube")
    parser.add_argument("--step", type=int, metavar="SIZE", help="time whole steps in a cube")
    options = parser.parse_args()
    if not (options.kernels or options.step or options.marmousi):
        parser.error("give --marmousi, --kernels or --step")
    with tempfile.TemporaryDirectory() as name:
        if options.kernels:
            compare_kernels(options.program.resolve(), Path(name), options.kernels)
        if options.step:
            compare_step(options.program.resolve(), Path(name), options.step)
        if options.marmousi:
            compare_marmousi(options.program.resolve(), Path(name), options.marmousi)


if __name__ == "__main__":
    main()
