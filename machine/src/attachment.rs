//! The add-ons that are built in, and known by name.

use std::fmt;
use std::str::FromStr;

use crate::{Family, LightPen, Machine, Model};

/// An add-on that is built in, but not fitted unless asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attachment {
    /// These are the Zebra light pen and the sound port at 9000, for the ZX81 and TS1000.
    LightPen,
    /// This is the Kempston joystick interface on port 31, for the Spectrum and TS2068.
    Kempston,
}

/// Why an add-on cannot be fitted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AttachmentError {
    /// No add-on has this name.
    #[error("no add-on is called \"{0}\"; the add-ons are kempston and light-pen")]
    Unknown(String),
    /// It was made for another machine.
    #[error("the {0} add-on does not fit a {1}")]
    WrongModel(Attachment, Model),
}

impl Attachment {
    /// Gives the name that the command line and `# attach:` use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::LightPen => "light-pen",
            Self::Kempston => "kempston",
        }
    }
}

impl fmt::Display for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Attachment {
    type Err = AttachmentError;

    fn from_str(name: &str) -> Result<Self, AttachmentError> {
        let all = [Self::LightPen, Self::Kempston];
        let found = all.into_iter().find(|attachment| attachment.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| AttachmentError::Unknown(name.to_owned()))
    }
}

impl Machine {
    /// Fits a built-in add-on.
    pub fn fit(&mut self, attachment: Attachment) -> Result<(), AttachmentError> {
        match (attachment, self.model.family()) {
            (Attachment::LightPen, Family::Zx81) => self.light_pen = Some(LightPen::default()),
            (Attachment::Kempston, Family::Spectrum) => self.has_kempston = true,
            _ => return Err(AttachmentError::WrongModel(attachment, self.model)),
        }
        Ok(())
    }

    /// Says whether any port reads the [`joysticks`](Self::joysticks).
    pub fn has_joystick(&self) -> bool {
        self.has_kempston || self.model.has_joystick_ports()
    }
}
