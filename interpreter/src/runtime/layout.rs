//! Where each family keeps what the language needs. The system variables have the manuals' names.

use sinclair_machine::{Family, Model};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    first_system_variable: u16,
    last_system_variable: u16,
    pub err_nr: u16,
    pub err_sp: u16,
    pub ramtop: u16,
    pub ppc: u16,
    pub oldppc: u16,
    pub nxtlin: u16,
    pub ch_add: u16,
    pub dest: u16,
    pub strlen: u16,
    pub seed: u16,
    pub frames: u16,
    /// The pointers from here to STKEND follow what they point at when memory moves.
    pub first_pointer: u16,
    pub program_start: ProgramStart,
    /// The pointer to whatever follows the program.
    pub program_end: u16,
    pub vars: u16,
    pub e_line: u16,
    /// The ZX81's work space is its edit line.
    pub worksp: u16,
    pub stkbot: u16,
    pub stkend: u16,
    /// What the room check leaves between STKEND and the stack.
    pub spare: u16,
    /// What GO SUB wants free besides.
    pub go_sub_room: usize,
    /// What the ROM has on the Z80's stack as it stacks the first operand of most statements, of LET and of PRINT.
    pub operand_depth: u16,
    pub assigned_depth: u16,
    pub printed_depth: u16,
    /// Of one dimension of an array.
    pub largest_size: u16,
    /// The TS2068's stack lies below the program, from here down, and has a check of its own.
    pub stack_top: Option<u16>,
    /// On machines with several statements a line.
    pub statements: Option<StatementVariables>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ProgramStart {
    Fixed(u16),
    Pointer(u16),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StatementVariables {
    pub subppc: u16,
    pub newppc: u16,
    pub nsppc: u16,
    pub osppc: u16,
}

/// The Spectrum's alone, like READ and FN.
pub(crate) const DATADD: u16 = 23639;
pub(crate) const DEFADD: u16 = 23563;
/// NSPPC when no jump is due.
pub(crate) const NO_JUMP: u8 = 0xFF;

pub(crate) const ZX81: Layout = Layout {
    first_system_variable: 16384,
    last_system_variable: 16508,
    err_nr: 16384,
    err_sp: 16386,
    ramtop: 16388,
    ppc: 16391,
    oldppc: 16427,
    nxtlin: 16425,
    ch_add: 16406,
    dest: 16402,
    strlen: 16430,
    seed: 16434,
    frames: 16436,
    first_pointer: 16396,
    program_start: ProgramStart::Fixed(16509),
    program_end: 16396,
    vars: 16400,
    e_line: 16404,
    worksp: 16404,
    stkbot: 16410,
    stkend: 16412,
    spare: 36,
    go_sub_room: 6,
    operand_depth: 16,
    assigned_depth: 16,
    printed_depth: 14,
    largest_size: 0x4000,
    stack_top: None,
    statements: None,
};

const SPECTRUM: Layout = Layout {
    first_system_variable: 23552,
    last_system_variable: 23733,
    err_nr: 23610,
    err_sp: 23613,
    ramtop: 23730,
    ppc: 23621,
    oldppc: 23662,
    nxtlin: 23637,
    ch_add: 23645,
    dest: 23629,
    strlen: 23666,
    seed: 23670,
    frames: 23672,
    first_pointer: 23627,
    program_start: ProgramStart::Pointer(23635),
    program_end: 23627,
    vars: 23627,
    e_line: 23641,
    worksp: 23649,
    stkbot: 23651,
    stkend: 23653,
    spare: 80,
    go_sub_room: 22,
    operand_depth: 20,
    assigned_depth: 22,
    printed_depth: 22,
    largest_size: 0xFF00,
    stack_top: None,
    statements: Some(StatementVariables { subppc: 23623, newppc: 23618, nsppc: 23620, osppc: 23664 }),
};

const MSTBOT: u16 = 23744;
const TS2068: Layout = Layout { last_system_variable: 23755, stack_top: Some(MSTBOT), ..SPECTRUM };

impl Layout {
    pub fn of(model: Model) -> Self {
        match model.family() {
            Family::Zx81 => ZX81,
            Family::Spectrum if model == Model::Ts2068 => TS2068,
            Family::Spectrum => SPECTRUM,
        }
    }

    #[inline]
    pub fn is_system_variable(&self, address: u16) -> bool {
        (self.first_system_variable..=self.last_system_variable).contains(&address)
    }

    /// Whether this byte says where the program or the variables are.
    pub fn places_memory(&self, address: u16) -> bool {
        let is_start = matches!(self.program_start, ProgramStart::Pointer(prog) if is_in_word(address, prog));
        is_start || [self.program_end, self.vars, self.e_line].into_iter().any(|word| is_in_word(address, word))
    }

    /// Whether this byte has a say in which statement comes next.
    pub fn steers_program(&self, address: u16) -> bool {
        address == self.err_nr
            || [self.ppc, self.nxtlin, self.ch_add].into_iter().any(|word| is_in_word(address, word))
            || self.statements.is_some_and(|variables| [variables.subppc, variables.nsppc].contains(&address))
    }
}

fn is_in_word(address: u16, word: u16) -> bool {
    address.wrapping_sub(word) < 2
}
