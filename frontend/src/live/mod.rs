//! Live play: a user at the machine's own screen and keyboard. When the program stops, the machine's editor takes over.
//!
//! ```
//! # use std::time::Duration;
//! # use sinclair_frontend::{message::Message, platform::{Control, Event, Platform, Status}};
//! use sinclair_frontend::live::{Options, Session};
//! use sinclair_frontend::{setup::Setup, source::OpenOptions};
//! use sinclair_machine::Machine;
//!
//! /// Watches for one second, and leaves.
//! struct Visitor(Duration);
//!
//! impl Platform for Visitor {
//!     fn now(&self) -> Duration { self.0 }
//!     fn sleep(&mut self, time: Duration) { self.0 += time }
//!     fn tell(&mut self, _: Message) {}
//!     fn exchange(&mut self, _: &Machine, _: &Status) -> Vec<Event> {
//!         if self.0.as_secs() < 1 { vec![] } else { vec![Event::Control(Control::Quit)] }
//!     }
//! }
//!
//! let source = OpenOptions::default().open("hello.bas", b"10 PRINT 6*7")?;
//! let mut session = Session::new(Setup::with_source(source), Visitor(Duration::ZERO), Options::default())?;
//! session.play();
//! assert_eq!(session.interpreter.screen()[0], "42");
//! # anyhow::Ok(())
//! ```

mod player;
mod recording;

use anyhow::Result;
use sinclair_interpreter::{Budget, End, Interpreter};

pub use self::player::Player;
pub use self::recording::Recording;
use crate::explain;
use crate::host::DiskHost;
use crate::pace::Speed;
use crate::platform::{Control, Lent, Platform};
use crate::setup::{Setup, Start};
use crate::work::Unsaved;

/// How to play.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// This says whether the program runs at once.
    pub start: Start,
    /// This is the speed without turbo.
    pub speed: Speed,
    /// This says whether what the user does is recorded, for [`Session::recording`].
    pub records: bool,
}

/// Why [`Session::play`] has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The user wants to start again, which [`Session::restart`] does.
    Reset,
    /// The user has quit, which is [`End::Interrupted`], or the run cannot go on.
    Ended(End),
}

/// A machine with a user at it.
pub struct Session<P> {
    /// This is the machine.
    pub interpreter: Interpreter<DiskHost<Player<P>>>,
    /// This is what it started from.
    pub setup: Setup,
    options: Options,
}

impl<P: Platform> Session<P> {
    /// Switches on. Nothing happens until [`Self::play`].
    pub fn new(mut setup: Setup, platform: P, options: Options) -> Result<Self> {
        if options.records {
            setup.disk.remember_loads();
        }
        let mut interpreter = setup.switch_on(Player::new(&setup, options), options.start)?;
        interpreter.host_mut().user.platform = Lent::new(platform);
        Ok(Self { interpreter, setup, options })
    }

    /// Puts a fresh machine in this one's place. If that fails, nothing has changed.
    pub fn restart(&mut self, setup: Setup) -> Result<()> {
        let mut interpreter = setup.switch_on(Player::new(&setup, self.options), self.options.start)?;
        let (old, new) = (self.interpreter.host_mut(), interpreter.host_mut());
        old.user.platform.keep(Unsaved::Lost);
        std::mem::swap(&mut old.user.platform, &mut new.user.platform);
        new.user.status.turbo = old.user.status.turbo;
        new.inherit(old);
        (self.interpreter, self.setup) = (interpreter, setup);
        Ok(())
    }

    /// Gives the platform.
    pub fn platform(&mut self) -> &mut P {
        &mut self.interpreter.host_mut().user.platform
    }

    /// Plays until the user quits or resets. Errors are explained on the way.
    pub fn play(&mut self) -> Exit {
        self.play_with(|interpreter| interpreter.run(Budget::UNLIMITED))
    }

    /// Does the same, with `run` in the place of [`Interpreter::run`], to set a budget or to trace.
    pub fn play_with(&mut self, mut run: impl FnMut(&mut Interpreter<DiskHost<Player<P>>>) -> End) -> Exit {
        let end = loop {
            let end = run(&mut self.interpreter);
            // Once the user has had the editor, a missing ROM routine no longer ends the sitting.
            let has_edited = self.interpreter.host().user.has_edited;
            if !(matches!(end, End::Report | End::Tape) || matches!(end, End::Rom(_) | End::Crash(_)) && has_edited) {
                break end;
            }
            if !explain::is_break(&self.interpreter, end)
                && let Some(message) = explain::explain(&self.interpreter, &self.setup, end)
            {
                self.platform().tell(message);
            }
            if end != End::Report {
                self.interpreter.abandon();
            }
        };
        let program = self.interpreter.program();
        let player = &mut self.interpreter.host_mut().user;
        player.note_changes(program);
        if player.request.take() == Some(Control::Reset) { Exit::Reset } else { Exit::Ended(end) }
    }
}
