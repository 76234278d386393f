"""Writes small valid inputs for a parser, from which its fuzzer starts.

Usage: make_seeds.py NAME FOLDER
"""

import struct
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from scipy.io import netcdf_file

ROOT = Path(__file__).resolve().parents[2]
SANDER = ROOT / "tests/app/sander"


def netcdf_restart(version: int) -> bytes:
    stream = BytesIO()
    with netcdf_file(stream, "w", version=version) as file:
        for name in ("atom", "spatial"):
            file.createDimension(name, 3)
        for name in ("coordinates", "velocities"):
            file.createVariable(name, "d", ("atom", "spatial"))[:] = 1.5
        for name in ("cell_lengths", "cell_angles"):
            file.createVariable(name, "d", ("spatial",))[:] = 90
        file.variables["velocities"].scale_factor = 20.455
        file.flush()
        return stream.getvalue()


def coordinates() -> Iterator[bytes]:
    atoms = ("   1.5000000" * 6 + "\n" + "  -2.2500000" * 3 + "\n").encode()
    yield b"title\n    3\n" + atoms
    yield b"title\n    3  1.0E+01  3.0E+02\n" + 2 * atoms + b"  90.0000000" * 6
    yield from map(netcdf_restart, (1, 2))


def mask() -> Iterator[bytes]:
    yield from (b":1-10,15 & !@H=", b"(:WAT@O | @%OW) <: 3.5", b"@/H,Na & * >@2", rb":N?\+,C*@1")


def mdin() -> Iterator[bytes]:
    for path in [*SANDER.glob("*.in"), *ROOT.glob("docs/examples/protein/*.in")]:
        yield path.read_bytes()
    restraints = (SANDER / "umbrella.disang").read_bytes().replace(b"'CB','OG'", b"2*'O'")
    yield b"title\n &cntrl nmropt=1 /\n &wt type='END' /\n" + restraints


def prmtop() -> Iterator[bytes]:
    for path in SANDER.glob("*-core.prmtop"):
        yield path.read_bytes()


def traces(order: str, sample_bytes: int) -> bytes:
    header = bytearray(240)
    struct.pack_into(f"{order}hhiiiih", header, 68, -100, -100, 500, 0, 700, 0, 1)
    struct.pack_into(f"{order}hh", header, 114, 4, 2000)
    return 2 * (bytes(header) + b"\x41" * 4 * sample_bytes)


def segy() -> Iterator[bytes]:
    for order, revision, code, size in ((">", 0, 1, 4), (">", 1, 3, 2), ("<", 2, 6, 8)):
        header = bytearray(b"C" * 3200 + bytes(400))
        struct.pack_into(f"{order}h2xh2xh", header, 3216, 2000, 4, code)
        struct.pack_into(f"{order}i", header, 3296, 0x01020304 * (revision == 2))
        header[3500] = revision
        yield bytes(header) + traces(order, size)
        yield traces(order, 4)


if __name__ == "__main__":
    makers = {maker.__name__: maker for maker in (coordinates, mask, mdin, prmtop, segy)}
    for number, seed in enumerate(makers[sys.argv[1]]()):
        Path(sys.argv[2], f"seed-{number}").write_bytes(seed)
