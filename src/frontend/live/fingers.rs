//! From the user's keys to the machine's: strokes for the editor, and the key matrix for a running program.
//!
//! A key that the user holds is down for just that long. A short tap could fall between two looks of a slow loop, so
//! it stays down until each INKEY$ and PAUSE of that loop has seen it once, or its port has been read. Taps take
//! turns, and what is typed just after an answer or command is kept for the next one.

use std::collections::VecDeque;

use sinclair_interpreter::Keystroke;
use sinclair_machine::{Family, Joystick, Keys};

/// In seconds of the machine's time, like all times here.
type Seconds = f64;

/// Between one tap and the next: long enough for a scan to find no key.
const GAP: Seconds = 0.04;
/// How long keys are kept for the editor when it may be about to ask again.
const TYPE_AHEAD: Seconds = 1.0;
/// The same at the command line, where a ZX81 takes some seconds to list the program after each line.
const COMMAND_TYPE_AHEAD: Seconds = 10.0;
/// How long, at the least, a program that has looked at the keyboard is expected to look again.
const PATIENCE: Seconds = 2.0;
/// A tap that has waited this long was not meant for whatever comes next.
const STALE: Seconds = 1.0;
const MOST_QUEUED: usize = 4096;
const LONGEST_LAP: usize = 64;

/// The line and statement of an INKEY$ or a PAUSE.
pub type Site = (u16, u8);

struct Touch {
    stroke: Keystroke,
    /// When the user pressed it, and then when it reached the matrix.
    since: Seconds,
    released: bool,
    first_seen: Option<Seconds>,
    seen_by: Vec<Site>,
}

pub struct Fingers {
    family: Family,
    queued: VecDeque<Touch>,
    down: Vec<Touch>,
    shifts: Keys,
    /// The sites of the loop that is running, in the order of their last looks.
    lap: Vec<Site>,
    /// The last look: its site, and the count of statements then.
    looking: Option<(Site, u64)>,
    is_pausing: bool,
    last_look: Option<Seconds>,
    /// The longest time between looks, of late.
    longest_wait: Seconds,
    /// No key goes down before this.
    busy_until: Seconds,
    /// Until then keys are kept for the editor, unless the program looks for one.
    typing_until: Seconds,
    statements: u64,
}

impl Fingers {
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
        let touch = Touch { stroke, since: now, released: false, first_seen: None, seen_by: Vec::new() };
        if stroke == Keystroke::Break {
            // BREAK waits for nothing, and a ZX81 sees it only if it is the one key down.
            (self.queued, self.down, self.typing_until) = (VecDeque::from([touch]), Vec::new(), 0.0);
        } else if self.queued.len() < MOST_QUEUED {
            self.queued.push_back(touch);
        }
    }

    /// The host's auto-repeat is for the editor alone.
    pub fn repeat(&mut self, stroke: Keystroke, now: Seconds) {
        if now < self.typing_until {
            self.press(stroke, now);
        }
    }

    pub fn release(&mut self, stroke: Keystroke) {
        let touches = self.down.iter_mut().chain(&mut self.queued);
        touches.filter(|touch| touch.stroke == stroke).for_each(|touch| touch.released = true);
    }

    pub fn hold_shifts(&mut self, caps: bool, symbol: bool) {
        let key = |is_down: bool, key| if is_down { key } else { Keys::NONE };
        self.shifts = key(caps, Keys::SHIFT).with(key(symbol && self.family == Family::Spectrum, Keys::SYMBOL_SHIFT));
    }

    /// The editor wants a key.
    pub fn next_stroke(&mut self, now: Seconds) -> Option<Keystroke> {
        let is_unused = |touch: &Touch| touch.first_seen.is_none() && now - touch.since < STALE;
        let unused = self.down.drain(..).filter(|touch| is_unused(touch) && touch.stroke != Keystroke::Break);
        unused.rev().for_each(|touch| self.queued.push_front(touch));
        (self.lap, self.looking, self.is_pausing, self.last_look) = (Vec::new(), None, false, None);
        self.queued.pop_front().map(|touch| touch.stroke)
    }

    /// The editor may soon ask for a key.
    pub fn expect_typing(&mut self, is_command: bool, now: Seconds) {
        if self.last_look.is_none() {
            self.typing_until = now + if is_command { COMMAND_TYPE_AHEAD } else { TYPE_AHEAD };
        }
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
            let unseen = self.down.extract_if(.., |touch| touch.released).filter(|touch| touch.first_seen.is_none());
            unseen.collect::<Vec<_>>().into_iter().rev().for_each(|touch| self.queued.push_front(touch));
            self.lap = vec![site];
        }
        self.down.iter_mut().filter(|touch| touch.first_seen.is_some()).for_each(|touch| touch.seen_by.push(site));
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
        for touch in &mut self.down {
            let keys = matrix_keys(self.family, touch.stroke);
            if (0..8).any(|half_row| half_rows >> half_row & 1 != 0 && keys.half_row(half_row) != 0) {
                touch.first_seen.get_or_insert(now);
            }
        }
        let is_expected = self.last_look.is_some_and(|last| now - last < PATIENCE.max(2.0 * self.longest_wait));
        let (tap, lap, is_awaited) = (self.tap_length(), self.lap.clone(), !self.queued.is_empty());
        self.lift(now, |touch| {
            let is_owed = match touch.first_seen {
                None => true,
                Some(_) => !touch.seen_by.is_empty() && lap.iter().any(|site| !touch.seen_by.contains(site)),
            };
            let is_in_the_way = is_awaited && now - touch.since > STALE && lap.is_empty();
            now - touch.first_seen.unwrap_or(touch.since) >= tap && !(is_owed && is_expected && !is_in_the_way)
        });
        let before = self.down.len();
        self.admit(now);
        if let Some(site) = paused_at.filter(|_| self.down.len() > before) {
            self.note_sighting(site, now);
        }
    }

    /// The keys that are down. A shift key counts only by itself: with another key it has chosen the character.
    pub fn keys(&self, now: Seconds) -> Keys {
        let keys = self.down.iter().fold(Keys::NONE, |keys, touch| keys.with(matrix_keys(self.family, touch.stroke)));
        let is_bare = keys == Keys::NONE && self.queued.is_empty() && !self.is_pausing && now >= self.typing_until;
        if is_bare { self.shifts } else { keys }
    }

    /// The arrows and the space bar are also the first joystick.
    pub fn joystick(&self) -> Joystick {
        let strokes = [Keystroke::Up, Keystroke::Down, Keystroke::Left, Keystroke::Right, Keystroke::Character(' ')];
        let [up, down, left, right, fire] = strokes.map(|stroke| self.down.iter().any(|touch| touch.stroke == stroke));
        Joystick { up, down, left, right, fire }
    }

    /// What a quick tap lasts. The ZX81 is slow, and `IF INKEY$=""` is often followed by a second look.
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
        self.lift(now, |touch| {
            let is_old = touch.first_seen.map_or(now - touch.since > STALE, |seen| now - seen > tap);
            touch.seen_by.contains(&site) || in_lap.is_none() && is_old
        });
        self.queued.retain(|touch| in_lap.is_some() || !touch.released || now - touch.since <= STALE + PATIENCE);
        self.lap.drain(..in_lap.map_or(usize::from(self.lap.len() == LONGEST_LAP), |at| at + 1));
        self.lap.push(site);
    }

    fn note_sighting(&mut self, site: Site, now: Seconds) {
        for touch in &mut self.down {
            touch.first_seen.get_or_insert(now);
            if !touch.seen_by.contains(&site) {
                touch.seen_by.push(site);
            }
        }
    }

    fn lift(&mut self, now: Seconds, is_done: impl Fn(&Touch) -> bool) {
        if self.down.extract_if(.., |touch| touch.released && is_done(touch)).count() > 0 {
            self.busy_until = now + GAP;
        }
    }

    /// Puts the next key down, unless it would hide a tap. Keys that are held go down together.
    fn admit(&mut self, now: Seconds) {
        while now >= self.busy_until.max(self.typing_until)
            && self.down.iter().all(|touch| !touch.released)
            && let Some(touch) = self.queued.pop_front()
        {
            self.down.push(Touch { since: now, ..touch });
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

    fn tap(fingers: &mut Fingers, stroke: Keystroke, now: Seconds) {
        fingers.press(stroke, now);
        fingers.release(stroke);
    }

    /// Runs 2,000 frames of a loop with three INKEY$, one every `pace` frames. Gives the times that each saw a key.
    fn sightings(pace: u64, act: impl Fn(&mut Fingers, u64, Seconds)) -> [u32; 3] {
        let (mut fingers, mut seen) = (Fingers::new(Family::Spectrum), [0; 3]);
        for frame in 0..2000 {
            let (now, statement) = (frame as f64 / 50.0, frame / pace);
            act(&mut fingers, frame, now);
            fingers.tick(0, statement, now);
            if frame % pace == 0 {
                fingers.look((statement as u16 % 3, 1), statement, now);
                seen[statement as usize % 3] += u32::from(fingers.keys(now) != Keys::NONE);
            }
        }
        seen
    }

    #[test]
    fn each_inkey_of_a_loop_sees_each_tap_once() {
        for (pace, when) in [(1, 500), (7, 503), (40, 521), (150, 610)] {
            let two_taps = |fingers: &mut Fingers, frame, now| {
                if frame == when || frame == when + 1 {
                    tap(fingers, A, now);
                }
            };
            assert_eq!(sightings(pace, two_taps), [2; 3], "a look every {pace} frames");
        }
    }

    #[test]
    fn a_held_key_is_down_until_released() {
        let hold = |fingers: &mut Fingers, frame, now| match frame {
            300 => fingers.press(A, now),
            600 => fingers.release(A),
            _ => {}
        };
        assert_eq!(sightings(10, hold), [10; 3]);
    }

    #[test]
    fn typing_ahead_reaches_the_next_input_but_a_pauses_key_does_not() {
        let mut fingers = Fingers::new(Family::Zx81);
        assert_eq!(fingers.next_stroke(5.0), None);
        fingers.expect_typing(false, 5.0);
        tap(&mut fingers, Keystroke::Character(' '), 5.1);
        fingers.tick(0, 1, 5.2);
        assert_eq!((fingers.keys(5.2), fingers.next_stroke(5.5)), (Keys::NONE, Some(Keystroke::Character(' '))));

        fingers.pause((20, 1), 2, true, 6.0);
        tap(&mut fingers, A, 6.1);
        fingers.tick(0, 2, 6.1);
        assert_ne!(fingers.keys(6.1), Keys::NONE);
        assert_eq!(fingers.next_stroke(6.15), None);
    }
}
