"""Checks that a POWER build uses what ELFv2 offers, and that its hot loops are pure vector code.

Usage: machine_code.py BUILD [--table] [--with FLAG]
--table   also prints the hot loops' sizes and llvm-mca's estimate of their cycles
--with    compiles the stencil again with this flag and checks that alone, to see a check fail
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from disassembly import Function, Instruction, disassemble, inner_loops, llvm

Loop = list[Instruction]

SCALAR_ARITHMETIC = re.compile(r"(f|xs)(n?m(add|sub)|add|sub|mul|div|sqrt|rsqrte|re|max|min|cmp)")
VECTOR_ARITHMETIC = re.compile(r"xv|vn?m(add|sub)fp|v(add|sub)fp")
MEMORY_ACCESS = re.compile(r"(st|l(?!i))")
KERNELS = (
    "sweep_row",
    "pair_loop",
    "pair_fetch_loop",
    "pair_scatter_loop",
    "spread_loop",
    "gather_loop",
)
STENCIL = "physics/rtm/step.packs.cpp"


def header_faults(program: Path) -> Iterator[str]:
    header = llvm("readelf", "--file-header", "--section-headers", program)
    flags = re.search(r"Flags:\s+0x([0-9a-f]+)", header)
    if not flags or int(flags[1], 16) & 3 != 2 or "little endian" not in header:
        yield "the ELF header does not say little-endian ABI v2"
    if ".opd" in header:
        yield "there are function descriptors (.opd)"


def call_faults(program: Path) -> Iterator[str]:
    """A function that sets up its TOC pointer does so between its global and its local entry."""
    symbols = llvm("readelf", "--symbols", program)
    has_prologue = r"([0-9a-f]{16}) +\d+ FUNC .*\[<(?:other: 0x60|localentry>: 8)"
    global_entries = {int(address, 16) for address in re.findall(has_prologue, symbols)}
    local_calls = 0
    for function in disassemble(program):
        for call in (i for i in function.code if i.mnemonic == "bl" and i.target is not None):
            local_calls += (call.target or 0) - 8 in global_entries
            if call.target in global_entries:
                yield f"{function.name} calls a global entry point: {call}"
    if local_calls == 0:
        yield "found no call to a local entry point"
    print(f"{local_calls} direct calls skip a TOC set-up")


def toc_faults(functions: list[Function]) -> Iterator[str]:
    """The medium model reaches data by addis and a second instruction; POWER8 fuses that pair."""
    pairs = 0
    for function in functions:
        relocations = [instruction.relocation for instruction in function.code]
        pairs += relocations.count("R_PPC64_TOC16_HA")
        if "R_PPC64_TOC16" in relocations or "R_PPC64_TOC16_DS" in relocations:
            yield f"{function.name} uses the small code model"
        if "R_PPC64_ENTRY" in relocations:
            yield f"{function.name} uses the large code model"
    if pairs == 0:
        yield "found no TOC reference of the medium code model"
    print(f"{pairs} TOC references are addis pairs")


def register_faults(functions: list[Function]) -> Iterator[str]:
    for function in functions:
        if accesses := [i for i in function.code if MEMORY_ACCESS.match(i.mnemonic)]:
            yield f"{function.name} passes through memory: {accesses[0]}"


def swaps_at_memory(loop: Loop) -> list[Instruction]:
    """The swaps of what lxvd2x loaded or stxvd2x stores, for a spill or for any other reason."""
    swaps: dict[int, Instruction] = {}
    writers: dict[str, Instruction] = {}
    for instruction in loop:
        mnemonic, (first, *others) = instruction.mnemonic, instruction.operands.split(", ")
        register = str(int(first) + 32) if re.match(r"v|lvx|stvx", mnemonic) else first
        source = writers.get(others[0] if mnemonic == "xxswapd" else register)
        if mnemonic == "xxswapd" and source and source.mnemonic == "lxvd2x":
            swaps[instruction.address] = instruction
        elif mnemonic == "stxvd2x" and source and source.mnemonic == "xxswapd":
            swaps[source.address] = source
        if re.match(r"[xv]|lx|lv", mnemonic):
            writers[register] = instruction
    return list(swaps.values())


def loop_faults(name: str, loop: Loop) -> Iterator[str]:
    faults = {
        "a call": [i for i in loop if i.is_call],
        "a TOC save or restore": [i for i in loop if i.operands == "2, 24(1)"],
        "scalar arithmetic": [i for i in loop if SCALAR_ARITHMETIC.match(i.mnemonic)],
        "a doubleword swap": swaps_at_memory(loop),
    }
    for kind, found in faults.items():
        if found:
            yield f"{name} holds {kind} at {found[0].address:#x}, {len(found)} in all"


def hot_loops(functions: list[Function]) -> list[tuple[str, Loop]]:
    """The inner loops of the kernels, but for those in double precision, which are a reference."""
    named = [(short_name(function.name), function) for function in functions]
    return [
        (name, loop)
        for name, function in named
        if name.startswith(KERNELS) and "double" not in name
        for loop in inner_loops(function)
    ]


def short_name(name: str) -> str:
    """Without result, namespaces and parameters."""
    name = re.sub(r"(\w+|\(anonymous namespace\))::|\([\w:]+\)(?=\d)", "", name).split("(")[0]
    return re.sub(r"^(void|\w+<.*?>+) (?=\w+<)", "", name)


def estimated_cycles(loop: Loop) -> float:
    """With every branch's work counted. POWER9's is the oldest POWER model that llvm-mca has."""
    listing = "\n".join(str(i) for i in loop if not i.is_branch)
    report = llvm("mca", "-mtriple=powerpc64le", "-mcpu=pwr9", "-iterations=100", text=listing)
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0]) / 100


def print_table(loops: list[tuple[str, Loop]]) -> None:
    row = "{:<60}{:>6}{:>8}{:>7}{:>8}"
    print(row.format("one pass of the loop in", "all", "vector", "float", "cycles"))
    for name, loop in loops:
        vector = sum(bool(re.match(r"x[xv]|v|(l|st)x?v", i.mnemonic)) for i in loop)
        if arithmetic := sum(bool(VECTOR_ARITHMETIC.match(i.mnemonic)) for i in loop):
            print(row.format(name, len(loop), vector, arithmetic, round(estimated_cycles(loop))))


def compile_like_stencil(build: Path, source: Path, *flags: str) -> list[Function]:
    entries = json.loads((build / "compile_commands.json").read_text())
    words = next(shlex.split(e["command"]) for e in entries if e["file"].endswith(STENCIL))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "probe.o"
        command = [*words[: words.index("-o")], *flags, "-c", str(source), "-o", str(output)]
        subprocess.run(command, cwd=build, check=True)
        return disassemble(output)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--table", action="store_true")
    parser.add_argument("--with", dest="flag")
    options = parser.parse_args()
    here = Path(__file__).resolve().parent

    faults: list[str] = []
    if options.flag:
        functions = compile_like_stencil(options.build, here.parent.parent / STENCIL, options.flag)
    else:
        program = options.build / "lilliput"
        objects = sorted(options.build.glob("physics/**/*.packs.cpp.o"))
        functions = [function for path in objects for function in disassemble(path)]
        faults += [*header_faults(program), *call_faults(program)]
        faults += register_faults(compile_like_stencil(options.build, here / "registers.cpp"))
    loops = hot_loops(functions)
    for kernel in KERNELS[:1] if options.flag else KERNELS:
        if not any(kernel in name for name, _ in loops):
            faults.append(f"found no loop of {kernel}")
    faults += toc_faults(functions)
    faults += [fault for name, loop in loops for fault in loop_faults(name, loop)]

    if options.table:
        print_table(loops)
    print(*faults, f"{len(loops)} hot loops checked, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
