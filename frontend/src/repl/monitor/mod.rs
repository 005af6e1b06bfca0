//! The debugger's view of machine code. Code can't be left and resumed as a BASIC statement can, so the monitor holds
//! its conversation inside the host, between two instructions.

mod show;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use anyhow::{Context, Result, bail, ensure};
use sinclair_interpreter::SystemVariable;
use sinclair_machine::{Cpu, Machine};

use self::show::Decoded;
use super::commands::{self, Usage};
use super::console::{Entry, Request, Transcript};
use crate::message::Message;

const INSTRUCTIONS_SHOWN: usize = 10;
const BYTES_SHOWN: usize = 64;
const WORDS_SHOWN: u16 = 8;

/// These work at either of the debugger's prompts.
pub const VIEWS: &[Usage] = &[
    ("registers [NAME VALUE]", "reg", "the Z80's registers, or set one"),
    ("disassemble [ADDRESS [N]]", "u", "the instructions from there, or from PC"),
    ("dump ADDRESS [N]", "x", "bytes of memory"),
];

const COMMANDS: &[Usage] = &[
    ("step [N]", "s", "one instruction, or N"),
    ("next", "n", "the same, but a call or a repeat counts as one"),
    ("finish", "f", "run until this routine returns"),
    ("continue", "c", "run until something stops it; Ctrl-C does"),
    ("stop", "", "give up the run"),
    ("break ADDRESS", "b", "stop before the instruction there"),
    ("info", "i", "list those breakpoints"),
    ("delete [ADDRESS]", "d", "remove one of them, or all"),
    ("print ADDRESS", "p", "a register or a number, in decimal and hexadecimal"),
    ("poke ADDRESS BYTE...", "", "change memory"),
    ("stack", "bt", "the words on top of the stack"),
    ("screen", "", "the machine's screen"),
    ("help", "h", "this"),
];

/// These give up the run, and are then obeyed at the debugger's own prompt.
const LEAVING: [&str; 6] = ["quit", "q", "exit", "run", "r", "reload"];

#[derive(Default)]
pub struct Monitor {
    pub breakpoints: BTreeSet<u16>,
    goal: Option<Goal>,
    /// This is what an empty line does again.
    repeated: String,
}

/// How far to run, if no breakpoint comes sooner.
#[derive(Clone, Copy)]
enum Goal {
    /// It runs so many more instructions.
    Steps(u64),
    /// It runs until it reaches this address, or returns past it, with the stack no deeper than this.
    Over { address: u16, sp: u16 },
    /// It runs until a return leaves the stack above this. The flag says whether the last instruction was one.
    Out { sp: u16, has_returned: bool },
}

impl Monitor {
    /// Says whether it has to see each instruction.
    pub fn is_watching(&self) -> bool {
        self.goal.is_some() || !self.breakpoints.is_empty()
    }

    /// Stops before the next instruction, whenever that comes.
    pub fn step_in(&mut self) {
        self.goal = Some(Goal::Steps(1));
    }

    /// BASIC has the machine again. Says whether the user was stepping.
    pub fn end_stepping(&mut self) -> bool {
        self.goal.take().is_some()
    }

    /// Says whether to stop before the instruction at PC.
    pub fn stops(&mut self, machine: &Machine) -> bool {
        let Cpu { pc, sp: now, .. } = machine.cpu;
        let depth = |sp: u16| sp.wrapping_sub(now).cast_signed();
        let is_reached = match &mut self.goal {
            None => false,
            Some(Goal::Steps(count)) => {
                *count -= 1;
                *count == 0
            }
            Some(Goal::Over { address, sp }) => pc == *address && depth(*sp) == 0 || depth(*sp) < 0,
            Some(Goal::Out { sp, has_returned }) => {
                std::mem::replace(has_returned, Decoded::at(machine, pc).is_return) && depth(*sp) < 0
            }
        };
        is_reached || self.breakpoints.contains(&pc)
    }

    /// Obeys lines until one lets the code go on, or gives up the run.
    pub fn converse(&mut self, transcript: &mut Transcript, machine: &mut Machine) -> ControlFlow<()> {
        if self.breakpoints.contains(&machine.cpu.pc) {
            transcript.say(&format!("Breakpoint at *{}", machine.cpu.pc));
        }
        if self.goal.take().is_none() {
            transcript.hint("In machine code. Type help for the commands.");
        }
        transcript.say(&instruction(machine, machine.cpu.pc));
        loop {
            let request = Request { prompt: "z80> ".to_owned(), is_remembered: true, ..Request::default() };
            let line = match transcript.ask(request, machine) {
                Entry::Line(line) if line.is_empty() && transcript.console.is_interactive() => self.repeated.clone(),
                Entry::Line(line) => line,
                Entry::Cancelled => continue,
                Entry::End | Entry::Closed => return ControlFlow::Break(()),
            };
            match self.obey(line.trim().trim_start_matches('.'), transcript, machine) {
                Ok(Some(flow)) => return flow,
                Ok(None) => {}
                Err(error) => transcript.tell(Message::error(error)),
            }
        }
    }

    fn obey(
        &mut self,
        line: &str,
        transcript: &mut Transcript,
        machine: &mut Machine,
    ) -> Result<Option<ControlFlow<()>>> {
        let (word, rest) = commands::split(line);
        let command = if matches!(&*word, "stepi" | "si") { Some("step") } else { commands::find(COMMANDS, &word) };
        self.repeated =
            if matches!(command, Some("step" | "next" | "continue")) { line.to_owned() } else { String::new() };
        let (next, sp) = (Decoded::at(machine, machine.cpu.pc), machine.cpu.sp);
        self.goal = match command {
            Some("step") => Some(Goal::Steps(commands::times(rest)?)),
            Some("next") if next.is_long => Some(Goal::Over { address: next.address.wrapping_add(next.length), sp }),
            Some("next") => Some(Goal::Steps(1)),
            Some("finish") => Some(Goal::Out { sp, has_returned: next.is_return }),
            Some("continue") => None,
            Some("stop") => return Ok(Some(ControlFlow::Break(()))),
            None if LEAVING.contains(&&*word) => {
                transcript.held_line = Some(line.to_owned());
                return Ok(Some(ControlFlow::Break(())));
            }
            _ => {
                transcript.say(&self.answer(command, line, machine)?);
                return Ok(None);
            }
        };
        Ok(Some(ControlFlow::Continue(())))
    }

    /// Carries out a command that runs nothing, and gives what it has to say.
    fn answer(&mut self, command: Option<&str>, line: &str, machine: &mut Machine) -> Result<String> {
        let (word, rest) = commands::split(line);
        Ok(match command {
            Some("break") if !rest.is_empty() => self.add_breakpoint(machine, rest)?,
            Some("break" | "info") => self.list(),
            Some("delete") => self.delete(machine, rest).map(|()| String::new())?,
            Some("print") => address(machine, rest).map(|value| format!("{value} = 0x{value:04X}"))?,
            Some("poke") => poke(machine, rest).map(|()| String::new())?,
            Some("stack") => show::stack(machine, WORDS_SHOWN),
            Some("screen") => super::show::screen(machine),
            Some(_) => {
                commands::table(COMMANDS.iter().chain(VIEWS))
                    + "An address is 32768, 0x8000, $8000, a register such as hl, or a system variable's name."
            }
            None if line.is_empty() || line.starts_with('#') => String::new(),
            None => match commands::find(VIEWS, &word) {
                Some(command) => view(command, rest, machine, true)?,
                None => bail!("{word} is no command inside machine code; help lists them, and finish leaves"),
            },
        })
    }

    pub fn add_breakpoint(&mut self, machine: &Machine, place: &str) -> Result<String> {
        let address = address(machine, place)?;
        self.breakpoints.insert(address);
        Ok(format!("Breakpoint at *{address}"))
    }

    pub fn list(&self) -> String {
        self.breakpoints.iter().map(|address| format!("Breakpoint at *{address}\n")).collect()
    }

    /// With no address it deletes them all.
    pub fn delete(&mut self, machine: &Machine, place: &str) -> Result<()> {
        if place.is_empty() {
            self.breakpoints.clear();
        } else {
            ensure!(
                self.breakpoints.remove(&address(machine, place)?),
                "there is no breakpoint at {place}; info lists them"
            );
        }
        Ok(())
    }
}

/// Shows an instruction, marked as the next.
pub fn instruction(machine: &Machine, address: u16) -> String {
    Decoded::at(machine, address).row(true)
}

/// Carries out one of the [`VIEWS`], and gives what it shows. Outside machine code, PC is where the last code ended.
pub fn view(command: &str, arguments: &str, machine: &mut Machine, is_in_code: bool) -> Result<String> {
    let (arguments, pc) = (words(arguments), Some(machine.cpu.pc).filter(|_| is_in_code));
    if command == "registers" {
        match arguments[..] {
            [] => {}
            [name, value] if is_in_code => {
                let value = address(machine, value)?;
                let (pair, shift, most) =
                    register(&mut machine.cpu, name).with_context(|| format!("there is no register {name}"))?;
                ensure!(value <= most, "{name} holds at most {most}");
                *pair = *pair & !(most << shift) | value << shift;
            }
            _ => bail!("inside machine code, give a register and its value, as in registers hl 16384"),
        }
        return Ok(show::registers(&machine.cpu));
    }
    let [start, count] = [0, 1].map(|index| arguments.get(index).map(|word| address(machine, word)).transpose());
    let (start, count) =
        (start?.or(pc).with_context(|| format!("give an address, as in {command} 32768"))?, count?.map(usize::from));
    Ok(match command {
        "dump" => show::dump(machine, start, count.unwrap_or(BYTES_SHOWN)),
        _ => show::instructions(machine, start, count.unwrap_or(INSTRUCTIONS_SHOWN), pc),
    })
}

fn poke(machine: &mut Machine, arguments: &str) -> Result<()> {
    let numbers: Vec<_> = words(arguments).into_iter().map(|word| address(machine, word)).collect::<Result<_>>()?;
    let [start, bytes @ ..] = &numbers[..] else { bail!("give an address and bytes, as in poke 32768 201") };
    ensure!(!bytes.is_empty() && bytes.iter().all(|&byte| byte <= 0xFF), "give one or more bytes from 0 to 255");
    (0..).zip(bytes).for_each(|(offset, &byte)| machine.poke(start.wrapping_add(offset), byte as u8));
    Ok(())
}

fn words(text: &str) -> Vec<&str> {
    text.split([' ', ',', '=']).filter(|word| !word.is_empty()).collect()
}

/// Reads a number in decimal or hexadecimal, a register's value, or a system variable's address.
fn address(machine: &Machine, text: &str) -> Result<u16> {
    let word = text.trim_start_matches(['*', ' ']).to_ascii_lowercase();
    let digits = ["0x", "$", "#"].iter().find_map(|mark| word.strip_prefix(mark)).or(word.strip_suffix('h'));
    let held = register(&mut machine.cpu.clone(), &word).map(|(pair, shift, most)| *pair >> shift & most);
    let number = held.or(digits.map_or_else(|| word.parse().ok(), |digits| u16::from_str_radix(digits, 16).ok()));
    let number =
        number.or_else(|| SystemVariable::named(machine.model(), word.trim_start_matches('@')).map(|it| it.address));
    number.with_context(|| format!("\"{text}\" is no number from 0 to 65535, such as 32768 or 0x8000, and no register"))
}

/// Gives the pair that holds a register, how far up the pair it lies, and its highest value.
fn register<'a>(cpu: &'a mut Cpu, name: &str) -> Option<(&'a mut u16, u16, u16)> {
    let Cpu { af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, sp, pc, .. } = cpu;
    let names = ["af", "bc", "de", "hl", "af'", "bc'", "de'", "hl'", "ix", "iy", "sp", "pc"];
    let name = name.to_ascii_lowercase();
    let mut pairs = names.into_iter().zip([af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, sp, pc]);
    if name.len() > 1 {
        return pairs.find(|(own, _)| *own == name).map(|(_, pair)| (pair, 0, 0xFFFF));
    }
    let (own, pair) = pairs.take(4).find(|(own, _)| !name.is_empty() && own.contains(&name))?;
    Some((pair, if own.starts_with(&name) { 8 } else { 0 }, 0xFF))
}
