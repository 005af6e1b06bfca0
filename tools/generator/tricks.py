"""Programs that can also see or steer the interpreter: its stacks, its system variables and a nearly full memory."""
from .everyday import SUBROUTINE, Generator, Maker, SpectrumGenerator

# A table of parameters is kept at this address.
TABLE = 30040
HANDLER = SUBROUTINE + 10


def word(address: int) -> str:
    return f"(PEEK {address}+256*PEEK {address + 1})"


class Tricks(Generator):
    """What both dialects have. Half of the programs fill memory, so that it runs out at some point in them."""

    stkend = 0
    # A lone RET is kept at this address.
    routine = 30030
    # Memory ends where this system variable points.
    ceiling = 0
    # The room check keeps this many bytes back.
    spare = 0
    # These bytes of the system variables depend on neither the clock nor the ROM's addresses.
    visible: tuple[int, ...] = ()

    def body(self) -> None:
        self.lines += [f"POKE {self.routine},201", f"LET P={self.stkend}"]
        self.block(self.random.randint(1, 4))
        if self.random.random() < 0.5:
            self.lines.append(f"DIM Z$({word(self.ceiling)}-{word(self.stkend)}-{self.spare + self.random.randint(30, 130)})")
        self.block(self.random.randint(3, 8))

    def simple_statement(self) -> str:
        return self.trick() if self.random.random() < 0.25 else super().simple_statement()

    def own_number(self, inner: Maker) -> str:
        if self.random.random() < 0.4:
            return super().own_number(inner)
        address = self.random.choice(self.visible)
        return self.one(f"PEEK {address}", f"PEEK (P+{address - self.stkend})", "PEEK P", f"USR {self.routine}", self.free)

    def trick(self) -> str:
        return self.one(
            lambda: f"LET {self.one('D', 'E1', 'A')}={self.number(1)}+({self.own_number(self.operand)})",
            lambda: f"LET {self.one('U$', 'S$')}={self.string(1)}",
            lambda: f"PRINT {self.operand()}*({self.operand()}+{self.own_number(self.operand)})",
            lambda: f"INPUT {self.one('D', 'V(2)', 'U$', 'F$', 'M$(2)')}",
            self.own_trick, self.own_trick, self.own_trick)

    def free(self) -> str:
        return "PEEK P"

    def own_trick(self) -> str:
        raise NotImplementedError


class Zx81Tricks(Tricks):
    stkend, ceiling, spare = 16412, 16386, 36
    routine = 16514
    visible = (16384, 16386, 16391, 16396, 16398, 16400, 16404, 16406, 16410, 16412, 16415, 16418, 16425, 16427, 16434,
               16438, 16440, 16441, 16442)

    def own_start(self) -> list[str]:
        return ["REM X", *super().own_start()]

    def own_trick(self) -> str:
        return self.one(lambda: f"POKE 16418,{self.one('1', '2', '2', '3', '5')}", lambda: f"POKE 16434,{self.between(0, 255)}",
                        "SCROLL", f"RAND USR {self.routine}")


class SpectrumTricks(Tricks, SpectrumGenerator):
    stkend, ceiling, spare = 23653, 23613, 80
    visible = (23563, 23564, 23610, 23613, 23620, 23621, 23623, 23627, 23633, 23637, 23639, 23641, 23645, 23649, 23651,
               23653, 23656, 23659, 23662, 23664, 23670, 23677, 23679, 23684, 23688, 23692, 23693, 23695, 23697)

    def own_start(self) -> list[str]:
        return ["CLEAR 29999", *super().own_start(), "DEF FN P(X)=X+PEEK P: DEF FN V$(X$)=VAL$ \"X$\"+X$( TO LEN X$>0)"]

    def free(self) -> str:
        return self.one("(65536-USR 7962)", "FN P(1)")

    def own_trick(self) -> str:
        return self.one(self.streams, self.hidden_variables, self.forced_jump, self.reading,
                        lambda: f"INPUT {self.literal()};({self.operand()});{self.one('A', 'LINE T$', 'S$', 'B,C')}",
                        lambda: f"LET T$=FN V$({self.string(1)})",
                        lambda: f"POKE {self.one('23692', '23693', '23695', '23677', '23678', '23670', '23697')},{self.between(1, 170)}")

    def streams(self) -> str:
        stream = self.random.randint(2, 15)
        return f'OPEN #{stream},"{self.one(*"SsPK")}": PRINT #{stream};{self.items()}: CLOSE #{stream}'

    def reading(self) -> str:
        return self.one("READ D,V(1)", "READ S$", "RESTORE 30: READ A,B,C", f"RESTORE {SUBROUTINE}",
                        "LET D=PEEK 23639: LET E=PEEK 23640: READ A: POKE 23639,D: POKE 23640,E: READ B")

    def forced_jump(self) -> str:
        """Goes past the next statement by NEWPPC and NSPPC."""
        return "POKE 23618,PEEK 23621: POKE 23619,PEEK 23622: POKE 23620,PEEK 23623+2: STOP"

    def hidden_variables(self) -> str:
        """Points DEFADD at a table in which T$ lies among the attributes, F$ among the POKEd bytes, and B is a number."""
        table = [*b"T$\x0e", 0, self.random.randrange(200), 88, self.random.randrange(12), 0,
                 *b",F$\x0e", 0, *(30000).to_bytes(2, "little"), 8, 0, *b",B\x0e", 0, 0, 7, 0, 0, *b")"]
        text = "".join(f"{byte:03}" for byte in table)
        fill = f'FOR K=0 TO {len(table) - 1}: POKE {TABLE}+K,VAL "{text}"(3*K+1 TO 3*K+3): NEXT K'
        use = self.one("LET T$=F$", "LET F$=T$(2 TO )", lambda: f"LET T$={self.literal()}", "LET B=B+LEN T$: LET A=B", "READ B",
                       "LET S$=T$+F$", 'LET A=VAL "B+(F$>T$)"', "LET A=FN G(B,2)+B")
        return f"{fill}: POKE 23563,{TABLE % 256}: POKE 23564,{TABLE // 256}: {use}: POKE 23564,0"


class TimexTricks(SpectrumTricks):
    ceiling = 23730

    def free(self) -> str:
        return self.one("FREE", "FN P(1)")

    def own_trick(self) -> str:
        if self.random.random() < 0.7:
            return super().own_trick()
        trap = f"ON ERR GO TO {HANDLER}"
        return self.one(trap, "ON ERR RESET", lambda: f"{trap}: LET A={self.one('1/0', 'V(99)', 'FN F(1E30)', 'NONE')}")

    def program(self) -> str:
        return f"{super().program()}{HANDLER} ON ERR RESET: PRINT PEEK 23739,PEEK 23736,PEEK 23738,PEEK 23564\n"
