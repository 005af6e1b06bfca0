//! Live play: a user at the machine, through a window or the terminal. When the program stops, its editor takes over.

#[cfg(target_os = "linux")]
mod alsa;
mod cells;
mod console;
mod fingers;
pub mod pace;
mod player;
mod record;
pub mod speaker;
mod terminal;
mod window;

use std::path::PathBuf;

use anyhow::{Context, Result};
use sinclair_interpreter::{Budget, End, Interpreter};

use self::console::{Console, Status};
use self::pace::Speed;
use self::player::{KeyboardWatch, Player, Request, Seat};
use self::speaker::Speaker;
use self::terminal::Terminal;
use self::window::Window;
use super::desk::Desk;
use super::kind::{Kind, RECORDED};
use super::results::Results;
use super::setup::Setup;
use super::{explain, signals};
use crate::debug::observer::Observer;
use crate::output;
use crate::write::{self, Outputs};

const USUAL_SCALE: u8 = 3;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Live play")]
pub struct LiveOptions {
    /// Play in the terminal, as happens anyway when there is no display
    #[arg(long)]
    pub terminal: bool,

    /// A multiple of the real machine's speed, or max [default: 1]
    #[arg(long, value_name = "N|max")]
    pub speed: Option<Speed>,

    /// The window's size, in multiples of 320 by 240 [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=12))]
    pub scale: Option<u8>,

    /// Play no sound
    #[arg(long)]
    pub mute: bool,

    /// Write what you do as a script, which --script replays
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

/// What the machine is doing when the user first sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Running,
    Editing,
}

/// Plays until the user quits or the budget is spent, and gives the exit status.
pub fn play(
    setup: Setup,
    options: &LiveOptions,
    mut outputs: Outputs,
    mut files: Results,
    budget: Budget,
    start: Start,
    observer: &mut Observer,
) -> Result<u8> {
    let setup = setup.attended();
    let switch_on = || -> Result<_> {
        let player = Player::new(setup.settings.model, options.record.is_some());
        let mut interpreter = if start == Start::Running { setup.start(player) } else { setup.load(player) }?;
        interpreter.machine_mut().attach(KeyboardWatch::default());
        interpreter.host_mut().tells = true;
        Ok(interpreter)
    };
    let mut interpreter = switch_on()?;
    let record = options.record.as_ref().map(|path| outputs.claim(path, Kind::Recording)).transpose()?;
    signals::catch()?;
    let name = setup.source.as_ref().map_or("BASIC", |source| &source.name);
    let mut seat = Seat {
        console: open_console(options)?,
        status: Status { title: format!("{name} on the {}", setup.settings.model), ..Status::default() },
        speed: options.speed.unwrap_or(Speed::REAL),
        speaker: if options.mute { Speaker::Silent } else { Speaker::Unopened },
        capture: files.capture()?,
    };
    let (end, request) = loop {
        seat.capture.suspend();
        interpreter.host_mut().operator.seat = Some(seat);
        let end = sit(&mut interpreter, &setup, budget, observer);
        let player = &mut interpreter.host_mut().operator;
        seat = player.seat.take().context("the console was lost")?;
        match player.request.take() {
            Some(Request::Reset) => {
                let disk = std::mem::take(&mut interpreter.host_mut().disk);
                interpreter = switch_on()?;
                (interpreter.host_mut().disk, seat.status.paused, seat.status.help) = (disk, false, false);
            }
            request => break (end, request),
        }
    };
    drop(seat.console);
    let observed = observer.finish(&interpreter.program());
    explain::hardware_warnings(interpreter.machine()).iter().for_each(output::warning);
    explain::tell(&interpreter, &setup, end);
    let steps = interpreter.host_mut().operator.record.take().unwrap_or_default().steps;
    let script = |path: &_| format!("{RECORDED}\n{}{steps}", setup.header(path));
    let recorded = record.zip(options.record.as_deref()).map(|(file, path)| file.with(script(path)));
    write::commit_finished(files.finish(&mut interpreter, seat.capture).into_iter().chain(recorded).chain(observed))?;
    match request {
        Some(Request::Failure(error)) => Err(error),
        _ => Ok(explain::exit_status(end, None).max(interpreter.host().failure_status())),
    }
}

fn open_console(options: &LiveOptions) -> Result<Box<dyn Console>> {
    if options.terminal {
        return Ok(Box::new(Terminal::open()?));
    }
    match Window::open(options.scale.unwrap_or(USUAL_SCALE)) {
        Ok(window) => Ok(Box::new(window)),
        Err(_) if Terminal::is_available() => Ok(Box::new(Terminal::open()?)),
        Err(error) => Err(error.context("there is no display and no terminal to play in; --headless needs neither")),
    }
}

/// Runs on through errors, explaining each. Once the user has had the editor, there may be work in it to lose, so
/// a missing ROM routine no longer ends the sitting.
fn sit(interpreter: &mut Interpreter<Desk<Player>>, setup: &Setup, budget: Budget, observer: &mut Observer) -> End {
    loop {
        let end = observer.run(
            interpreter,
            Budget {
                statements: budget.statements.map(|most| most.saturating_sub(interpreter.statements())),
                seconds: budget.seconds.map(|most| most - interpreter.seconds()),
            },
        );
        match end {
            End::Report if explain::is_break(interpreter, end) => {}
            End::Report => explain::tell(interpreter, setup, end),
            End::Tape | End::Rom(_) if end == End::Tape || interpreter.host().operator.has_edited => {
                explain::tell(interpreter, setup, end);
                interpreter.abandon();
            }
            _ => return end,
        }
    }
}
