"""Makes a larger Amber system of copies of a small one, laid side by side along its cell's edges.

    python ci/peers/tile_amber.py small.prmtop small.ncrst 3 3 2 large

writes large.prmtop and large.ncrst. The restart must be NetCDF, with velocities; the topology may
not be CHAMBER's. Needs NumPy and SciPy.
"""

import argparse
import itertools
import re
from pathlib import Path

import numpy as np
from scipy.io import netcdf_file

BY_ITEM = re.compile(
    "ATOM_NAME|CHARGE|ATOMIC_NUMBER|MASS|ATOM_TYPE_INDEX|NUMBER_EXCLUDED_ATOMS|RESIDUE_LABEL|RADII|"
    "AMBER_ATOM_TYPE|TREE_CHAIN_CLASSIFICATION|JOIN_ARRAY|IROTAT|SCREEN|ATOMS_PER_MOLECULE"
)
# Sections that name atoms: the atoms in each record, the other fields, and what an atom's number is
# multiplied by.
RECORDS = {"RESIDUE_POINTER": (1, 0, 1), "EXCLUDED_ATOMS_LIST": (1, 0, 1), "CMAP_INDEX": (5, 1, 1)}
for kind, size in (("BONDS", 2), ("ANGLES", 3), ("DIHEDRALS", 4)):
    RECORDS[f"{kind}_INC_HYDROGEN"] = RECORDS[f"{kind}_WITHOUT_HYDROGEN"] = (size, 1, 3)
# The fields that count items.
COUNTS = {
    "POINTERS": [0, *range(2, 8), *range(10, 15), 30],
    "CMAP_COUNT": [0],
    "SOLVENT_POINTERS": [1],
}


def tiled_fields(flag: str, fields: list[str], copies: int, atoms: int) -> list[str]:
    if BY_ITEM.fullmatch(flag):
        return fields * copies
    if flag not in COUNTS and flag not in RECORDS:
        return fields
    numbers = np.array(fields, dtype=int)
    if flag in COUNTS:
        numbers[COUNTS[flag]] *= copies
    else:
        named, others, unit = RECORDS[flag]
        records = numbers.reshape(-1, named + others)
        steps = np.where(records < 0, -1, (records > 0) | (unit == 3)) * unit * atoms
        steps[:, named:] = 0
        numbers = np.concatenate([records + copy * steps for copy in range(copies)]).ravel()
    return [f"{number:8d}" for number in numbers.tolist()]


def tile_topology(text: str, copies: int, atoms: int) -> str:
    head, *sections = text.split("%FLAG ")
    for index, section in enumerate(sections):
        title, *lines = section.splitlines()
        notes = [line for line in lines if line.startswith("%")]
        layout = re.search(r"%FORMAT\((\d*)\w(\d+)", section)
        assert layout, f"{title} has no format"
        count, width = int(layout[1] or 1), int(layout[2])
        data = [line.rstrip() for line in lines[len(notes) :]]
        fields = [
            row[i : i + width].ljust(width) for row in data for i in range(0, len(row), width)
        ]
        fields = tiled_fields(title.strip(), fields, copies, atoms)
        rows = ["".join(fields[i : i + count]) for i in range(0, len(fields), count)]
        sections[index] = "\n".join([title, *notes, *(rows or [""]), ""])
    return "%FLAG ".join([head, *sections])


def edges_of(lengths: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    alpha, beta, gamma = np.cos(np.radians(degrees))
    cosines = np.array([[1, gamma, beta], [gamma, 1, alpha], [beta, alpha, 1]])
    return np.asarray(np.linalg.cholesky(cosines) * lengths[:, None])


def tile(prmtop: Path, restart: Path, counts: tuple[int, ...], stem: Path) -> int:
    """Gives the number of atoms."""
    with netcdf_file(restart, mmap=False) as small:
        old = {name: np.array(each.data) for name, each in small.variables.items()}
    cells = np.array(list(itertools.product(*map(range, counts))))
    shifts = cells @ edges_of(old["cell_lengths"], old["cell_angles"])
    atoms = len(old["coordinates"])
    stem.with_suffix(".prmtop").write_text(tile_topology(prmtop.read_text(), len(cells), atoms))
    new = {
        "coordinates": np.vstack([old["coordinates"] + shift for shift in shifts]),
        "velocities": np.vstack([old["velocities"]] * len(cells)),
        "cell_lengths": old["cell_lengths"] * counts,
        "cell_angles": old["cell_angles"],
    }
    with netcdf_file(stem.with_suffix(".ncrst"), "w", version=2) as large:
        large.Conventions, large.ConventionVersion = "AMBERRESTART", "1.0"
        large.createDimension("atom", atoms * len(cells))
        large.createDimension("spatial", 3)
        for name, values in new.items():
            large.createVariable(name, "d", ("atom", "spatial")[-values.ndim :])[:] = values
        large.variables["velocities"].scale_factor = 20.455
    return atoms * len(cells)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("prmtop", type=Path)
    parser.add_argument("restart", type=Path)
    parser.add_argument("counts", type=int, nargs=3)
    parser.add_argument("stem", type=Path)
    given = parser.parse_args()
    print(tile(given.prmtop, given.restart, tuple(given.counts), given.stem), "atoms")


if __name__ == "__main__":
    main()
