//! The programs in this folder, for the front ends to carry with them.

#![warn(missing_docs)]

macro_rules! demos {
    ($($name:literal)*) => { [$(Demo { name: $name, listing: include_str!(concat!($name, "/", $name, ".bas")) }),*] };
}

/// The programs that `sinclair demo` runs, and that the web page offers as examples.
pub const DEMOS: &[Demo] = &demos!("graveyard" "harbour" "greensleeves" "mandelbrot" "word-search" "geiger-counter" "hampsons-plane" "concentration" "light-pen-test");

/// Our stand-in for the lost printer driver that some TS2068 programs load.
pub const DRIVER: &[u8] = include_bytes!("driver/DRIVER.BIN");

/// The lines that two pages of the timexsinclair.com archive lost, reconstructed, each with its page's name.
pub const PATCHES: [(&str, &str); 2] = [
    ("zombies", include_str!("patches/zombies.patch.bas")),
    ("hiddenword", include_str!("patches/hiddenword.patch.bas")),
];

/// A bundled program.
#[derive(Clone, Copy, Debug)]
pub struct Demo {
    /// The name of its folder.
    pub name: &'static str,
    /// Its text, which opens with `# Title: what it is.` and names its machine.
    pub listing: &'static str,
}

impl Demo {
    /// Gives the name of its listing's file.
    pub fn file(&self) -> String {
        format!("{}.bas", self.name)
    }

    /// Gives its title, and a few words on what it is.
    pub fn heading(&self) -> (&'static str, &'static str) {
        let row = self.listing.lines().next().unwrap_or_default();
        row.trim_start_matches("# ").trim_end_matches('.').split_once(": ").unwrap_or_default()
    }

    /// Gives the name of its machine.
    pub fn machine(&self) -> &'static str {
        self.listing.lines().find_map(|row| row.strip_prefix("# machine: ")).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_demo_says_what_it_is() {
        for demo in super::DEMOS {
            let (title, about) = demo.heading();
            assert!(![title, about, demo.machine()].contains(&""), "{}", demo.name);
        }
    }
}
