//! Held keys, for a keyboard that reports no releases, as a terminal's does not.

use std::ops::Range;
use std::time::Duration;

use sinclair_interpreter::Keystroke;

use crate::platform::Event;

/// The same key again within this time is auto-repeat. Sooner, it was pasted.
const INTERVAL: Range<Duration> = Duration::from_millis(5)..Duration::from_millis(110);

/// Takes a key for a tap until auto-repeat shows that it is held, and then for down until the repeats stop.
#[derive(Default)]
pub struct AutoRepeat {
    last: Option<(Keystroke, Duration)>,
    down: Option<Keystroke>,
}

impl AutoRepeat {
    /// A key has arrived at this time.
    pub fn strike(&mut self, stroke: Keystroke, now: Duration) -> Vec<Event> {
        let last = self.last.replace((stroke, now));
        if self.down == Some(stroke) {
            return vec![Event::Repeat(stroke)];
        }
        let released = self.down.take().map(Event::Release);
        let is_repeat = last.is_some_and(|(last, at)| last == stroke && INTERVAL.contains(&now.saturating_sub(at)));
        self.down = is_repeat.then_some(stroke);
        let tapped = (!is_repeat).then_some(Event::Release(stroke));
        [released, Some(Event::Press(stroke)), tapped].into_iter().flatten().collect()
    }

    /// Releases the key that is down, if its repeats have stopped.
    pub fn expire(&mut self, now: Duration) -> Option<Event> {
        let has_stopped = self.last.is_some_and(|(_, at)| now >= at + INTERVAL.end);
        self.down.take_if(|_| has_stopped).map(Event::Release)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_repeat_holds_a_key_down() {
        let (mut held, key, at) = (AutoRepeat::default(), Keystroke::Left, Duration::from_millis);
        for tap in [0, 0, 400] {
            assert_eq!(held.strike(key, at(tap)), Event::tap(key));
        }
        assert_eq!(held.strike(key, at(430)), [Event::Press(key)]);
        assert_eq!(held.strike(key, at(460)), [Event::Repeat(key)]);
        assert_eq!([500, 600, 700].map(|time| held.expire(at(time))), [None, Some(Event::Release(key)), None]);
    }
}
