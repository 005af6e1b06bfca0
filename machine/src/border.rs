//! The border's stripes: each part of it has the colour that port 254 held when the beam last passed there.
//!
//! Changes are only noted as they come, and nothing is drawn until a picture is asked for. A lone change shows whole at
//! once, so that a picture taken just after BORDER is not half one colour.

use std::collections::VecDeque;

use crate::{Frame, Machine};

/// The beam draws two pixels in a T-state, and the ULA takes a new border colour for every eight.
const PIXELS_IN_STEP: usize = 8;
const STEP_LENGTH: u64 = 4;

/// The changes of the last frame, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct BorderChanges(VecDeque<Change>);

#[derive(Clone, Debug)]
struct Change {
    time: u64,
    colour_before: u8,
}

impl Machine {
    pub(crate) fn set_border(&mut self, colour: u8) {
        let colour_before = std::mem::replace(&mut self.border, colour);
        if colour != colour_before {
            let (time, frame_length) = (self.clock.now(), self.model.frame_length());
            let changes = &mut self.border_changes.0;
            while changes.pop_front_if(|change| change.time + frame_length <= time).is_some() {}
            changes.push_back(Change { time, colour_before });
        }
    }

    /// Gives the whole border its present colour, as a frame with no change would.
    pub fn settle_border(&mut self) {
        self.border_changes.0.clear();
    }

    /// Paints the stripes of the last frame's time over all of `pixels`, if there are any.
    pub(crate) fn paint_stripes(&self, pixels: &mut [u8]) {
        let (now, frame_length, changes) = (self.clock.now(), self.model.frame_length(), &self.border_changes.0);
        let has_stripes = changes.iter().nth_back(1).is_some_and(|change| change.time + frame_length > now);
        let Some(paper_start) = self.model.first_contended().filter(|_| has_stripes) else { return };
        let line_length = u64::from(self.model.line_length());
        let corner = paper_start - Frame::BORDER_HEIGHT as u64 * line_length - Frame::BORDER_WIDTH as u64 / 2;
        for (y, row) in (0..).zip(pixels.chunks_mut(Frame::WIDTH)) {
            for (x, step) in (0..).zip(row.chunks_mut(PIXELS_IN_STEP)) {
                let phase = corner + y * line_length + x * STEP_LENGTH;
                let drawn_at = now.saturating_sub((now + frame_length - phase) % frame_length);
                let next = changes.get(changes.partition_point(|change| change.time <= drawn_at));
                step.fill(next.map_or(self.border, |change| change.colour_before) & 7);
            }
        }
    }
}
