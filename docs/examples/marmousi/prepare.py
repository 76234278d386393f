"""Writes marmousi.h5, with the true speeds and smoothed ones. Usage: prepare.py vp_marmousi_bi"""

import sys

import h5py
import numpy as np
from scipy.ndimage import gaussian_filter

vp = 1000 * np.fromfile(sys.argv[1], "<f4").reshape(1601, 401)  # the file is in km/s
with h5py.File("marmousi.h5", "w") as file:
    file["vp"] = vp
    file["smooth"] = 1 / gaussian_filter(1 / vp, 8, mode="nearest")
