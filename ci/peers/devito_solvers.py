"""What Lilliput is timed against, written in Devito. Compiling and tuning are never timed."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

os.environ.setdefault("DEVITO_LANGUAGE", "openmp")
os.environ.setdefault("DEVITO_LOGGING", "WARNING")

import devito as dv
import numpy as np
from examples.seismic import AcquisitionGeometry, demo_model
from examples.seismic.acoustic import AcousticWaveSolver
from examples.seismic.tti import AnisotropicWaveSolver
from numpy.typing import NDArray
from scipy.ndimage import laplace
from scipy.signal import resample_poly

Array: TypeAlias = NDArray[Any]

ORDER = 8
TUNING = ("aggressive", "preemptive")
TUNING_STEPS = 100  # enough to try every block size
TIMED_STEPS = 20


def best_rate(run: Callable[..., Any], operator: Callable[[], Any], points: float) -> float:
    """Points per second inside the operator, with the block sizes that a first run finds."""
    run(time_m=1, time_M=TUNING_STEPS, autotune=TUNING)
    blocks = operator()._state["autotuning"][-1]["tuned"]
    summaries = [run(time_m=1, time_M=TIMED_STEPS, **blocks) for _ in range(2)]
    seconds = min(sum(part.time for part in summary.values()) for summary in summaries)
    return float(points * TIMED_STEPS / seconds)


def bare_rate(size: int) -> float:
    """The bare stencil: no absorbing layer, source or receiver."""
    grid = dv.Grid((size,) * 3, extent=(size - 1.0,) * 3)
    p = dv.TimeFunction(name="p", grid=grid, time_order=2, space_order=ORDER)
    courant = dv.Function(name="courant", grid=grid, space_order=0)
    courant.data[:] = 0.1
    p.data[:] = 1
    step = dv.Eq(p.forward, 2 * p - p.backward + courant * p.laplace)
    operator = dv.Operator(step, subs=grid.spacing_map)
    return best_rate(operator.apply, lambda: operator, size**3)


def stock_rate(size: int, physics: str) -> float:
    """Devito's own "isotropic" or "tti" solver, with a source, a receiver and damping layers, whose
    cells count. In TTI, its order 8 is made of fourth-order first derivatives."""
    model = demo_model(
        f"layers-{physics}", shape=(size - 20,) * 3, spacing=(10.0,) * 3, nbl=10, space_order=ORDER
    )
    middle = np.array([model.domain_size]) / 2
    duration = (TUNING_STEPS + 3) * model.critical_dt
    geometry = AcquisitionGeometry(model, middle, middle, 0, duration, f0=0.01, src_type="Ricker")
    kind = AnisotropicWaveSolver if physics == "tti" else AcousticWaveSolver
    solver = kind(model, geometry, space_order=ORDER)
    return best_rate(
        lambda **options: solver.forward(save=False, **options)[-1],
        lambda: solver.op_fwd(False),
        size**3,
    )


@dataclass(frozen=True)
class Line:
    """A 2-D survey with a moving spread. Points are (x, z) in metres."""

    spacing: float
    frequency: float
    delay: float
    interval: float
    aperture: float
    sources: Array  # (shot, 2)
    receivers: Array  # (shot, receiver, 2)
    gathers: Array  # (shot, receiver, time)


class Migration:
    """Each shot on its own aperture, at the longest stable step that divides the sample interval,
    with snapshots in memory at the band's Nyquist rate and imaging fused into the backward pass."""

    LAYER = 30  # cells of damping
    STABLE_COURANT = 0.55  # of order 8 in 2-D

    def __init__(self, vp: Array, line: Line) -> None:
        self.vp, self.line = vp, line
        self.substeps = int(np.ceil(line.interval * vp.max() / self.STABLE_COURANT / line.spacing))
        self.dt = line.interval / self.substeps
        self.steps = line.gathers.shape[2] * self.substeps
        stride = int(0.5 / (2.7 * line.frequency) / self.dt)
        spread = np.ptp(line.receivers[0, :, 0]) + 2 * line.aperture
        self.width = round(spread / line.spacing) + 1

        shape = (self.width + 2 * self.LAYER, vp.shape[1] + 2 * self.LAYER)
        grid = dv.Grid(shape, extent=tuple((n - 1) * line.spacing for n in shape))
        self.p = dv.TimeFunction(name="p", grid=grid, time_order=2, space_order=ORDER)
        self.courant, decay, self.image = (
            dv.Function(name=name, grid=grid, space_order=1) for name in ("c", "decay", "image")
        )
        decay.data[:] = self.damping(shape)
        imaged = dv.ConditionalDimension("imaged", parent=grid.time_dim, factor=stride)
        kept = dv.TimeFunction(
            name="kept", grid=grid, time_dim=imaged, save=self.steps // stride + 1, space_order=0
        )
        self.source, self.receivers = (
            dv.SparseTimeFunction(name=name, grid=grid, npoint=count, nt=self.steps)
            for name, count in (("source", 1), ("receivers", line.gathers.shape[1]))
        )
        a = (np.pi * line.frequency * (np.arange(self.steps) * self.dt - line.delay)) ** 2
        self.source.data[:, 0] = (1 - 2 * a) * np.exp(-a)

        def propagate(new: Any, old: Any, points: Any, imaging: Any) -> Any:
            wave = decay * (2 * self.p - decay * old + self.courant * self.p.laplace)
            emit = points.inject(field=new, expr=points * self.courant)
            return dv.Operator([dv.Eq(new, wave), emit, imaging], subs=grid.spacing_map)

        p = self.p
        self.forward = propagate(p.forward, p.backward, self.source, dv.Eq(kept, p))
        correlate = dv.Eq(self.image, self.image + kept * p)
        self.backward = propagate(p.backward, p.forward, self.receivers, correlate)

    def damping(self, shape: tuple[int, int]) -> Array:
        """What a step multiplies the field by."""
        x, z = (
            np.maximum(self.LAYER - np.minimum(np.arange(n), np.arange(n)[::-1]), 0) for n in shape
        )
        depth = (x[:, None] ** 2 + z**2) / self.LAYER**2
        return np.asarray(
            np.exp(-5 * self.vp.mean() * self.dt * depth / (self.LAYER * self.line.spacing))
        )

    def add_shot(self, shot: int, total: Array) -> None:
        line, layer = self.line, self.LAYER
        first = round((line.receivers[shot, :, 0].min() - line.aperture) / line.spacing)
        window = slice(first, first + self.width)
        corner = np.array([first - layer, -layer]) * line.spacing
        self.courant.data[:] = (np.pad(self.vp[window], layer, "edge") * self.dt) ** 2
        self.source.coordinates.data[:] = line.sources[shot] - corner
        self.receivers.coordinates.data[:] = line.receivers[shot] - corner
        traces = resample_poly(line.gathers[shot], self.substeps, 1, axis=1)
        self.receivers.data[:] = -np.gradient(traces, axis=1).T
        self.image.data[:] = 0
        for operator in (self.forward, self.backward):
            self.p.data[:] = 0
            operator.apply(time_m=1, time_M=self.steps - 2)
        total[window] -= laplace(self.image.data)[layer:-layer, layer:-layer]

    def run(self) -> tuple[Array, float]:
        """The image, and the seconds that it took."""
        self.add_shot(0, np.zeros_like(self.vp))  # compiles
        total = np.zeros_like(self.vp)
        start = time.perf_counter()
        for shot in range(len(self.line.sources)):
            self.add_shot(shot, total)
        return total, time.perf_counter() - start
