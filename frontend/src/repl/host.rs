//! The host of a line session. It runs the machine flat out, but in real time while the program pauses, makes a sound
//! or looks at the keyboard. From a pipe nothing waits.

use std::ops::ControlFlow;

use sinclair_interpreter::{
    Content, Context, Deadline, Host, Interpreter, Keystroke, Polled, Prompt, Reply, Reported, Settings,
    SystemVariable, Tape, Warning,
};
use sinclair_machine::{Family, Machine};

use super::Options;
use super::console::{Entry, Request, Transcript};
use super::monitor::Monitor;
use crate::host::User;
use crate::keys::Controls;
use crate::message::Message;
use crate::pace::{Pace, Speed};
use crate::platform::{Control, Event};
use crate::setup::{Setup, Start};
use crate::work::Work;

/// BREAK is held for so many frames before the run is given up, as it must be for machine code or ON ERR.
const BREAK_FRAMES: u64 = 25;
/// The pace stays real for so many frames after INKEY$.
const ATTENTIVE_FRAMES: u64 = 100;
/// After ten minutes of INKEY$ in vain, a pipe is taken to have no key for it.
const VAIN_FRAMES: u64 = 30_000;
/// The Z80 goes here at each frame, in interrupt mode 1.
const MASK_INT: u16 = 0x0038;
/// FLAGX has this bit set during INPUT LINE.
const INPUT_LINE: u8 = 0x80;

pub(crate) struct LineHost {
    pub transcript: Transcript,
    pub work: Work,
    /// This is the report that has yet to be shown.
    pub report: Option<Reported>,
    /// These wait for the end of the command, so that they split no row of its output.
    pub messages: Vec<Message>,
    /// For a debugger, Ctrl-C asks to stop between statements, and does not press BREAK.
    pub suspends: bool,
    pub monitor: Monitor,
    speed: Option<Speed>,
    is_repeatable: bool,
    /// This is what `LOAD ""` finds: the last thing saved, or the rest of the tape that was opened.
    tape: Option<Vec<u8>>,
    printer_rows: usize,
    pace: Pace,
    controls: Controls,
    run: Run,
}

/// What lasts for one command. Times are in frames.
#[derive(Default)]
struct Run {
    /// This is when INKEY$ was last used, and since when it has been used in vain.
    polled: Option<(u64, u64)>,
    /// This is the count of statements when the last PAUSE began.
    pause: Option<u64>,
    /// This is when Ctrl-C was pressed.
    broken: Option<u64>,
    /// This is where machine code has last been in this frame, after Ctrl-C.
    in_code: Option<u16>,
    is_starved: bool,
    /// This says whether an answer has found no room, and is left in the edit line.
    is_refused: bool,
}

impl LineHost {
    pub fn new(setup: &Setup, options: &Options, start: Start) -> Self {
        let mut transcript = Transcript::default();
        transcript.status.title = setup.title();
        Self {
            transcript,
            work: Work::new(setup.original()),
            report: None,
            messages: Vec::new(),
            suspends: false,
            monitor: Monitor::default(),
            speed: options.speed,
            is_repeatable: options.is_repeatable,
            tape: rest_of_tape(setup).filter(|_| start == Start::Editing),
            printer_rows: 0,
            pace: Pace::default(),
            controls: Controls::new(setup.settings.model.family()),
            run: Run::default(),
        }
    }

    /// A command is about to run, at this reading of the machine's clock.
    pub fn begin(&mut self, clock: u64) {
        self.run = Run::default();
        self.controls.clear();
        self.pace.restart(clock);
    }

    /// Says whether Ctrl-C has been pressed during this command.
    pub fn is_broken(&self) -> bool {
        self.run.broken.is_some()
    }

    /// Says whether the program has been stopped because a pipe has no key for it.
    pub fn is_starved(&self) -> bool {
        self.run.is_starved
    }

    /// Says where machine code was, if the run has been given up because that did not heed Ctrl-C.
    pub fn stuck_at(&self) -> Option<u16> {
        self.run.in_code
    }

    fn speed(&self, context: &Context) -> Speed {
        let console = &self.transcript.console;
        let is_attentive = self.run.polled.is_some_and(|(last, _)| frame(context.machine) < last + ATTENTIVE_FRAMES);
        let is_real = console.is_sounding() || is_attentive || self.run.pause == Some(context.statements);
        let usual = if is_real && console.has_keyboard() { Speed::REAL } else { Speed::MAX };
        if self.transcript.status.turbo { Speed::MAX } else { self.speed.unwrap_or(usual) }
    }

    fn obey(&mut self, event: Event, machine: &Machine) {
        match event {
            Event::Control(Control::Quit) => self.transcript.is_closed = true,
            Event::Control(Control::Turbo) => self.transcript.status.turbo ^= true,
            _ if self.is_broken() => {}
            Event::Control(Control::Interrupt) | Event::Press(Keystroke::Break) => {
                self.run.broken = Some(frame(machine));
                self.transcript.end_row();
                if !self.suspends {
                    self.controls.take(Event::Press(Keystroke::Break), machine);
                }
            }
            _ => self.controls.take(event, machine),
        }
    }

    /// Taps the next key of a pipe, if it has one and the last is up.
    fn ask_for_key(&mut self, machine: &Machine) -> bool {
        let key = self.controls.is_idle().then(|| self.transcript.console.ask_for_key()).flatten();
        let stroke = key.map(|key| if key == '\n' { Keystroke::Enter } else { Keystroke::Character(key) });
        stroke.inspect(|&stroke| self.controls.tap(stroke, machine)).is_some()
    }

    pub fn show_printer(&mut self, machine: &Machine) {
        let rows = machine.printer.rows();
        for row in rows.iter().skip(std::mem::replace(&mut self.printer_rows, rows.len())) {
            self.transcript.say(&format!("printer| {row}"));
        }
    }

    /// Asks for an answer to INPUT that the machine will accept. At a terminal the row that is open is the prompt.
    fn answer(&mut self, prompt: Prompt, machine: &Machine) -> Entry {
        let checker = Interpreter::new(&Settings::new(machine.model()), ());
        let is_interactive = self.transcript.console.is_interactive();
        let question = if is_interactive { self.transcript.take_row() } else { String::new() };
        let mark = match question.chars().last() {
            _ if question.trim().is_empty() => "? ",
            Some(' ') => "",
            _ => " ",
        };
        loop {
            let entry = self.transcript.ask(Request::question(format!("{question}{mark}")), machine);
            let Entry::Line(text) = &entry else { return entry };
            match checker.check(prompt, text) {
                Ok(()) if prompt == Prompt::Text => return Entry::Line(within_quotes(text, machine)),
                Ok(()) => return entry,
                Err(error) if is_interactive => self.transcript.tell(Message::error(super::pointing(text, &error))),
                Err(error) => self.messages.push(Message::error(super::pointing(text, &error))),
            }
        }
    }
}

fn frame(machine: &Machine) -> u64 {
    machine.clock.now() / machine.model().frame_length()
}

/// Gives what follows the first program of the tape that was opened.
fn rest_of_tape(setup: &Setup) -> Option<Vec<u8>> {
    let Content::Tape(mut tape) = setup.source.as_ref()?.content.clone() else { return None };
    let files = tape.files(setup.settings.model);
    tape.wind_to(files.iter().skip_while(|file| file.program.is_none()).nth(1)?.block);
    tape.to_tap()
}

/// The machine puts quotes round a string's answer, so any in it have to be spelled as in a program.
fn within_quotes(text: &str, machine: &Machine) -> String {
    let flags = SystemVariable::named(machine.model(), "FLAGX").map_or(0, |flags| machine.memory.read(flags.address));
    match machine.model().family() {
        Family::Zx81 => text.replace('"', "\\{192}"),
        Family::Spectrum if flags & INPUT_LINE == 0 => text.replace('"', "\"\""),
        Family::Spectrum => text.to_owned(),
    }
}

impl Host for LineHost {
    fn deadline(&self, context: &Context) -> Deadline {
        self.pace.deadline(context.machine)
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        self.show_printer(context.machine);
        self.transcript.console.frame(context.machine, self.speed.is_none_or(|speed| speed == Speed::REAL));
        let speed = self.speed(context);
        let Transcript { console, status, .. } = &mut self.transcript;
        for event in self.pace.keep(&mut ***console, context.machine, speed, status) {
            self.obey(event, context.machine);
        }
        self.controls.tick(context);
        let is_stuck = self.run.broken.is_some_and(|since| frame(context.machine) > since + BREAK_FRAMES);
        let halt = context.machine.cpu.halted.then(|| context.machine.cpu.pc.wrapping_sub(1));
        self.run.in_code = halt.or(self.run.in_code).filter(|_| is_stuck);
        if is_stuck || self.run.is_starved || self.transcript.is_closed {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn steps_code(&self) -> bool {
        self.is_broken() || self.monitor.is_watching()
    }

    fn instruction(&mut self, context: &mut Context) -> ControlFlow<()> {
        // Keys are taken as a frame starts, so every Ctrl-C would otherwise land in the ROM's interrupt routine.
        let pc = context.machine.cpu.pc;
        if pc == MASK_INT && !self.monitor.breakpoints.contains(&pc) {
            return ControlFlow::Continue(());
        }
        self.run.in_code = (self.is_broken() && !self.suspends).then_some(pc);
        if !self.suspends || !self.monitor.stops(context.machine) && !self.is_broken() {
            return ControlFlow::Continue(());
        }
        self.show_printer(context.machine);
        let flow = self.monitor.converse(&mut self.transcript, context.machine);
        self.begin(context.machine.clock.now());
        flow
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        let is_broken = self.is_broken() && !self.suspends;
        self.show_printer(context.machine);
        self.run.polled = None;
        if prompt == Prompt::AnyKey {
            return Reply::Stroke(if is_broken { Keystroke::Break } else { Keystroke::Enter });
        }
        self.controls.release_all(context.machine);
        if prompt == Prompt::Command {
            return Reply::Never;
        }
        if std::mem::take(&mut self.run.is_refused) {
            return Reply::Stroke(Keystroke::Break);
        }
        match self.answer(prompt, context.machine) {
            Entry::Line(text) => Reply::Line(text),
            Entry::End if !self.transcript.console.is_interactive() => Reply::Never,
            _ => {
                self.run.broken = Some(frame(context.machine));
                if self.suspends { Reply::Never } else { Reply::Stroke(Keystroke::Break) }
            }
        }
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        if device != Polled::Inkey {
            return;
        }
        let (now, is_tapped) = (frame(context.machine), self.ask_for_key(context.machine));
        let since =
            self.run.polled.filter(|&(last, _)| !is_tapped && now < last + ATTENTIVE_FRAMES).map_or(now, |it| it.1);
        self.run.polled = Some((now, since));
        self.run.is_starved = !self.transcript.console.has_keyboard() && now > since + VAIN_FRAMES;
        self.controls.poll(context);
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        let has_keyboard = self.transcript.console.has_keyboard();
        self.run.pause = Some(context.statements);
        self.controls.pause(endless, context);
        if endless || self.transcript.console.is_interactive() {
            self.ask_for_key(context.machine);
        }
        has_keyboard || self.controls.has_queued()
    }

    fn print(&mut self, text: &str) {
        self.transcript.print(text);
    }

    fn keeps_transcript(&self) -> bool {
        true
    }

    /// The machine stands still at the prompt, so its count of frames would give nearly the same seed every time.
    fn seed(&mut self) -> Option<u16> {
        (!self.is_repeatable).then(|| self.transcript.console.random())
    }

    fn reported(&mut self, report: &Reported) -> ControlFlow<()> {
        self.report = Some(report.clone());
        ControlFlow::Continue(())
    }

    fn warn(&mut self, warning: Warning) {
        self.run.is_refused |= matches!(warning, Warning::Refused(_));
    }

    fn next_tape(&mut self, name: &str) -> Option<Vec<u8>> {
        // A ZX81's LOAD takes any program, whatever name it is given.
        self.tape.take_if(|tape| name.is_empty() || Tape::from_tap(tape).is_ok())
    }

    fn save(&mut self, name: &str, bytes: &[u8]) {
        if name.ends_with(".p") || name.ends_with(".tap") {
            self.tape = Some(bytes.to_vec());
        }
    }
}

impl User for LineHost {
    fn tell(&mut self, message: Message) {
        self.messages.push(message);
    }

    fn work(&mut self) -> Option<&mut Work> {
        Some(&mut self.work)
    }
}
