//! The host of a line session. It runs the machine flat out, but in real time while the program pauses, makes a sound
//! or looks at the keyboard. From a pipe nothing waits.

use std::ops::ControlFlow;

use sinclair_interpreter::{
    Content, Context, Deadline, Host, Interpreter, Keystroke, Polled, Prompt, Reply, Reported, Settings,
    SystemVariable, Tape,
};
use sinclair_machine::{Family, Keys, Machine, Model};

use super::input::{Entry, Input};
use super::keys::Keyboard;
use super::transcript::Transcript;
use crate::frontend::capture::SAMPLE_RATE;
use crate::frontend::live::LiveOptions;
use crate::frontend::live::pace::{Pace, Speed};
use crate::frontend::live::speaker::Speaker;
use crate::output;
use crate::source::Source;

/// A tap lasts so many statements and so many frames, and then the keys stay up for as many statements.
const TAP_STATEMENTS: u64 = 8;
const TAP_FRAMES: u64 = 3;
/// How long BREAK is held before the run is given up, as it must be for machine code or ON ERR.
const BREAK_FRAMES: u64 = 25;
/// How long after INKEY$ the pace stays real.
const ATTENTIVE_FRAMES: u64 = 100;
/// How long INKEY$ is asked in vain before a pipe is taken to have no key for it: ten minutes.
const VAIN_FRAMES: u64 = 30_000;
/// FLAGX has this bit set during INPUT LINE.
const INPUT_LINE: u8 = 0x80;

#[derive(Default)]
pub struct Operator {
    pub input: Input,
    pub transcript: Transcript,
    /// The report that has yet to be shown.
    pub report: Option<Reported>,
    pub has_saved_program: bool,
    /// For a debugger: Ctrl-C asks it to stop between statements, and does not press BREAK.
    pub suspends: bool,
    speed: Option<Speed>,
    speaker: Speaker,
    /// What `LOAD ""` finds: the last thing saved, or the rest of the tape that was opened.
    tape: Option<Vec<u8>>,
    printer_rows: usize,
    run: Run,
}

/// What lasts for one command. Times are in frames.
#[derive(Default)]
struct Run {
    keyboard: Option<Keyboard>,
    pace: Option<Pace>,
    has_sound: bool,
    frame: u64,
    /// When the key that is down may come up: a count of statements, and a time.
    tap: Option<(u64, u64)>,
    /// The count of statements from which INKEY$ may have another key.
    next_key: u64,
    /// When INKEY$ was last used, and since when it has been used in vain.
    polled: Option<(u64, u64)>,
    /// The count of statements when the last PAUSE began.
    pause: Option<u64>,
    /// When Ctrl-C was pressed.
    broken: Option<u64>,
    is_starved: bool,
}

impl Operator {
    pub fn new(input: Input, live: &LiveOptions) -> Self {
        let speaker = if live.mute || !input.is_terminal() { Speaker::Silent } else { Speaker::Unopened };
        Self { input, speed: live.speed, speaker, ..Self::default() }
    }

    /// A new machine has been switched on, with the first program of `source` in it.
    pub fn switch_to(&mut self, model: Model, source: Option<&Source>) {
        self.input.words().into_iter().for_each(|words| words.switch_to(model));
        self.printer_rows = 0;
        self.tape = source.and_then(|source| {
            let Content::Tape(mut tape) = source.content.clone() else { return None };
            let files = tape.files(model);
            tape.wind_to(files.iter().skip_while(|file| file.program.is_none()).nth(1)?.block);
            tape.to_tap()
        });
    }

    pub fn begin(&mut self) {
        self.run = Run { keyboard: self.input.is_terminal().then(Keyboard::new), ..Run::default() };
    }

    /// Leaves the terminal as usual, with the cursor at the start of a row.
    pub fn settle(&mut self) {
        self.transcript.end_row();
        self.transcript.flush();
        self.run.keyboard = None;
    }

    pub fn ask(&mut self, prompt: &str, draft: (&str, &str)) -> Entry {
        self.settle();
        self.input.read(prompt, draft, true)
    }

    /// Whether Ctrl-C has been pressed during this command.
    pub fn is_broken(&self) -> bool {
        self.run.broken.is_some()
    }

    /// Whether the program has been stopped because a pipe has no key for it.
    pub fn is_starved(&self) -> bool {
        self.run.is_starved
    }

    /// Runs something that uses the terminal itself.
    fn hand_over<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.transcript.flush();
        self.run.keyboard = None;
        let outcome = work(self);
        self.run.keyboard = self.input.is_terminal().then(Keyboard::new);
        outcome
    }

    fn listen(&mut self, machine: &mut Machine, is_asked: bool) {
        let family = machine.model().family();
        if self.run.keyboard.as_mut().is_some_and(|keyboard| keyboard.listen(family, is_asked)) && !self.is_broken() {
            (self.run.broken, self.run.tap) = (Some(frame(machine)), None);
            self.transcript.end_row();
            machine.keyboard.hold(if self.suspends { Keys::NONE } else { Keys::breaking(family) });
        }
    }

    /// Presses the next key, if there is one and the last is up.
    fn tap(&mut self, context: &mut Context) -> bool {
        if self.run.tap.is_some() || self.is_broken() {
            return false;
        }
        let keys = match &mut self.run.keyboard {
            Some(keyboard) => keyboard.next(),
            None => {
                self.transcript.flush();
                self.input.piped_key().and_then(|key| Keys::typing(context.machine.model().family(), key))
            }
        };
        let Some(keys) = keys else { return false };
        context.machine.keyboard.hold(keys);
        self.run.tap = Some((context.statements + TAP_STATEMENTS, frame(context.machine) + TAP_FRAMES));
        (self.run.next_key, self.run.pause) = (u64::MAX, None);
        true
    }

    fn release(&mut self, context: &mut Context) {
        if self.run.tap.take().is_some() {
            context.machine.keyboard.hold(Keys::NONE);
            self.run.next_key = context.statements + TAP_STATEMENTS;
        }
    }

    /// Plays the last frame's sound, and gives whether there was any. The editor's click does not count.
    fn play(&mut self, machine: &mut Machine) -> bool {
        let samples = machine.take_samples();
        let is_loud = samples.iter().filter(|sample| sample.abs() > 0.02).count() > samples.len() / 2;
        if is_loud && matches!(self.speaker, Speaker::Unopened) {
            self.transcript.end_row();
            self.hand_over(|operator| operator.speaker.play(samples));
        } else if is_loud {
            self.speaker.play(samples);
        }
        if self.speaker.is_silent() {
            machine.switch_sound_off();
        } else if !std::mem::replace(&mut self.run.has_sound, true) {
            machine.switch_sound_on(SAMPLE_RATE);
        }
        is_loud
    }

    fn keep_pace(&mut self, context: &mut Context, frames: u64) {
        let is_attentive = self.run.polled.is_some_and(|(last, _)| self.run.frame < last + ATTENTIVE_FRAMES);
        let is_real = self.play(context.machine) || is_attentive || self.run.pause == Some(context.statements);
        let speed = self.speed.unwrap_or(if is_real && self.input.is_terminal() { Speed::REAL } else { Speed::MAX });
        let model = context.machine.model();
        let seconds = (frames * model.frame_length()) as f64 / model.hz() as f64;
        self.run.pace.get_or_insert_with(Pace::new).keep(seconds, speed);
    }

    fn show_printer(&mut self, machine: &Machine) {
        let rows = machine.printer.rows();
        for row in rows.iter().skip(std::mem::replace(&mut self.printer_rows, rows.len())) {
            self.transcript.say(&format!("printer| {row}"));
        }
    }

    /// An answer to INPUT that the machine will accept. At a terminal the row that is open is the prompt.
    fn answer(&mut self, prompt: Prompt, machine: &Machine) -> Entry {
        let checker = Interpreter::new(&Settings::new(machine.model()), ());
        let question = if self.input.is_terminal() { self.transcript.take_row() } else { String::new() };
        self.transcript.end_row();
        let mark = if question.trim().is_empty() {
            "? "
        } else if question.ends_with(' ') {
            ""
        } else {
            " "
        };
        self.hand_over(|operator| {
            loop {
                let entry = operator.input.read(&format!("{question}{mark}"), ("", ""), false);
                let Entry::Line(text) = &entry else { return entry };
                match checker.check(prompt, text) {
                    Ok(()) if prompt == Prompt::Text => return Entry::Line(within_quotes(text, machine)),
                    Ok(()) => return entry,
                    Err(error) => output::error(super::pointing(text, &error)),
                }
            }
        })
    }
}

fn frame(machine: &Machine) -> u64 {
    machine.clock.now() / machine.model().frame_length()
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

impl Host for Operator {
    fn deadline(&self, context: &Context) -> Deadline {
        // Once a frame, counted from the last tick so that other calls can't put it off.
        let last = if self.run.frame == 0 { 0 } else { self.run.frame + 1 };
        Deadline::at(last * context.machine.model().frame_length())
    }

    fn tick(&mut self, context: &mut Context) -> ControlFlow<()> {
        let now = frame(context.machine).max(1);
        let last = std::mem::replace(&mut self.run.frame, now);
        self.show_printer(context.machine);
        self.transcript.flush();
        self.keep_pace(context, if last == 0 { 0 } else { now - last });
        self.listen(context.machine, false);
        // Machine code and direct commands count no statements.
        let is_over =
            |(statements, time)| now >= time && (context.statements >= statements || now >= time + BREAK_FRAMES);
        if self.run.tap.is_some_and(is_over) {
            self.release(context);
        } else if self.input.is_terminal() && (self.run.polled.is_none() || self.run.pause == Some(context.statements))
        {
            self.tap(context);
        }
        let is_stuck = self.run.broken.is_some_and(|since| now > since + BREAK_FRAMES);
        if is_stuck || self.run.is_starved || self.transcript.is_closed() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn read(&mut self, prompt: Prompt, context: &mut Context) -> Reply {
        self.release(context);
        self.show_printer(context.machine);
        self.run.polled = None;
        match prompt {
            Prompt::Command => Reply::Never,
            Prompt::AnyKey => {
                Reply::Stroke(if self.is_broken() && !self.suspends { Keystroke::Break } else { Keystroke::Enter })
            }
            _ => match self.answer(prompt, context.machine) {
                Entry::Line(text) => Reply::Line(text),
                Entry::End if !self.input.is_terminal() => Reply::Never,
                _ => {
                    self.run.broken = Some(frame(context.machine));
                    if self.suspends { Reply::Never } else { Reply::Stroke(Keystroke::Break) }
                }
            },
        }
    }

    fn poll(&mut self, device: Polled, context: &mut Context) {
        if device != Polled::Inkey {
            return;
        }
        let now = frame(context.machine);
        if self.run.polled.is_none() {
            self.listen(context.machine, true);
        }
        let is_tapped = context.statements >= self.run.next_key && self.tap(context);
        let since = match self.run.polled {
            _ if is_tapped => now,
            Some((last, since)) if now < last + ATTENTIVE_FRAMES => since,
            _ => now,
        };
        self.run.polled = Some((now, since));
        self.run.is_starved = !self.input.is_terminal() && now > since + VAIN_FRAMES;
    }

    fn pause(&mut self, endless: bool, context: &mut Context) -> bool {
        self.release(context);
        self.run.pause = Some(context.statements);
        self.listen(context.machine, true);
        if endless || self.input.is_terminal() {
            self.tap(context);
        }
        self.input.is_terminal()
    }

    fn print(&mut self, text: &str) {
        self.transcript.print(text);
    }

    fn keeps_transcript(&self) -> bool {
        true
    }

    fn reported(&mut self, report: &Reported) -> ControlFlow<()> {
        self.report = Some(report.clone());
        ControlFlow::Continue(())
    }

    fn next_tape(&mut self, name: &str) -> Option<Vec<u8>> {
        // A ZX81's LOAD takes any program, whatever name it is given.
        self.tape.take_if(|tape| name.is_empty() || Tape::from_tap(tape).is_ok())
    }

    fn save(&mut self, name: &str, bytes: &[u8]) {
        let is_tape = name.ends_with(".p") || name.ends_with(".tap");
        let holds_program = |tape: Tape| tape.files(Model::Ts2068).iter().any(|file| file.program.is_some());
        self.has_saved_program = name.ends_with(".p") || Tape::from_tap(bytes).is_ok_and(holds_program);
        if is_tape {
            self.tape = Some(bytes.to_vec());
        }
    }
}
