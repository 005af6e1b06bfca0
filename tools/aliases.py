#!/usr/bin/env python3
"""Finds the ROM addresses at which a call does what one of the table's routines does.

It tries every address on the reference emulator, and writes language/src/rom/aliases/MACHINE.txt. Run it again after
adding a routine to the table. It needs the folder `shared` beside this repository, and SINCLAIR_ROMS.

An address is an alias in one of two ways. It may lead to a routine with no branch and no write on the way, loading
only constants or registers that the routine ignores. Or a call to it may end as a call to a nearby routine does, from
each of several states: in all registers, or just in BC when it is made by USR.
"""

import argparse
import ctypes
import functools
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TABLE = ROOT / "language/src/rom"
EXROM = 0x4000
#: A routine is compared with the addresses that lie this close to it.
REACH = 128
#: A trial gives up after this many T-states, and a lead-in after this many instructions.
PATIENCE, LONGEST_LEAD_IN = 1_200_000, 24
#: The calls return to this address, in free RAM.
HOME = {"zx81": 0x7E00, "zx48": 0x9000, "ts2068": 0x9000}
#: These routines wait for a tape or wipe memory, so no trial ends. Their first instructions only prepare for that.
UNTRIABLE = {
    "zx81": {0x0343: range(0x0344, 0x0348)},
    "zx48": {0x0562: range(0x055A, 0x056D), 0x11B7: range(0x11B8, 0x11B9)},
    "ts2068": {EXROM + 0x0108: range(EXROM + 0x0100, EXROM + 0x0113), 0x0D1D: range(0x0D1E, 0x0D1F)},
}
#: Each register is a pair's name, a shift and a mask.
REGISTERS = {
    "a": ("AF", 8, 255),
    "b": ("BC", 8, 255),
    "c": ("BC", 0, 255),
    "d": ("DE", 8, 255),
    "e": ("DE", 0, 255),
    "h": ("HL", 8, 255),
    "l": ("HL", 0, 255),
    "carry": ("AF", 0, 1),
    "zero": ("AF", 6, 1),
}
PAIRS = ["AF", "BC", "DE", "HL"]
KEPT = ["BC_", "DE_", "HL_", "IX", "IY", "I", "IM"]
RET, JP_HL, HALT, DI, EI = 0xC9, 0xE9, 0x76, 0xF3, 0xFB
LISTINGS = {
    "zx81": ["RAND USR {}", "PRINT AT 9,9;3+(4*(5+USR {}))", "LET B=7+(2-USR {})"],
    "zx48": ["RANDOMIZE USR {}", "PRINT AT 9,9; INK 2;3+(4*(5+USR {}))", "PRINT #1;7+(2-USR {})"],
}
PRELUDE = """10 FAST
20 FOR I=0 TO 20
30 PRINT AT I,I;"ROW ";I
40 NEXT I
50 LET A$="AB"
60 RAND 77
"""

Registers = dict[str, int]


@dataclass(frozen=True)
class Alias:
    target: int
    loads: tuple[tuple[str, int], ...] = ()
    needs_usr: bool = False


@dataclass(frozen=True)
class Outcome:
    """How a call ended: by a return, a report or the editor."""

    end: str
    memory: bytes
    registers: Registers
    time: int


def read(registers: Registers, name: str) -> int:
    pair, shift, mask = REGISTERS[name]
    return registers[pair] >> shift & mask


def written(registers: Registers, name: str, value: int) -> Registers:
    pair, shift, mask = REGISTERS[name]
    return registers | {pair: registers[pair] & ~(mask << shift) | (value & mask) << shift}


def entry_points(machine: str) -> dict[int, str]:
    rows = re.findall(r'"([^"]+)" \{([^}]*)\} time', "".join(path.read_text() for path in TABLE.glob("*.rs")))
    found = ((name, re.search(machine + r": (EXROM \+ )?0x(\w+)", addresses)) for name, addresses in rows)
    return {int(at[2], 16) + EXROM * bool(at[1]): name for name, at in found if at}


class Bench:
    """A real ROM that has just reached USR's code, from where calls are tried."""

    def __init__(self, machine: str) -> None:
        self.machine, self.home, self.random = machine, HOME[machine], random.Random(1)
        self.entries = entry_points(machine)
        self.named = {name: address for address, name in sorted(self.entries.items(), reverse=True)}
        self.starts = [self.reach_usr(line) for line in LISTINGS.get(machine, LISTINGS["zx48"])]
        self.ends = {self.home: "return", self.named["ERROR-3"]: "report", self.computer.prompt_pc: "editor", 0: ""}
        ctypes.memset(self.board.state.traps, 0, len(self.board.state.traps))
        ctypes.memset(self.board.state.exrom_traps, 0, len(self.board.state.exrom_traps))
        for address in self.ends:
            self.board.state.traps[address] = 1
        self.board.state.statement_due = 2**63
        self.states = [(n % 3, self.any_registers(n % 3, is_small=n >= 18)) for n in range(24)]

    def reach_usr(self, line: str) -> tuple[bytes, Registers]:
        from computers import MACHINES  # type: ignore[import-not-found]
        from script import Script  # type: ignore[import-not-found]

        prelude = PRELUDE if self.machine == "zx81" else PRELUDE.replace("RAND", "RANDOMIZE").replace("FAST", "REM")
        self.computer: Any = MACHINES[self.machine](self.machine, Script(""))
        self.board: Any = self.computer.board
        self.computer.load_listing(f"{prelude}70 {line.format(self.home)}\n80 STOP")
        self.computer.handlers[self.home] = self.computer.no_tape
        self.board.state.traps[self.home] = 1
        self.computer.run()
        return bytes(self.board.memory[0x4000:]), {name: self.board[name] for name in [*PAIRS, *KEPT, "SP"]}

    def any_registers(self, start: int, is_small: bool) -> Registers:
        """Gives registers that some routine or other makes sense of. Small ones suit those that count down."""
        choose, registers = self.random, self.starts[start][1]
        stkend = registers["DE"]

        def pair() -> int:
            if is_small:
                return choose.randrange(1, 40)
            bytes_apart = choose.randrange(2, 22) << 8 | choose.randrange(2, 32)
            return choose.choice(
                [
                    choose.randrange(1, 60),
                    bytes_apart,
                    bytes_apart,
                    stkend - 5 * choose.randrange(3),
                    stkend - choose.randrange(200),
                    choose.randrange(0x4800, 0x5000),
                ]
            )

        a = choose.choice([choose.randrange(8), choose.randrange(64), choose.randrange(256)])
        return registers | {name: pair() for name in PAIRS[1:]} | {"AF": a << 8 | choose.randrange(256)}

    def usr_states(self, address: int) -> Iterator[tuple[int, Registers]]:
        """Gives the states in which USR calls `address`. The last has short counts, for routines that take long."""
        for start, (_, registers) in enumerate(self.starts):
            af = registers["AF"] if self.machine == "ts2068" else (address & 255) << 8 | registers["AF"] & 255
            yield start, registers | {"BC": address, "AF": af}
        yield start, registers | {"BC": address, "AF": af, "DE": 30, "HL": 30}

    def prepare(self, address: int, memory: bytes, registers: Registers) -> None:
        board, in_exrom = self.board, address >= EXROM
        # A new Z80 is the only way out of the HALT that the last trial may have ended in.
        board.library.power_on()
        board.memory[0x4000:] = memory
        for name, value in (registers | {"PC": address % EXROM, "IFF1": 0, "IFF2": 0, "AF_": 0}).items():
            board[name] = value
        board.set_word(registers["SP"], self.home)
        # The TS2068's bit for holding off interrupts works on the reference's Spectrum too.
        board.state.bank_select, board.state.timex_control = in_exrom, 0x40 | 0x80 * in_exrom
        board.state.nmi_enabled = 0

    def memory_now(self, sp: int) -> bytes:
        """Gives RAM, less what lies just below the stack."""
        memory = self.board.memory
        return bytes(memory[0x4000 : sp - 120]) + bytes(memory[sp + 2 :])

    def call(self, address: int, start: int, registers: Registers, patience: int = PATIENCE) -> Outcome | None:
        board = self.board
        self.prepare(address, self.starts[start][0], registers)
        began = board.state.clock
        board.state.deadline = began + patience
        board.run()
        end = self.ends.get(board["PC"])
        if not end or end == "return" and board["SP"] != registers["SP"] + 2:
            return None
        if end == "report":
            end += str(board["HL"] & 255)
        after = {name: board[name] for name in PAIRS + KEPT}
        return Outcome(end, self.memory_now(registers["SP"]), after, board.state.clock - began)

    def step(self) -> bool:
        """Runs one instruction, unless it is a branch, a repeat, a wait or a use of a port."""
        board, pc = self.board, self.board["PC"]
        rom = board.state.exrom if board.in_exrom() else board.memory
        if pc >= (0x3FFF if self.machine != "zx81" and not board.in_exrom() else 0x1FFF):
            return False
        opcode, second = rom[pc], rom[pc + 1]
        is_branch = opcode in (0x10, 0x20, 0x28, 0x30, 0x38) or opcode & 0xC7 in (0xC0, 0xC2, 0xC4)
        uses_port = opcode in (0xD3, 0xDB) or opcode == 0xED and (second & 0xC6 == 0x40 or second >= 0xA0)
        if is_branch or uses_port or opcode == HALT or opcode == EI and self.machine == "zx81":
            return False
        board.state.deadline = board.state.clock + 1
        board.run()
        return True

    def opcode_at(self, address: int) -> int:
        return int(self.board.state.exrom[address - EXROM] if address >= EXROM else self.board.memory[address])


def are_alike(one: Outcome | None, other: Outcome | None, names: list[str]) -> bool:
    if not one or not other or one.end != other.end or one.memory != other.memory:
        return False
    if abs(one.time - other.time) > 400 + max(one.time, other.time) // 4:
        return False
    return (
        one.end != "return"
        or all(one.registers[name] == other.registers[name] for name in KEPT[2:])
        and all(read(one.registers, name) == read(other.registers, name) for name in names)
    )


class Search:
    def __init__(self, machine: str) -> None:
        self.bench = bench = Bench(machine)
        extension = range(EXROM, EXROM + 0x1000) if machine == "ts2068" else range(0)
        code = [*range(0x1E00 if machine == "zx81" else 0x3CDC), *extension]
        self.addresses = [address for address in code if address not in bench.entries]
        self.returns = [address for address in code if bench.opcode_at(address) == RET]
        self.found = {at: Alias(target) for target, ats in UNTRIABLE[machine].items() for at in ats if at in code}
        self.found |= {at: Alias(bench.named["RET"]) for at in self.returns}
        self.found |= {at: Alias(bench.named["CALL-JUMP"]) for at in code if bench.opcode_at(at) == JP_HL}
        self.noise = [bench.random.randbytes(0xC000) for _ in range(48)]
        self.trials = functools.cache(self.make_trials)
        self.usr_times = functools.cache(self.time_from_usr)
        self.ignores = functools.cache(self.try_without)

    def make_trials(self, entry: int) -> list[tuple[int, Registers, Outcome]]:
        """Gives the states from which a routine ends, with how it does. Those that it returns from come first."""
        tried = ((*state, self.bench.call(entry, *state)) for state in self.bench.states)
        ended = [(start, registers, outcome) for start, registers, outcome in tried if outcome]
        return sorted(ended, key=lambda trial: trial[2].end != "return")

    def time_from_usr(self, entry: int) -> list[int | None]:
        outcomes = (self.bench.call(entry, *state) for state in self.bench.usr_states(entry))
        return [outcome.time if outcome else None for outcome in outcomes]

    def is_judged(self, entry: int) -> bool:
        """Whether enough trials show what a routine does. None shows what it prints on paper."""
        ends = sum(outcome.end in ("return", "editor") for *_, outcome in self.trials(entry))
        return ends >= 6 and not self.bench.entries[entry].startswith("COPY")

    def ends_alike(self, address: int, entry: int) -> bool:
        return self.is_judged(entry) and all(
            are_alike(self.bench.call(address, start, registers, 2 * outcome.time + 400), outcome, list(REGISTERS))
            for start, registers, outcome in self.trials(entry)
        )

    def ends_alike_from_usr(self, address: int, entry: int) -> bool:
        works = False
        for state, time in zip(self.bench.usr_states(address), self.usr_times(entry)):
            # Short counts are for a routine that is too slow to try without them.
            if time is None or works and state[1]["HL"] != self.bench.starts[state[0]][1]["HL"]:
                continue
            outcome = self.bench.call(address, *state, 2 * time + 4000)
            if not outcome or not are_alike(outcome, self.bench.call(entry, *state), ["b", "c"]):
                return False
            works |= outcome.end in ("return", "editor")
        return works

    def try_without(self, entry: int, name: str) -> bool:
        """Whether a register makes no difference to a routine. It may pass through unchanged, unless it is USR's."""
        others = [other for other in REGISTERS if other != name or name in "bc"]
        return (
            self.is_judged(entry)
            and entry != self.bench.named["RET"]
            and all(
                are_alike(
                    self.bench.call(entry, start, written(registers, name, read(registers, name) ^ bits)),
                    outcome,
                    others,
                )
                for start, registers, outcome in self.trials(entry)
                for bits in (0x05, 0x51)
            )
        )

    def lead_in(self, address: int, memory: bytes) -> tuple[Alias, Registers, Registers] | None:
        """Follows the code from a random state to a known place, and gives the registers before and after."""
        bench, board = self.bench, self.bench.board
        before = bench.starts[0][1] | {name: bench.random.randrange(0x10000) for name in [*PAIRS, *KEPT[:4]]}
        bench.prepare(address, memory, before)
        board.set_word(before["SP"], bench.random.randrange(0x4000, 0x10000))
        ram = bench.memory_now(before["SP"])
        interrupts: dict[str, int] = {}
        for _ in range(LONGEST_LEAD_IN):
            opcode = bench.opcode_at(address)
            if not bench.step():
                return None
            interrupts |= {"interrupts": int(opcode == EI)} if opcode in (DI, EI) else {}
            address = board["PC"] + EXROM * board.in_exrom()
            known = Alias(address) if address in bench.entries else self.found.get(address)
            if address == bench.named["ERROR-1"] and board.word(board["SP"]) < 0x4000:
                known = Alias(bench.named["ERROR-3"], (("l", board.memory[board.word(board["SP"])]),))
            elif board["PC"] >= 0x4000 or board["SP"] != before["SP"] or not known or known.needs_usr:
                if board["PC"] >= 0x4000:
                    return None
                continue
            if bench.memory_now(before["SP"]) != ram:
                return None
            known = replace(known, loads=(*interrupts.items(), *known.loads))
            return known, before, {name: board[name] for name in PAIRS + KEPT}
        return None

    def leads_to(self, address: int) -> Alias | None:
        runs: list[tuple[Alias, Registers, Registers]] = []
        for memory in self.noise:
            run = self.lead_in(address, memory)
            if not run or runs and run[0] != runs[0][0]:
                return None
            runs.append(run)
        alias = runs[0][0]
        if alias.target == self.bench.named["ERROR-3"] and "l" in dict(alias.loads):
            return Alias(alias.target, (("l", dict(alias.loads)["l"]),))
        if any(before[name] != after[name] for _, before, after in runs for name in KEPT):
            return None
        loads = {}
        for name in REGISTERS:
            values = {read(after, name) for _, _, after in runs}
            is_kept = all(read(before, name) == read(after, name) for _, before, after in runs)
            if is_kept or name in dict(alias.loads) or self.ignores(alias.target, name):
                continue
            if len(values) > 1:
                return None
            loads[name] = values.pop()
        return replace(alias, loads=tuple((loads | dict(alias.loads)).items()))

    def nearby(self, address: int) -> list[int]:
        near = (entry for entry in self.bench.entries if abs(entry - address) <= REACH)
        near = (entry for entry in near if not self.bench.entries[entry].startswith("COPY"))
        return sorted(near, key=lambda entry: abs(entry - address))

    def alike(self, address: int) -> Alias | None:
        return next((Alias(entry) for entry in self.nearby(address) if self.ends_alike(address, entry)), None)

    def alike_from_usr(self, address: int) -> Alias | None:
        entries = [self.bench.named["RET"], *self.nearby(address)] if address < EXROM else []
        return next(
            (Alias(entry, needs_usr=True) for entry in entries if self.ends_alike_from_usr(address, entry)), None
        )

    def rows(self) -> Iterator[str]:
        for method in (self.leads_to, self.alike, self.leads_to, self.alike_from_usr):
            for address in self.addresses:
                if address not in self.found and (alias := method(address)):
                    self.found[address] = alias
        yield "# Written by tools/aliases.py."
        yield f"ret: {ranges([address for address in self.returns if address < EXROM])}"
        groups: dict[str, list[int]] = {}
        for address in self.addresses:
            if alias := self.found.get(address):
                loads = (f"{name}={value:X}" for name, value in alias.loads)
                groups.setdefault(" ".join([f"{alias.target:04X}", *["usr"] * alias.needs_usr, *loads]), []).append(
                    address
                )
        yield from (f"{head}: {ranges(addresses)}" for head, addresses in sorted(groups.items()))


def ranges(addresses: list[int]) -> str:
    firsts = [address for address in addresses if address - 1 not in addresses]
    lasts = [address for address in addresses if address + 1 not in addresses]
    return " ".join(f"{first:04X}" + f"-{last:04X}" * (last > first) for first, last in zip(firsts, lasts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machine", choices=HOME)
    machine = parser.parse_args().machine
    sys.dont_write_bytecode = True
    sys.path.append(str(ROOT.parent / "shared/reference"))
    (TABLE / f"aliases/{machine}.txt").write_text("\n".join(Search(machine).rows()) + "\n")


if __name__ == "__main__":
    main()
