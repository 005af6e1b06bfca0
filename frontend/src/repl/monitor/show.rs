//! Registers, instructions and memory, as text. Addresses are in decimal, as BASIC has them, with hexadecimal beside.

use dez80::Instruction;
use dez80::instruction::{InstructionType, Operand};
use sinclair_language::profile::Profile;
use sinclair_machine::{Cpu, Machine};

/// No instruction is longer, unless it has prefixes that do nothing.
const LONGEST_INSTRUCTION: u16 = 4;
const BYTES_IN_A_ROW: usize = 16;

/// One instruction, or one routine of the ROM.
pub struct Decoded {
    pub address: u16,
    pub length: u16,
    /// This says whether it comes back to the next instruction, after a call or many rounds of a loop.
    pub is_long: bool,
    pub is_return: bool,
    bytes: Vec<u8>,
    text: String,
}

impl Decoded {
    pub fn at(machine: &Machine, address: u16) -> Self {
        use InstructionType::*;
        let (mut bytes, rom) = (bytes(machine, address, LONGEST_INSTRUCTION.into()), Profile::of(machine.model()).rom);
        let mut decoded =
            Self { address, length: 1, is_long: false, is_return: false, bytes: Vec::new(), text: String::new() };
        if let Some(entry) = rom.find(address) {
            return Self { text: format!("the ROM's {}", entry.name), is_return: true, ..decoded };
        }
        let Ok(instruction) = Instruction::decode_one(&mut &bytes[..]) else {
            return Self { bytes: bytes[..1].to_vec(), text: "NOP".to_owned(), ..decoded };
        };
        bytes.truncate(instruction.to_bytes().len());
        (decoded.length, decoded.text) = (bytes.len() as u16, instruction.to_string());
        let target = [instruction.source, instruction.destination].into_iter().flatten().find_map(|it| match it {
            Operand::ProgramCounterRelative(offset) => {
                Some((it, address.wrapping_add(2).wrapping_add_signed(offset.into())))
            }
            Operand::DoubletImmediate(word) | Operand::MemoryDirect(word) => Some((it, word)),
            _ => None,
        });
        if let Some((operand @ Operand::ProgramCounterRelative(_), target)) = target {
            decoded.text = decoded.text.replace(&operand.to_string(), &format!("0x{target:04x}"));
        }
        let target = if let Rst(address) = instruction.r#type { Some(address.into()) } else { target.map(|it| it.1) };
        let routine =
            target.filter(|_| matches!(instruction.r#type, Call(_) | Jp(_) | Rst(_))).and_then(|it| rom.find(it));
        if let Some(remark) = routine.map(|entry| entry.name.to_string()).or(target.map(|word| word.to_string())) {
            decoded.text = format!("{:20}; {remark}", decoded.text);
        }
        decoded.is_long = matches!(
            instruction.r#type,
            Call(_) | Rst(_) | Djnz | Ldir | Lddr | Cpir | Cpdr | Inir | Indr | Otir | Otdr
        );
        Self { bytes, is_return: matches!(instruction.r#type, Ret(_) | Reti | Retn), ..decoded }
    }

    pub fn row(&self, is_next: bool) -> String {
        let Self { address, bytes, text, .. } = self;
        format!(" {}{address:5} {address:04X}  {:13}{text}", if is_next { '>' } else { ' ' }, hex(bytes))
    }
}

fn bytes(machine: &Machine, address: u16, count: usize) -> Vec<u8> {
    (0..count).map(|offset| machine.memory.read(address.wrapping_add(offset as u16))).collect()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X} ")).collect()
}

pub fn instructions(machine: &Machine, address: u16, count: usize, next: Option<u16>) -> String {
    let following = |last: &Decoded| Some(Decoded::at(machine, last.address.wrapping_add(last.length)));
    let all = std::iter::successors(Some(Decoded::at(machine, address)), following).take(count);
    all.map(|decoded| decoded.row(Some(decoded.address) == next) + "\n").collect()
}

pub fn dump(machine: &Machine, address: u16, count: usize) -> String {
    let character = |&code: &u8| {
        let text =
            sinclair_language::charset::text(machine.model().family(), code).filter(|it| it.chars().count() == 1);
        text.unwrap_or(".")
    };
    let row = |(index, row): (usize, &[u8])| {
        let address = address.wrapping_add((index * BYTES_IN_A_ROW) as u16);
        format!("{address:5} {address:04X}  {:49}{}\n", hex(row), row.iter().map(character).collect::<String>())
    };
    bytes(machine, address, count).chunks(BYTES_IN_A_ROW).enumerate().map(row).collect()
}

pub fn registers(cpu: &Cpu) -> String {
    let Cpu { af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, sp, pc, i, r, im, .. } = cpu;
    let flags = [
        (Cpu::SIGN, 'S'),
        (Cpu::ZERO, 'Z'),
        (Cpu::HALF_CARRY, 'H'),
        (Cpu::PARITY, 'P'),
        (Cpu::SUBTRACT, 'N'),
        (Cpu::CARRY, 'C'),
    ];
    let flags: String = flags.into_iter().map(|(flag, letter)| if cpu.flag(flag) { letter } else { '-' }).collect();
    format!(
        "AF  {af:04X}  BC  {bc:04X}  DE  {de:04X}  HL  {hl:04X}  IX {ix:04X}  IY {iy:04X}  flags {flags}\n\
         AF' {af_alt:04X}  BC' {bc_alt:04X}  DE' {de_alt:04X}  HL' {hl_alt:04X}  SP {sp:04X}  PC {pc:04X}  \
         I {i:02X}  R {r:02X}  IM {im} {}",
        if cpu.iff1 { "EI" } else { "DI" }
    )
}

/// Shows the top of the Z80's stack.
pub fn stack(machine: &Machine, count: u16) -> String {
    let row = |index: u16| {
        let address = machine.cpu.sp.wrapping_add(2 * index);
        let word = u16::from_le_bytes([address, address.wrapping_add(1)].map(|at| machine.memory.read(at)));
        format!("{address:5} {address:04X}  {word:5} {word:04X}\n")
    };
    (0..count).map(row).collect()
}
