//! The terminal's keys while a program runs.
//!
//! They are left unread until the program asks for one or has run for a while, so that lines typed ahead of a short
//! command reach the next prompt. Until then Ctrl-C arrives as a signal, and afterwards as a key.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::terminal;
use sinclair_machine::{Family, Keys};

const TYPE_AHEAD: Duration = Duration::from_millis(500);
/// The terminal's auto-repeat must not run far ahead of a slow program.
const MOST_WAITING: usize = 32;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::<AtomicBool>::default();
    // If it can't be caught, Ctrl-C ends the process as it would any other.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, flag.clone());
    flag
});

pub struct Keyboard {
    since: Instant,
    is_raw: bool,
    waiting: VecDeque<Keys>,
}

impl Keyboard {
    pub fn new() -> Self {
        INTERRUPTED.store(false, Ordering::Relaxed);
        Self { since: Instant::now(), is_raw: false, waiting: VecDeque::new() }
    }

    /// Takes in what has been typed. Gives whether that includes Ctrl-C or Esc, or the terminal has gone.
    pub fn listen(&mut self, family: Family, is_asked: bool) -> bool {
        let mut is_broken = INTERRUPTED.swap(false, Ordering::Relaxed);
        if !self.is_raw && (is_asked || self.since.elapsed() > TYPE_AHEAD) {
            self.is_raw = terminal::enable_raw_mode().is_ok();
        }
        while self.is_raw && !is_broken && event::poll(Duration::ZERO).unwrap_or(true) {
            let key = match event::read() {
                Ok(Event::Key(key)) if !key.is_release() => key,
                Ok(_) => continue,
                Err(_) => return true,
            };
            let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
            is_broken = key.code == KeyCode::Esc || is_control && key.code == KeyCode::Char('c');
            let character = match key.code {
                KeyCode::Char('j') if is_control => '\n',
                KeyCode::Char(character) if !is_control => character,
                KeyCode::Enter => '\n',
                KeyCode::Left => '5',
                KeyCode::Down => '6',
                KeyCode::Up => '7',
                KeyCode::Right => '8',
                _ => continue,
            };
            self.waiting.extend(Keys::typing(family, character).filter(|_| self.waiting.len() < MOST_WAITING));
        }
        is_broken
    }

    pub fn next(&mut self) -> Option<Keys> {
        self.waiting.pop_front()
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        if self.is_raw {
            let _ = terminal::disable_raw_mode();
        }
    }
}
