"""Programs of everyday BASIC: expressions, strings, PRINT items, loops, drawing and POKEs."""
import random
from collections.abc import Callable

Maker = Callable[[], str]
CONSTANTS = ["0", "1", "2", "3", "5", "7", "10", "16", "31", "100", "255", "256", "1000", "32768", "65535", "65536", ".5", ".1",
             ".25", ".001", "1.5", "3.14159", "1E5", "1E-7", "12345678"]
SUBROUTINE = 8000


class Generator:
    """What both dialects have. Operands are mostly kept in range, so that most programs run a long way."""

    power, go_to, go_sub, randomize = "**", "GOTO", "GOSUB", "RAND"
    letters = "ABCXYZ019 +*.,$"
    printable = (0, 63)

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []

    def one(self, *makers: str | Maker) -> str:
        chosen = self.random.choice(makers)
        return chosen if isinstance(chosen, str) else chosen()

    def between(self, low: int, high: int) -> str:
        """A number in that range, or once in a while just outside it."""
        chance = self.random.random()
        if chance < 0.004:
            return self.one(str(low - 1), str(high + 1))
        if chance < 0.7:
            return str(self.random.randint(low, high))
        return self.one(f"{low}+INT (RND*{high - low + 1})", f"{low}+RND*{high - low}",
                        lambda: f"{low}+ABS SIN {self.operand()}*{high - low}")

    def operand(self) -> str:
        return self.one(*"ABCIJ", "TOTAL", "N1", "PI", "RND", *self.random.sample(CONSTANTS, 6),
                        lambda: f"V({self.between(1, 6)})", lambda: f"W({self.between(1, 2)},{self.between(1, 3)})")

    def number(self, depth: int = 2) -> str:
        if depth == 0:
            return self.operand()

        def inner() -> str:
            return self.number(self.random.randrange(depth))

        def text() -> str:
            return self.string(depth - 1)

        return self.one(
            lambda: f"{inner()}{self.one(*'++--**')}{inner()}",
            lambda: f"{inner()}{self.one(*'+-*')}({inner()})",
            lambda: f"{inner()}/{self.one('2', '3', '7', '10', '.1', lambda: f'(1+ABS {self.operand()})')}",
            lambda: f"({inner()}{self.relation()}{inner()})",
            lambda: f"({text()}{self.relation()}{text()})",
            lambda: f"({inner()} {self.one('AND', 'OR')} {self.one('', 'NOT ')}{inner()})",
            lambda: f"{self.one('INT ', 'ABS ', 'SGN ', '-', 'SIN ', 'COS ', 'ATN ')}({inner()})",
            lambda: self.one(f"SQR ABS ({inner()})", f"LN (1+ABS ({inner()}))", f"EXP SIN ({inner()})",
                             f"ASN COS ({inner()})", f"ACS SIN ({inner()})", f"TAN ATN ({inner()}/1E3)",
                             f"ABS {self.operand()}{self.power}{self.one('2', '.5', '3', '0')}"),
            lambda: f"{self.one('LEN', 'CODE')} ({text()})",
            lambda: self.one(f'VAL "{self.one("A+1", "2.5*B", "12", "1E3", "V(2)")}"', f"VAL STR$ ({inner()})"),
            lambda: self.own_number(inner))

    def relation(self) -> str:
        return self.one("=", "<", ">", "<=", ">=", "<>")

    def literal(self, least: int = 0) -> str:
        return '"' + "".join(self.random.choices(self.letters, k=self.random.randint(least, 12))) + '"'

    def slice(self, length: int) -> str:
        first, last = self.between(1, length), self.between(1, length)
        return self.one(f"({first})", f"({first} TO {last})", f"({first} TO )", f"( TO {last})")

    def string(self, depth: int = 2) -> str:
        if depth <= 0:
            return self.one(self.literal, self.literal, "S$", "T$", "F$", "INKEY$", lambda: f"F${self.slice(8)}",
                            lambda: f"M$({self.between(1, 3)})", lambda: f"M$({self.between(1, 3)},{self.slice(5)[1:]}")

        def inner() -> str:
            return self.string(self.random.randrange(depth))

        return self.one(
            inner, lambda: f"{inner()}+{inner()}", lambda: f"({inner()} AND {self.number(1)})",
            lambda: f"STR$ ({self.number(depth - 1)})", lambda: f"CHR$ ({self.between(*self.printable)})",
            lambda: f"({inner()}+{self.literal(4)}){self.slice(4)}", lambda: self.own_string(inner))

    def item(self) -> str:
        return self.one(self.number, self.string, self.literal, lambda: f"TAB {self.between(0, 40)}",
                        lambda: f"AT {self.between(0, 18)},{self.between(0, 31)}", self.own_item)

    def items(self) -> str:
        count = self.random.randint(0, 4)
        text = "".join(self.item() + self.separator() for _ in range(count))
        return text[:-1] if self.random.random() < 0.6 else text

    def simple_statement(self) -> str:
        return self.one(
            lambda: f"LET {self.one(*'ABC', 'TOTAL', 'N1')}={self.number(3)}",
            lambda: f"LET {self.one(f'V({self.between(1, 6)})', f'W({self.between(1, 2)},2)')}={self.number()}",
            lambda: f"LET {self.one('S$', 'T$')}={self.string()}",
            lambda: f"LET {self.one('F$', f'F${self.slice(8)}', f'M$({self.between(1, 3)})')}={self.string()}",
            lambda: f"PRINT {self.items()}", lambda: f"PRINT AT {self.between(0, 15)},0;{self.items()}",
            lambda: self.one(f"LPRINT {self.items()}", f"{self.randomize} {self.between(1, 65535)}", "CLS",
                             f"DIM {self.one('V(6)', 'V(9)', 'M$(3,5)', 'X(2,2,2)', 'Y$(4)')}", f"INPUT {self.one('A', 'T$')}"),
            lambda: f"POKE {self.between(30000, 30020)},{self.between(0, 255)}",
            self.own_statement, self.own_statement)

    def block(self, length: int, loop_variables: str = "IJ", may_call: bool = True) -> None:
        for _ in range(length):
            chance = self.random.random()
            if chance < 0.14 and loop_variables:
                limits = self.one("1 TO 3", "3 TO 1 STEP -1", "0 TO 1 STEP .3", "2 TO 1", "-2 TO 2 STEP 2", "1 TO 1+RND*2")
                self.add(f"FOR {loop_variables[0]}={limits}")
                self.block(self.random.randint(1, 3), loop_variables[1:], may_call)
                self.add(f"NEXT {loop_variables[0]}")
            elif chance < 0.26:
                self.add(f"IF {self.number()} THEN {self.simple_statement()}")
            elif chance < 0.3:
                self.lines.append(f"IF {self.number(1)} THEN {self.go_to} {10 * len(self.lines) + 25}")
                self.lines += [self.simple_statement(), "REM"]
            elif chance < 0.35 and may_call:
                self.add(f"{self.go_sub} {SUBROUTINE}")
            else:
                self.add(self.simple_statement())

    def add(self, statement: str) -> None:
        self.lines.append(statement)

    def body(self) -> None:
        self.block(self.random.randint(8, 20))

    def program(self) -> str:
        self.lines = [*self.own_start(), "DIM V(6)", "DIM W(2,3)", "DIM F$(8)", "DIM M$(3,5)", 'LET S$="ABC"', 'LET T$=""']
        self.lines += [f"LET {name}={self.one(*CONSTANTS)}" for name in [*"ABCIJ", "TOTAL", "N1"]]
        self.body()
        numbered = [(10 * index, line) for index, line in enumerate([*self.lines, "STOP"], 1)]
        numbered += enumerate([self.simple_statement(), self.simple_statement(), "RETURN"], SUBROUTINE)
        return "".join(f"{number} {line}\n" for number, line in numbered)

    def separator(self) -> str:
        return self.one(*";;;,")

    def own_start(self) -> list[str]:
        return [self.one("FAST", "FAST", "SLOW")]

    def own_number(self, inner: Maker) -> str:
        return self.one(f"PEEK ({self.between(30000, 30020)})", "PEEK 16441", "PEEK 16442", "PEEK 16400", "PEEK 16398")

    def own_string(self, inner: Maker) -> str:
        return f"CHR$ ({self.one(self.between(128, 255), self.between(64, 70))})"

    def own_item(self) -> str:
        return '"[A]▘█"'

    def own_statement(self) -> str:
        return self.one(lambda: f"{self.one('PLOT', 'PLOT', 'UNPLOT')} {self.between(0, 63)},{self.between(4, 43)}",
                        lambda: f"POKE PEEK 16396+256*PEEK 16397+{self.between(1, 32)},{self.between(0, 63)}",
                        lambda: self.one("SCROLL", "COPY", "PAUSE 1", f"LLIST {SUBROUTINE + 2}", "CLS", "CLS"))


class SpectrumGenerator(Generator):
    power, go_to, go_sub, randomize = "^", "GO TO", "GO SUB", "RANDOMIZE"
    letters = "abcXYZ019 +*.,$#"
    printable = (32, 255)

    def add(self, statement: str) -> None:
        can_join = not self.lines[-1].startswith(("IF", "REM")) and len(self.lines[-1]) < 200
        if can_join and self.random.random() < 0.4:
            self.lines[-1] += f": {statement}"
        else:
            self.lines.append(statement)

    def separator(self) -> str:
        return self.one(*";;;;,'")

    def colour(self) -> str:
        return self.one(lambda: f"{self.one('INK', 'PAPER')} {self.between(0, 9)}",
                        lambda: f"{self.one('BRIGHT', 'FLASH')} {self.one('0', '1', '8')}",
                        lambda: f"{self.one('OVER', 'INVERSE')} {self.between(0, 1)}")

    def own_start(self) -> list[str]:
        return ["DEF FN F(X)=X*X-A: DEF FN G(X,Y)=FN F(X)/4+Y: DEF FN R$(X$,N)=X$+(X$ AND N)",
                f"DATA {','.join(self.one(*CONSTANTS, 'A+1', '-B') for _ in range(12))}"]

    def own_number(self, inner: Maker) -> str:
        return self.one(f"FN F({inner()})", f"FN G({inner()},{inner()})", f"PEEK ({self.between(30000, 30020)})", "BIN 1011",
                        f"POINT ({self.between(0, 255)},{self.between(0, 175)})", f"ATTR ({self.between(0, 21)},{self.between(0, 31)})",
                        self.one("PEEK 23688", "PEEK 23677", "PEEK 23641", "PEEK 23692", 'USR "b"'))

    def own_string(self, inner: Maker) -> str:
        return self.one(f"FN R$({inner()},{self.operand()})", f"SCREEN$ ({self.between(0, 21)},{self.between(0, 31)})",
                        'VAL$ "S$+T$"', '"a""b"')

    def own_item(self) -> str:
        return self.one(self.colour, self.colour, lambda: f"CHR$ {self.one('6', '8', '9', '13', '143', '144')}")

    def own_statement(self) -> str:
        colours = self.one("", "", lambda: f"{self.colour()};")
        start = f"PLOT {self.between(80, 170)},{self.between(60, 110)}"
        return self.one(
            lambda: f"PLOT {colours}{self.between(0, 255)},{self.between(0, 175)}",
            lambda: f"{start}: DRAW {colours}{self.between(-60, 60)},{self.between(-50, 50)}",
            lambda: f"{start}: DRAW {colours}{self.between(-25, 25)},{self.between(-25, 25)},{self.between(-4, 4)}",
            lambda: f"CIRCLE {colours}{self.between(60, 190)},{self.between(50, 120)},{self.between(0, 30)}",
            lambda: f"POKE {self.between(16384, 23295)},{self.between(0, 255)}", self.colour,
            lambda: self.one(f"BORDER {self.between(0, 7)}", f'POKE USR "a"+{self.between(0, 7)},{self.between(0, 255)}',
                             f"PRINT #1;{self.literal()}", "BEEP .001,20", f"LIST {SUBROUTINE + 2}"),
            lambda: self.one("READ A", "READ B,V(2)", "RESTORE", "RESTORE"))
