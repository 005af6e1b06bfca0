//! USR: machine code on the Z80.

use sinclair_machine::{Family, Pause};

use super::{Core, Result};
use crate::host::{End, Polled};
use crate::number::Number;
use crate::syntax::tree::Offset;

/// How far below its level between statements the ROM's stack is when it calls the code.
const USR_DEPTH: u16 = 12;

impl Core {
    /// Gives BC. `reached` is where CH_ADD has got to.
    pub(super) fn usr(&mut self, address: u16, reached: Offset) -> Result<Number> {
        let (stack_bc, iy) = if self.model().family() == Family::Zx81 { (0x1520, 0x4000) } else { (0x2D2B, 0x5C3A) };
        self.publish(reached);
        if let Some(pen) = &mut self.machine.light_pen {
            pen.announce_reads = true;
        }
        let cpu = &mut self.machine.cpu;
        (cpu.pc, cpu.bc, cpu.iy, cpu.sp) = (address, address, iy, self.stack.wrapping_sub(self.nesting + USR_DEPTH));
        (cpu.iff1, cpu.iff2) = (true, true);
        self.machine.push(stack_bc);
        loop {
            let pause = self.machine.run_code();
            self.note_writes();
            match pause {
                Pause::Rom(address) if address == stack_bc => return Ok(self.arithmetic.whole(self.machine.cpu.bc)),
                Pause::Rom(0x38) => {
                    (self.machine.cpu.iff1, self.machine.cpu.iff2) = (true, true);
                    self.catch_up();
                    self.machine.ret();
                }
                Pause::Rom(address) | Pause::ExtensionRom(address) => return Err(End::Rom(address).into()),
                Pause::Alarm => self.attend()?,
                Pause::PenRead => self.poll(Polled::Pen),
            }
        }
    }
}
