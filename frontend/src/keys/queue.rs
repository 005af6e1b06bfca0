//! From the user's keys to the machine's: strokes for the editor, and the key matrix for a running program.
//!
//! A key that the user holds is down for just that long. A short tap could fall between two looks of a slow loop, so
//! it stays down until each INKEY$ and PAUSE of that loop has seen it once, or its port has been read. Taps take
//! turns, and what is typed just after an answer or command is kept for the next one.

use std::collections::VecDeque;

use sinclair_interpreter::Keystroke;
use sinclair_machine::{Family, Joystick, Keys};

/// All times here are in seconds of the machine's time.
pub type Seconds = f64;

/// The gap between two taps is long enough for a scan to find no key.
const GAP: Seconds = 0.04;
/// Keys are kept this long for the editor when it may be about to ask again.
const TYPE_AHEAD: Seconds = 1.0;
/// They are kept this long at the command line, where a ZX81 takes some seconds to list the program after each line.
const COMMAND_TYPE_AHEAD: Seconds = 10.0;
/// A program that has looked at the keyboard is expected to look again for at least this long.
const PATIENCE: Seconds = 2.0;
/// A tap that has waited this long was not meant for whatever comes next.
const STALE: Seconds = 1.0;
/// No listing that fits a machine is longer, so a paste is never cut short.
const MOST_QUEUED: usize = 1 << 18;
const LONGEST_LAP: usize = 64;

/// The line and statement of an INKEY$ or a PAUSE.
pub type Site = (u16, u8);

struct Press {
    stroke: Keystroke,
    /// This is what goes down in the matrix. It is nearly always the stroke.
    key: Keystroke,
    /// This is when the user pressed it, and then when it reached the matrix.
    since: Seconds,
    /// This is the count of statements when it reached the matrix.
    statements: u64,
    released: bool,
    first_seen: Option<Seconds>,
    seen_by: Vec<Site>,
}

pub struct KeyQueue {
    family: Family,
    queued: VecDeque<Press>,
    down: Vec<Press>,
    shifts: Keys,
    /// These are the sites of the loop that is running, in the order of their last looks.
    lap: Vec<Site>,
    /// This is the last look: its site, and the count of statements then.
    looking: Option<(Site, u64)>,
    is_pausing: bool,
    last_look: Option<Seconds>,
    /// This is the longest time between looks, of late.
    longest_wait: Seconds,
    /// No key goes down before this.
    busy_until: Seconds,
    /// Until then keys are kept for the editor, unless the program looks for one.
    typing_until: Seconds,
    statements: u64,
}

impl KeyQueue {
    pub fn new(family: Family) -> Self {
        Self {
            family,
            queued: VecDeque::new(),
            down: Vec::new(),
            shifts: Keys::NONE,
            lap: Vec::new(),
            looking: None,
            is_pausing: false,
            last_look: None,
            longest_wait: 0.0,
            busy_until: 0.0,
            typing_until: Seconds::INFINITY,
            statements: 0,
        }
    }

    pub fn press(&mut self, stroke: Keystroke, now: Seconds) {
        let press = Press {
            stroke,
            key: stroke,
            since: now,
            statements: 0,
            released: false,
            first_seen: None,
            seen_by: Vec::new(),
        };
        if stroke == Keystroke::Break {
            // BREAK waits for nothing, and a ZX81 sees it only if it is the one key down.
            (self.queued, self.down, self.typing_until) = (VecDeque::from([press]), Vec::new(), 0.0);
        } else if self.queued.len() < MOST_QUEUED {
            self.queued.push_back(press);
        }
    }

    /// The press of `stroke` that has just been queued is to put `key` down.
    pub fn stand_for(&mut self, stroke: Keystroke, key: Keystroke) {
        if let Some(press) = self.queued.back_mut().filter(|press| press.stroke == stroke) {
            press.key = key;
        }
    }

    /// The host's auto-repeat is for the editor alone.
    pub fn repeat(&mut self, stroke: Keystroke, now: Seconds) {
        if now < self.typing_until {
            self.press(stroke, now);
        }
    }

    pub fn release(&mut self, stroke: Keystroke) {
        let presses = self.down.iter_mut().chain(&mut self.queued);
        presses.filter(|press| press.stroke == stroke).for_each(|press| press.released = true);
    }

    pub fn hold_shifts(&mut self, caps: bool, symbol: bool) {
        let key = |is_down: bool, key| if is_down { key } else { Keys::NONE };
        self.shifts = key(caps, Keys::SHIFT).with(key(symbol && self.family == Family::Spectrum, Keys::SYMBOL_SHIFT));
    }

    /// The editor wants a key.
    pub fn next_stroke(&mut self, now: Seconds) -> Option<Keystroke> {
        let is_unused = |press: &Press| press.first_seen.is_none() && now - press.since < STALE;
        let unused = self.down.drain(..).filter(|press| is_unused(press) && press.stroke != Keystroke::Break);
        unused.rev().for_each(|press| self.queued.push_front(press));
        (self.lap, self.looking, self.is_pausing, self.last_look) = (Vec::new(), None, false, None);
        self.queued.pop_front().map(|press| press.stroke)
    }

    /// The editor may soon ask for a key.
    pub fn expect_typing(&mut self, is_command: bool, now: Seconds) {
        if self.last_look.is_none() {
            self.typing_until = now + if is_command { COMMAND_TYPE_AHEAD } else { TYPE_AHEAD };
        }
    }

    pub fn clear(&mut self) {
        *self = Self { typing_until: 0.0, ..Self::new(self.family) };
    }

    pub fn expects_typing(&self, now: Seconds) -> bool {
        now < self.typing_until && self.typing_until.is_finite()
    }

    pub fn has_queued(&self) -> bool {
        !self.queued.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        self.queued.is_empty() && self.down.is_empty()
    }

    /// INKEY$ is about to look.
    pub fn look(&mut self, site: Site, statements: u64, now: Seconds) {
        self.is_pausing = false;
        if self.looking.replace((site, statements)) != Some((site, statements)) {
            self.arrive(site, now);
        }
        self.admit(now);
        self.note_sighting(site, now);
    }

    /// A PAUSE begins. Only a key that goes down afterwards ends it, so an endless one lifts every tap.
    pub fn pause(&mut self, site: Site, statements: u64, endless: bool, now: Seconds) {
        self.arrive(site, now);
        if endless {
            let unseen = self.down.extract_if(.., |press| press.released).filter(|press| press.first_seen.is_none());
            unseen.collect::<Vec<_>>().into_iter().rev().for_each(|press| self.queued.push_front(press));
            self.lap = vec![site];
        }
        self.down.iter_mut().filter(|press| press.first_seen.is_some()).for_each(|press| press.seen_by.push(site));
        (self.looking, self.is_pausing) = (Some((site, statements)), true);
    }

    /// A frame has passed, in which ports were read for these `half_rows`.
    pub fn tick(&mut self, half_rows: u8, statements: u64, now: Seconds) {
        let paused_at = self.looking.filter(|&(_, count)| self.is_pausing && count == statements).map(|(site, _)| site);
        self.is_pausing = paused_at.is_some();
        if std::mem::replace(&mut self.statements, statements) != statements {
            self.typing_until = self.typing_until.min(now + TYPE_AHEAD);
        }
        if half_rows != 0 || self.is_pausing {
            self.note_look(now);
        }
        for press in &mut self.down {
            let keys = matrix_keys(self.family, press.key);
            if (0..8).any(|half_row| half_rows >> half_row & 1 != 0 && keys.half_row(half_row) != 0) {
                press.first_seen.get_or_insert(now);
            }
        }
        let is_expected = self.last_look.is_some_and(|last| now - last < PATIENCE.max(2.0 * self.longest_wait));
        let (tap, lap, is_awaited) = (self.tap_length(), self.lap.clone(), !self.queued.is_empty());
        self.lift(now, |press| {
            let is_owed = match press.first_seen {
                None => true,
                Some(_) => !press.seen_by.is_empty() && lap.iter().any(|site| !press.seen_by.contains(site)),
            };
            let is_in_the_way = is_awaited && now - press.since > STALE && lap.is_empty();
            // BASIC looks for BREAK only at the end of a statement, however long that takes.
            let is_unheeded =
                press.stroke == Keystroke::Break && press.first_seen.is_none() && press.statements == statements;
            let has_lasted = now - press.first_seen.unwrap_or(press.since) >= tap;
            has_lasted && !is_unheeded && !(is_owed && is_expected && !is_in_the_way)
        });
        let before = self.down.len();
        self.admit(now);
        if let Some(site) = paused_at.filter(|_| self.down.len() > before) {
            self.note_sighting(site, now);
        }
    }

    /// Gives the keys that are down. A shift key counts only by itself: with another key it has chosen the character.
    pub fn keys(&self, now: Seconds) -> Keys {
        let keys = self.down.iter().fold(Keys::NONE, |keys, press| keys.with(matrix_keys(self.family, press.key)));
        let is_bare = keys == Keys::NONE && self.queued.is_empty() && !self.is_pausing && now >= self.typing_until;
        if is_bare { self.shifts } else { keys }
    }

    /// The arrows and the space bar are also the first joystick.
    pub fn joystick(&self) -> Joystick {
        let strokes = [Keystroke::Up, Keystroke::Down, Keystroke::Left, Keystroke::Right, Keystroke::Character(' ')];
        let [up, down, left, right, fire] = strokes.map(|stroke| self.down.iter().any(|press| press.stroke == stroke));
        Joystick { up, down, left, right, fire }
    }

    /// Says how long a quick tap lasts. The ZX81 is slow, and `IF INKEY$=""` is often followed by a second look.
    fn tap_length(&self) -> Seconds {
        if self.family == Family::Zx81 { 0.16 } else { 0.08 }
    }

    fn note_look(&mut self, now: Seconds) {
        let waited = self.last_look.replace(now).map_or(0.0, |last| now - last);
        self.longest_wait = waited.max(self.longest_wait * 0.9);
        self.typing_until = 0.0;
    }

    /// The program has come to a site. Taps that it has seen go up, and old ones too if it is outside the loop.
    fn arrive(&mut self, site: Site, now: Seconds) {
        self.note_look(now);
        let (in_lap, tap) = (self.lap.iter().position(|&other| other == site), self.tap_length());
        self.lift(now, |press| {
            let is_old = press.first_seen.map_or(now - press.since > STALE, |seen| now - seen > tap);
            press.seen_by.contains(&site) || in_lap.is_none() && is_old
        });
        self.queued.retain(|press| in_lap.is_some() || !press.released || now - press.since <= STALE + PATIENCE);
        self.lap.drain(..in_lap.map_or(usize::from(self.lap.len() == LONGEST_LAP), |at| at + 1));
        self.lap.push(site);
    }

    fn note_sighting(&mut self, site: Site, now: Seconds) {
        for press in &mut self.down {
            press.first_seen.get_or_insert(now);
            if !press.seen_by.contains(&site) {
                press.seen_by.push(site);
            }
        }
    }

    fn lift(&mut self, now: Seconds, is_done: impl Fn(&Press) -> bool) {
        if self.down.extract_if(.., |press| press.released && is_done(press)).count() > 0 {
            self.busy_until = now + GAP;
        }
    }

    /// Puts the next key down, unless it would hide a tap. Keys that are held go down together.
    fn admit(&mut self, now: Seconds) {
        while now >= self.busy_until.max(self.typing_until)
            && self.down.iter().all(|press| !press.released)
            && let Some(press) = self.queued.pop_front()
        {
            self.down.push(Press { since: now, statements: self.statements, ..press });
        }
    }
}

fn matrix_keys(family: Family, stroke: Keystroke) -> Keys {
    let typing = |character| Keys::typing(family, character).unwrap_or_default();
    match stroke {
        Keystroke::Character(character) => typing(character),
        Keystroke::Enter => Keys::ENTER,
        Keystroke::Left => typing('5'),
        Keystroke::Down => typing('6'),
        Keystroke::Up => typing('7'),
        Keystroke::Right => typing('8'),
        Keystroke::Edit => typing('1').with(Keys::SHIFT),
        Keystroke::Graphics => typing('9').with(Keys::SHIFT),
        Keystroke::Delete => typing('0').with(Keys::SHIFT),
        Keystroke::Break => Keys::breaking(family),
        _ => Keys::NONE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: Keystroke = Keystroke::Character('a');

    fn tap(queue: &mut KeyQueue, stroke: Keystroke, now: Seconds) {
        queue.press(stroke, now);
        queue.release(stroke);
    }

    /// Runs 2,000 frames of a loop with three INKEY$, one every `pace` frames. Gives the times that each saw a key.
    fn sightings(pace: u64, act: impl Fn(&mut KeyQueue, u64, Seconds)) -> [u32; 3] {
        let (mut queue, mut seen) = (KeyQueue::new(Family::Spectrum), [0; 3]);
        for frame in 0..2000 {
            let (now, statement) = (frame as f64 / 50.0, frame / pace);
            act(&mut queue, frame, now);
            queue.tick(0, statement, now);
            if frame % pace == 0 {
                queue.look((statement as u16 % 3, 1), statement, now);
                seen[statement as usize % 3] += u32::from(queue.keys(now) != Keys::NONE);
            }
        }
        seen
    }

    #[test]
    fn each_inkey_of_a_loop_sees_each_tap_once() {
        for (pace, when) in [(1, 500), (7, 503), (40, 521), (150, 610)] {
            let two_taps = |queue: &mut KeyQueue, frame, now| {
                if frame == when || frame == when + 1 {
                    tap(queue, A, now);
                }
            };
            assert_eq!(sightings(pace, two_taps), [2; 3], "a look every {pace} frames");
        }
    }

    #[test]
    fn a_held_key_is_down_until_released() {
        let hold = |queue: &mut KeyQueue, frame, now| match frame {
            300 => queue.press(A, now),
            600 => queue.release(A),
            _ => {}
        };
        assert_eq!(sightings(10, hold), [10; 3]);
    }

    #[test]
    fn a_tap_on_break_lasts_until_the_statement_ends() {
        let mut queue = KeyQueue::new(Family::Spectrum);
        tap(&mut queue, Keystroke::Break, 1.0);
        (50..500).for_each(|frame| queue.tick(0, 7, f64::from(frame) / 50.0));
        assert_eq!(queue.keys(10.0), Keys::breaking(Family::Spectrum));
        queue.tick(0, 8, 10.0);
        assert_eq!(queue.keys(10.0), Keys::NONE);
    }

    #[test]
    fn typing_ahead_reaches_the_next_input_but_a_pauses_key_does_not() {
        let mut queue = KeyQueue::new(Family::Zx81);
        assert_eq!(queue.next_stroke(5.0), None);
        queue.expect_typing(false, 5.0);
        tap(&mut queue, Keystroke::Character(' '), 5.1);
        queue.tick(0, 1, 5.2);
        assert_eq!((queue.keys(5.2), queue.next_stroke(5.5)), (Keys::NONE, Some(Keystroke::Character(' '))));

        queue.pause((20, 1), 2, true, 6.0);
        tap(&mut queue, A, 6.1);
        queue.tick(0, 2, 6.1);
        assert_ne!(queue.keys(6.1), Keys::NONE);
        assert_eq!(queue.next_stroke(6.15), None);
    }
}
