//! Lines that may be too many to review. A generous start and the end are kept, and a digest stands for the rest.

use std::collections::VecDeque;

use sha1_smol::Sha1;

const END: usize = 20;
/// Comes before a length that depends on the speed of BASIC, and so is compared only roughly.
pub const ROUGHLY: &str = " for about ";

#[derive(Clone)]
pub struct Log {
    most: usize,
    start: Vec<String>,
    end: VecDeque<String>,
    skipped: u64,
    hash: Sha1,
}

impl Log {
    /// Keeps the first `most` lines.
    pub fn new(most: usize) -> Self {
        Self { most, start: Vec::new(), end: VecDeque::new(), skipped: 0, hash: Sha1::new() }
    }

    pub fn is_full(&self) -> bool {
        self.start.len() == self.most
    }

    pub fn push(&mut self, line: String) {
        if !self.is_full() {
            return self.start.push(line);
        }
        self.end.push_back(line);
        if self.end.len() > END
            && let Some(line) = self.end.pop_front()
        {
            self.skipped += 1;
            self.hash.update(split_length(&line).map_or(line.trim_end(), |(sound, _)| sound).as_bytes());
            self.hash.update(b"\n");
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let gap = (self.skipped > 0).then(|| format!("... {} lines with digest {}", self.skipped, digest(&self.hash)));
        self.start.iter().cloned().chain(gap).chain(self.end.iter().cloned()).collect()
    }
}

pub fn digest(hash: &Sha1) -> String {
    hash.digest().to_string()[..12].to_owned()
}

/// Gives a sound and its rough length in seconds. A program's own text always follows a bar, and is never taken for
/// one.
pub fn split_length(line: &str) -> Option<(&str, f64)> {
    let (sound, length) = line.split_once(ROUGHLY).filter(|_| !line.contains('|'))?;
    Some((sound, length.strip_suffix(" s")?.parse().ok()?))
}
