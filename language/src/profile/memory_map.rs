//! Where a model keeps what the language needs, whichever its family.

use crate::layout::{Byte, Flag, Peek, Word, spectrum, zx81};

/// The system variables that both families have, under the manuals' names, and the room that the ROM needs.
#[derive(Clone, Copy, Debug)]
pub struct MemoryMap {
    first_system_variable: u16,
    last_system_variable: u16,
    /// ERR_NR holds one less than the report's code.
    pub err_nr: Byte,
    /// ERR_SP says where on the stack an error goes back to.
    pub err_sp: Word,
    /// RAMTOP bounds the memory that BASIC uses.
    pub ramtop: Word,
    /// PPC holds the line that is running.
    pub ppc: Word,
    /// OLDPPC holds the line that CONTINUE goes to.
    pub oldppc: Word,
    /// NXTLIN points at the next line.
    pub nxtlin: Word,
    /// CH_ADD says how far the interpreter has read.
    pub ch_add: Word,
    /// DEST points at the variable that is being assigned to.
    pub dest: Word,
    /// STRLEN holds the length of the string that is being assigned to.
    pub strlen: Word,
    /// SEED holds what the next RND is made from.
    pub seed: Word,
    /// These are the low two bytes of FRAMES.
    pub frames: Word,
    /// BREG is the calculator's counter.
    pub breg: Byte,
    /// MEM points at the calculator's memories.
    pub mem: Word,
    /// The calculator's memories usually start at this address.
    pub membot: u16,
    /// This is set when the last expression was a number.
    pub numeric_result: Flag,
    /// This is set when a line is being run, and not checked.
    pub running: Flag,
    /// The pointers from this one to STKEND follow what they point at when memory moves.
    pub first_pointer: Word,
    /// This says where the program starts.
    pub program_start: ProgramStart,
    /// This points at whatever follows the program.
    pub program_end: Word,
    /// VARS points at the variables.
    pub vars: Word,
    /// E_LINE points at the edit line.
    pub e_line: Word,
    /// WORKSP points at the work space. The ZX81's work space is its edit line.
    pub worksp: Word,
    /// STKBOT points at the calculator stack.
    pub stkbot: Word,
    /// STKEND points at free memory.
    pub stkend: Word,
    /// Only a machine with several statements a line has these.
    pub statements: Option<StatementVariables>,
    /// The TS2068's stack lies below the program, from where this points, and has a check of its own.
    pub stack_top: Option<Word>,
    /// The room check leaves this many bytes between STKEND and the stack.
    pub spare: u16,
    /// GO SUB wants this many free besides.
    pub go_sub_room: usize,
    /// No dimension of an array may be larger than this.
    pub largest_size: u16,
    /// DEST holds the last byte of a string's new value while memory moves, and machine code finds strings by that.
    pub dest_follows_string: bool,
}

/// Where the first line of the program is found.
#[derive(Clone, Copy, Debug)]
pub enum ProgramStart {
    /// It is always at this address.
    Fixed(u16),
    /// This system variable points at it.
    Pointer(Word),
}

/// The system variables of a machine that has several statements a line.
#[derive(Clone, Copy, Debug)]
pub struct StatementVariables {
    /// SUBPPC holds the statement that is running.
    pub subppc: Byte,
    /// NEWPPC holds the line to jump to.
    pub newppc: Word,
    /// NSPPC holds the statement to jump to.
    pub nsppc: Byte,
    /// OSPPC holds the statement that CONTINUE goes to.
    pub osppc: Byte,
    /// DEFADD points at the parameters that hide variables of the same names.
    pub defadd: Word,
}

pub(super) const ZX81: MemoryMap = {
    use zx81::*;
    MemoryMap {
        first_system_variable: ERR_NR.0,
        last_system_variable: PROGRAM - 1,
        err_nr: ERR_NR,
        err_sp: ERR_SP,
        ramtop: RAMTOP,
        ppc: PPC,
        oldppc: OLDPPC,
        nxtlin: NXTLIN,
        ch_add: CH_ADD,
        dest: DEST,
        strlen: STRLEN,
        seed: SEED,
        frames: FRAMES,
        breg: BERG,
        mem: MEM,
        membot: MEMBOT.0,
        numeric_result: NUMERIC_RESULT,
        running: RUNNING,
        first_pointer: D_FILE,
        program_start: ProgramStart::Fixed(PROGRAM),
        program_end: D_FILE,
        vars: VARS,
        e_line: E_LINE,
        worksp: E_LINE,
        stkbot: STKBOT,
        stkend: STKEND,
        statements: None,
        stack_top: None,
        spare: 36,
        go_sub_room: 6,
        largest_size: 0x4000,
        dest_follows_string: false,
    }
};

pub(super) const SPECTRUM: MemoryMap = {
    use spectrum::*;
    MemoryMap {
        first_system_variable: KSTATE.0,
        last_system_variable: P_RAMT.high().0,
        err_nr: ERR_NR,
        err_sp: ERR_SP,
        ramtop: RAMTOP,
        ppc: PPC,
        oldppc: OLDPPC,
        nxtlin: NXTLIN,
        ch_add: CH_ADD,
        dest: DEST,
        strlen: STRLEN,
        seed: SEED,
        frames: FRAMES.word(0),
        breg: BREG,
        mem: MEM,
        membot: MEMBOT.0,
        numeric_result: NUMERIC_RESULT,
        running: RUNNING,
        first_pointer: VARS,
        program_start: ProgramStart::Pointer(PROG),
        program_end: VARS,
        vars: VARS,
        e_line: E_LINE,
        worksp: WORKSP,
        stkbot: STKBOT,
        stkend: STKEND,
        statements: Some(StatementVariables {
            subppc: SUBPPC,
            newppc: NEWPPC,
            nsppc: NSPPC,
            osppc: OSPPC,
            defadd: DEFADD,
        }),
        stack_top: None,
        spare: 80,
        go_sub_room: 22,
        largest_size: 0xFF00,
        dest_follows_string: true,
    }
};

pub(super) const TS2068: MemoryMap =
    MemoryMap { last_system_variable: 23755, stack_top: Some(spectrum::MSTBOT), ..SPECTRUM };

pub(super) const ZX128: MemoryMap = MemoryMap { first_system_variable: spectrum::RETADDR.0, ..SPECTRUM };

impl ProgramStart {
    /// Gives the address of the first line.
    #[inline(always)]
    pub fn get(self, memory: &impl Peek) -> u16 {
        match self {
            Self::Fixed(address) => address,
            Self::Pointer(prog) => prog.get(memory),
        }
    }
}

impl MemoryMap {
    /// Says whether `address` lies among the system variables.
    #[inline]
    pub fn is_system_variable(&self, address: u16) -> bool {
        (self.first_system_variable..=self.last_system_variable).contains(&address)
    }

    /// Says whether this byte has a say in where the program or the variables are.
    #[inline]
    pub fn places_memory(&self, address: u16) -> bool {
        matches!(self.program_start, ProgramStart::Pointer(prog) if prog.contains(address))
            || [self.program_end, self.vars, self.e_line].iter().any(|word| word.contains(address))
    }

    /// Says whether this byte has a say in which statement comes next, or in what its names mean. BANKM has, as it pages memory.
    #[inline]
    pub fn steers_program(&self, address: u16) -> bool {
        address == self.err_nr.0
            || address == spectrum::BANKM.0
            || [self.ppc, self.nxtlin, self.ch_add].iter().any(|word| word.contains(address))
            || self.statements.is_some_and(|variables| {
                [variables.subppc, variables.nsppc].contains(&Byte(address))
                    || [variables.newppc, variables.defadd].iter().any(|word| word.contains(address))
            })
    }
}
