"""The functions of a ppc64le object or program, and their innermost loops."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

LLVM_VERSION = 19


@dataclass
class Instruction:
    address: int
    mnemonic: str
    operands: str
    relocation: str = ""

    @property
    def is_call(self) -> bool:
        return self.mnemonic in ("bl", "bctrl", "blrl")

    @property
    def is_branch(self) -> bool:
        return self.mnemonic.startswith("b") and self.mnemonic != "bpermd"

    @property
    def target(self) -> int | None:
        """Where a direct branch or call leads, unless the linker has yet to say."""
        found = re.search(r"0x([0-9a-f]+)", self.operands)
        return int(found[1], 16) if found and self.is_branch and not self.relocation else None

    def __str__(self) -> str:
        return f"{self.mnemonic} {self.operands}".strip()


@dataclass
class Function:
    name: str
    section: str
    code: list[Instruction] = field(default_factory=list)


def llvm(tool: str, *arguments: str | Path, text: str = "") -> str:
    command = [f"llvm-{tool}-{LLVM_VERSION}", *map(str, arguments)]
    return subprocess.run(command, input=text, check=True, stdout=subprocess.PIPE, text=True).stdout


def disassemble(path: Path) -> list[Function]:
    functions: list[Function] = []
    section = ""
    for line in llvm("objdump", "-drC", "--no-show-raw-insn", "--mcpu=pwr10", path).splitlines():
        if found := re.fullmatch(r"Disassembly of section (.*):", line):
            section = found[1]
        elif found := re.fullmatch(r"[0-9a-f]+ <(.*)>:", line):
            functions.append(Function(found[1], section))
        elif found := re.match(r"\s+[0-9a-f]+:\s+(R_PPC64_\w+)", line):
            if functions and functions[-1].code:
                functions[-1].code[-1].relocation = found[1]
        elif found := re.fullmatch(r"\s*([0-9a-f]+):\s+(\S+)\s*(.*)", line):
            functions[-1].code.append(Instruction(int(found[1], 16), found[2], found[3]))
    return functions


Graph = dict[int, list[int]]


def flow_graph(code: list[Instruction]) -> Graph:
    """The addresses that may follow each address."""
    graph: Graph = {}
    for instruction in code:
        ends = instruction.mnemonic in ("b", "blr", "bctr", "<unknown>")
        following = [] if ends else [instruction.address + 4]
        if instruction.target is not None and not instruction.is_call:
            following.append(instruction.target)
        graph[instruction.address] = following
    return graph


def reachable(graph: Graph, start: int, within: set[int]) -> set[int]:
    """By one step or more."""
    seen: set[int] = set()
    pending = list(graph[start])
    while pending:
        node = pending.pop()
        if node in within and node not in seen:
            seen.add(node)
            pending += graph[node]
    return seen


def innermost_cycles(graph: Graph, reverse: Graph, nodes: set[int]) -> Iterator[set[int]]:
    """Takes each strongly connected part, and looks inside it again without its entries."""
    heads = {to for node in nodes for to in graph[node] if to <= node and to in nodes}
    while heads:
        head = min(heads)
        cycle = reachable(graph, head, nodes) & reachable(reverse, head, nodes)
        heads -= cycle | {head}
        if cycle:
            entries = {node for node in cycle if not set(reverse[node]) <= cycle} or {head}
            yield from list(innermost_cycles(graph, reverse, cycle - entries)) or [cycle]


def inner_loops(function: Function) -> list[list[Instruction]]:
    graph = flow_graph(function.code)
    reverse: Graph = {node: [] for node in graph}
    for node, following in graph.items():
        for to in following:
            reverse.setdefault(to, []).append(node)
    return [
        [instruction for instruction in function.code if instruction.address in cycle]
        for cycle in innermost_cycles(graph, reverse, set(graph))
    ]
