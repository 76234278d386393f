#!/usr/bin/env python3
"""Makes the systems in this folder, and what sander gives for each NAME.in beside them.

Needs AmberTools (tleap, sander and ParmEd), and is run with its Python. A NAME that starts with
"charmm" uses charmm.prmtop, the others peptide.prmtop. With --keep-systems only sander is run.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import parmed
import parmed.tools

HERE = Path(__file__).resolve().parent

LEAP = """
source leaprc.protein.{protein}
source leaprc.water.{water}
unit = sequence {{ ACE ALA SER NME }}
solvateBox unit {box} {{ 2.0 2.0 4.0 }} 0.7
addIonsRand unit MG 1
addIonsRand unit Cl- 1
saveAmberParm unit leap.prmtop leap.rst7
quit
"""
RELAX = "relax\n &cntrl imin=1, maxcyc=100, ntmin=2, cut=5, lj1264=0 /\n"
WARM = """warm
 &cntrl nstlim=1000, dt=0.001, ntc=2, ntf=2, ntt=3, gamma_ln=10, tempi=300, ig=1, ntxo=1,
  cut=5, lj1264=0 /
"""


def sander(mdin: str, prmtop: Path | str, start: Path | str, work: Path, *flags: str) -> str:
    (work / "mdin").write_text(mdin)
    command = ["sander", "-O", "-p", str(prmtop), "-c", str(start), *flags]
    subprocess.run(command, cwd=work, check=True)
    return (work / "mdout").read_text()


def build(protein: str, water: str, work: Path) -> parmed.amber.AmberParm:
    script = LEAP.format(protein=protein, water=water, box=f"{water.upper()}BOX")
    (work / "leap.in").write_text(script)
    subprocess.run(["tleap", "-f", "leap.in"], cwd=work, check=True, capture_output=True)
    return parmed.amber.AmberParm(str(work / "leap.prmtop"), str(work / "leap.rst7"))


def with_charmm_terms(parm: parmed.amber.AmberParm) -> parmed.amber.ChamberParm:
    """Not CHARMM's force field, but each kind of term that a CHAMBER file adds."""
    structure = parm.copy(parmed.Structure)
    spring = parmed.BondType(20.0, 2.3, list=structure.urey_bradley_types)
    structure.urey_bradley_types.append(spring)
    for angle in structure.angles[::4]:
        structure.urey_bradleys.append(parmed.UreyBradley(angle.atom1, angle.atom3, spring))
    planes = [dihedral for dihedral in structure.dihedrals if dihedral.improper]
    for angle, dihedral in zip((0.0, 170.0, -30.0), planes, strict=False):
        kind = parmed.ImproperType(3.0, angle, list=structure.improper_types)
        structure.improper_types.append(kind)
        atoms = (dihedral.atom3, dihedral.atom1, dihedral.atom2, dihedral.atom4)
        structure.impropers.append(parmed.Improper(*atoms, kind))
    for atom in structure.atoms:
        atom.rmin_14, atom.epsilon_14 = 0.9 * atom.rmin, 0.8 * atom.epsilon
    return parmed.amber.ChamberParm.from_structure(structure)


def save(name: str, parm: parmed.amber.AmberParm, work: Path) -> None:
    prmtop = HERE / f"{name}.prmtop"
    parm.write_parm(str(prmtop))
    sander(RELAX, prmtop, "leap.rst7", work, "-r", "relaxed")
    sander(WARM, prmtop, "relaxed", work, "-r", "warm")
    shutil.copy(work / "warm", HERE / f"{name}.rst7")


def make_systems(work: Path) -> None:
    peptide = build("ff19SB", "opc", work)
    parmed.tools.add12_6_4(peptide, ":MG", watermodel="OPC").execute()
    save("peptide", peptide, work)
    save("charmm", with_charmm_terms(build("ff19SB", "tip3p", work)), work)
    for name in ("peptide", "charmm"):
        save_core(name)


def save_core(name: str) -> None:
    """A residue, an ion and a water: each kind of term in a file small enough to fuzz."""
    parm = parmed.load_file(str(HERE / f"{name}.prmtop"))
    parmed.tools.strip(parm, "!(:2,5,7 | :1@C | :3@N)").execute()
    parm.write_parm(str(HERE / f"{name}-core.prmtop"))


def record(case: Path, work: Path) -> None:
    system = HERE / ("charmm" if case.stem.startswith("charmm") else "peptide")
    start = system.with_suffix(".rst7")
    for restraints in HERE.glob("*.disang"):
        shutil.copy(restraints, work)
    mdout = sander(case.read_text(), system.with_suffix(".prmtop"), start, work, "-ref", str(start))
    steps = re.split("A V E R A G E S|FINAL RESULTS", mdout)[0]
    blocks = re.findall(
        r"^ NSTEP =.*?(?=^ Ewald|^ -)|^   NSTEP.*?\n\n.*?\n(?=\n)", steps, re.S | re.M
    )
    case.with_suffix(".out").write_text("\n".join(blocks))
    if (work / "dumpave").exists():
        shutil.move(work / "dumpave", case.with_suffix(".dumpave"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if "--keep-systems" not in sys.argv:
            make_systems(Path(folder))
        for case in sorted(HERE.glob("*.in")):
            record(case, Path(folder))


if __name__ == "__main__":
    main()
