//! The screenshots, kept in a temporary file until the page is written, so that memory does not grow with them.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

pub struct Album(Mutex<File>);

/// Where a screenshot lies in the album.
#[derive(Clone, Copy)]
pub struct Picture {
    offset: u64,
    length: usize,
}

impl Album {
    pub fn new() -> Result<Self> {
        Ok(Self(Mutex::new(tempfile::tempfile().context("cannot make a temporary file for the screenshots")?)))
    }

    fn file(&self) -> MutexGuard<'_, File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, png: &[u8]) -> io::Result<Picture> {
        let mut file = self.file();
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(png).map(|()| Picture { offset, length: png.len() })
    }

    pub fn get(&self, Picture { offset, length }: Picture) -> io::Result<Vec<u8>> {
        let (mut file, mut png) = (self.file(), vec![0; length]);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut png).map(|()| png)
    }
}
