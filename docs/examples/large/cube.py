"""Writes cube.toml: one shot over a cube of N nodes a side, heard by 1,600 receivers.

Usage: python3 cube.py N. The job's model is smooth.bin; beds.bin has sharp, folded beds.
"""

import sys
from pathlib import Path

import numpy as np

n = int(sys.argv[1])
along = np.arange(n, dtype="f4") / n
x, y, z = along[:, None, None], along[None, :, None], along[None, None, :]
(2000 + 2200 * z + 150 * np.sin(5 * x + 3 * y) * np.sin(4 * z)).astype("<f4").tofile("smooth.bin")

bed = (z + 0.05 * np.sin(5 * x + 3 * y) + 0.03 * np.sin(11 * y - 4 * x)) * 24 + 3
speeds = 2000 + 75 * np.arange(32) + 200 * np.random.default_rng(1).random(32)
speeds.astype("<f4")[bed.astype("i1")].tofile("beds.bin")

side = 10.0 * (n - 1)
gap = side / 41
steps = [[gap, 0, 0], [0, gap, 0]]
Path("cube.toml").write_text(f"""[model]
vp = "smooth.bin"
shape = [{n}, {n}, {n}]
spacing = [10, 10, 10]

[source]
frequency = 15

[survey]
sources = [[{side / 2}, {side / 2}, 20]]
receivers = {{ first = [{gap}, {gap}, 20], step = {steps}, count = [40, 40] }}
duration = {n / 160}
sample_interval = 0.004

[solver]
dt = 0.001

[data]
shots = "cube.sgy"

[image]
output = "cube.h5"
""")
