//! Sinclair BASIC as the ROMs ran it, without a ROM.

#![allow(dead_code)]

mod keyword;
mod number;
