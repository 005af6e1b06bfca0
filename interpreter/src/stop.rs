//! The ways in which a statement can end.

use sinclair_language::number::Fault;
use sinclair_language::report::Report;

use crate::host::{Crash, End};

/// Why a statement did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Report(Report),
    End(End),
    /// The machine goes back to the editor with no report, as after NEW.
    Restart,
    /// Machine code has cut the statement short, and the system variables say what comes next.
    CutShort,
}

pub(crate) type Result<T, E = Stop> = std::result::Result<T, E>;

impl From<Report> for Stop {
    fn from(report: Report) -> Self {
        Self::Report(report)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Report(fault.into())
    }
}

impl From<Crash> for Stop {
    fn from(crash: Crash) -> Self {
        Self::End(End::Crash(crash))
    }
}

impl From<End> for Stop {
    fn from(end: End) -> Self {
        Self::End(end)
    }
}

/// Where a finished statement leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Next,
    NextLine,
    /// Statement 0 is the start of that line or of the next that exists.
    Jump {
        line: u16,
        statement: u8,
    },
}
