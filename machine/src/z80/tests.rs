//! Every instruction is compared with the `rustzx-z80` crate, for its registers and for the moment of each cycle.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rustzx_z80::Z80Bus;

use super::{Bus, Z80};
use crate::Cpu;

/// Has some code at `start` and two bytes everywhere else, and notes each cycle's kind, time, address and value.
#[derive(Clone, Debug, Default, PartialEq)]
struct Recorder {
    start: u16,
    code: Vec<u8>,
    filler: [u8; 2],
    time: u64,
    cycles: Vec<(&'static str, u64, u16, Option<u8>)>,
}

impl Recorder {
    fn byte(&self, address: u16) -> u8 {
        *self.code.get(usize::from(address.wrapping_sub(self.start))).unwrap_or(&self.filler[usize::from(address % 2)])
    }

    fn cycle(&mut self, kind: &'static str, time: u64, address: u16, value: Option<u8>) {
        self.cycles.push((kind, time, address, value));
    }
}

/// Ours keeps its own time. It may look at an opcode before the cycle that fetches it.
impl Bus for Recorder {
    fn delay(&mut self, address: u16, time: u64) -> u64 {
        self.cycle("memory", time, address, None);
        0
    }
    fn fetch(&mut self, address: u16) -> u8 {
        self.byte(address)
    }
    fn read(&mut self, address: u16) -> u8 {
        self.byte(address)
    }
    fn write(&mut self, address: u16, value: u8, time: u64) {
        self.cycle("written", time, address, Some(value));
    }
    fn input(&mut self, port: u16, time: u64) -> u8 {
        self.cycle("in", time, port, None);
        self.filler[0]
    }
    fn output(&mut self, port: u16, value: u8, time: u64) {
        self.cycle("out", time, port, Some(value));
    }
}

impl Z80Bus for Recorder {
    fn wait_mreq(&mut self, address: u16, length: usize) {
        self.delay(address, self.time);
        self.wait_internal(length);
    }
    fn wait_no_mreq(&mut self, _: u16, length: usize) {
        self.wait_internal(length);
    }
    fn wait_internal(&mut self, length: usize) {
        self.time += length as u64;
    }
    fn read_internal(&mut self, address: u16) -> u8 {
        self.byte(address)
    }
    fn write_internal(&mut self, address: u16, value: u8) {
        Bus::write(self, address, value, self.time);
    }
    fn read_io(&mut self, port: u16) -> u8 {
        self.time += 4;
        self.input(port, self.time)
    }
    fn write_io(&mut self, port: u16, value: u8) {
        self.time += 4;
        self.output(port, value, self.time);
    }
    fn read_interrupt(&mut self) -> u8 {
        unreachable!("no interrupt is raised")
    }
    fn int_active(&self) -> bool {
        false
    }
    fn nmi_active(&self) -> bool {
        false
    }
    fn reti(&mut self) {}
    fn halt(&mut self, _: bool) {}
    fn pc_callback(&mut self, _: u16) {}
}

fn step(before: &Cpu, bus: &mut Recorder) -> Cpu {
    let mut cpu = before.clone();
    let mut z80 = Z80 { cpu: &mut cpu, bus, pc: before.pc, time: 0 };
    z80.step();
    z80.bus.time = z80.time;
    Cpu { pc: z80.pc, ..cpu }
}

fn step_other(cpu: &Cpu, bus: &mut Recorder) -> Cpu {
    let mut other = rustzx_z80::Z80::default();
    other.set_im(cpu.im);
    let registers = &mut other.regs;
    for [af, bc, de, hl] in [[cpu.af, cpu.bc, cpu.de, cpu.hl], [cpu.af_alt, cpu.bc_alt, cpu.de_alt, cpu.hl_alt]] {
        registers.set_af(af);
        registers.set_bc(bc);
        registers.set_de(de);
        registers.set_hl(hl);
        registers.exx();
        registers.swap_af_alt();
    }
    registers.set_ix(cpu.ix);
    registers.set_iy(cpu.iy);
    registers.set_sp(cpu.sp);
    registers.set_pc(cpu.pc);
    registers.set_i(cpu.i);
    registers.set_r(cpu.r);
    registers.set_iff1(cpu.iff1);
    registers.set_iff2(cpu.iff2);
    registers.set_mem_ptr(cpu.memptr);
    if cpu.flags_just_set {
        registers.set_flags(cpu.f());
    }
    other.emulate(bus);
    let (im, halted, registers) = (other.get_im().into(), other.is_halted(), &mut other.regs);
    let (af, bc, de, hl) = (registers.get_af(), registers.get_bc(), registers.get_de(), registers.get_hl());
    registers.exx();
    registers.swap_af_alt();
    registers.step_q();
    Cpu {
        af,
        bc,
        de,
        hl,
        af_alt: registers.get_af(),
        bc_alt: registers.get_bc(),
        de_alt: registers.get_de(),
        hl_alt: registers.get_hl(),
        ix: registers.get_ix(),
        iy: registers.get_iy(),
        sp: registers.get_sp(),
        // The other core leaves PC on a HALT.
        pc: registers.get_pc().wrapping_add(halted.into()),
        i: registers.get_i(),
        r: registers.get_r(),
        im,
        iff1: registers.get_iff1(),
        iff2: registers.get_iff2(),
        halted,
        defers_interrupt: false,
        memptr: registers.get_mem_ptr(),
        flags_just_set: registers.get_last_q() != 0,
    }
}

/// Half of the bytes are those at which flags change.
fn byte(random: &mut TestRng) -> u8 {
    let edges = [0x00, 0x01, 0x0F, 0x10, 0x7F, 0x80, 0x99, 0xFF];
    if random.random() { edges[random.random_range(0..8)] } else { random.random() }
}

fn registers(random: &mut TestRng) -> Cpu {
    let [af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, sp, pc, memptr] =
        std::array::from_fn(|_| u16::from_le_bytes([byte(random), byte(random)]));
    let (i, r, im, [iff1, iff2, flags_just_set]) =
        (byte(random), byte(random), random.random_range(0..3), random.random());
    let (halted, defers_interrupt) = (false, false);
    Cpu {
        af,
        bc,
        de,
        hl,
        af_alt,
        bc_alt,
        de_alt,
        hl_alt,
        ix,
        iy,
        sp,
        pc,
        i,
        r,
        im,
        iff1,
        iff2,
        halted,
        defers_interrupt,
        memptr,
        flags_just_set,
    }
}

#[test]
fn every_instruction_agrees_with_another_core() {
    let random = &mut TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let prefixes: [&[u8]; 7] = [&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB, 0x7F], &[0xFD, 0xCB, 0x80]];
    for (prefix, opcode) in prefixes.into_iter().flat_map(|prefix| (0..=255).map(move |opcode| (prefix, opcode))) {
        if matches!(prefix, [] | [0xDD | 0xFD]) && matches!(opcode, 0xDD | 0xED | 0xFD) {
            continue;
        }
        for _ in 0..200 {
            let (before, code) = (registers(random), [prefix, &[opcode, byte(random), byte(random)]].concat());
            let mut bus =
                Recorder { start: before.pc, code, filler: [byte(random), byte(random)], ..Recorder::default() };
            let mut other_bus = bus.clone();
            let (mut after, mut expected) = (step(&before, &mut bus), step_other(&before, &mut other_bus));
            // The other core does not show the first of these, nor the second if F is zero.
            (after.defers_interrupt, after.flags_just_set) = (false, after.flags_just_set && after.f() != 0);
            if matches!(prefix, [] | [0xDD | 0xFD]) && matches!(opcode, 0x32 | 0xD3) {
                // A real Z80 leaves A in MEMPTR's high byte here. The other core mixes the address into it.
                expected.memptr = u16::from_be_bytes([before.a(), expected.memptr as u8]);
            }
            assert_eq!((after, bus), (expected, other_bus), "{prefix:02X?} {opcode:02X} from {before:X?}");
        }
    }
}

#[test]
fn no_interrupt_is_taken_after_ei_or_a_lone_prefix() {
    for (code, is_deferred, time) in [([0xFB, 0], true, 4), ([0xDD, 0xFD], true, 4), ([0xDD, 0x00], false, 8)] {
        let mut bus = Recorder { code: code.into(), ..Recorder::default() };
        assert_eq!((step(&Cpu::default(), &mut bus).defers_interrupt, bus.time), (is_deferred, time));
    }
}
