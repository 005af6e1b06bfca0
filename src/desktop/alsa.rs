//! ALSA playback, with `libasound.so.2` opened at run time so that building needs no headers.

#![allow(unsafe_code, reason = "calls into a C library")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use libloading::Library;

const PLAYBACK: c_int = 0;
const NATIVE_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY: Duration = Duration::from_millis(60);
const BLOCK: usize = 512;

type Handle = *mut c_void;
type SetErrorHandler = unsafe extern "C" fn(extern "C" fn()) -> c_int;
type Open = unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Handle, *const i16, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Handle, c_int, c_int) -> c_int;

/// The default device. It stays open for as long as the process lives.
struct Pcm {
    handle: Handle,
    write: Write,
    recover: Recover,
}

// SAFETY: a PCM handle may be used from any one thread at a time.
unsafe impl Send for Pcm {}

/// Takes the place of the handler that prints ALSA's own errors.
extern "C" fn keep_quiet() {}

impl Pcm {
    fn open(sample_rate: u32) -> Result<Self> {
        // SAFETY: the types above are the functions' own in alsa/pcm.h and alsa/error.h, where a handler's caller
        // clears away the arguments that it ignores. The library is never unloaded, so the pointers stay good.
        unsafe {
            let library = Box::leak(Box::new(Library::new("libasound.so.2").ok().context("ALSA is not installed")?));
            library.get::<SetErrorHandler>(b"snd_lib_error_set_handler")?(keep_quiet);
            let mut handle = std::ptr::null_mut();
            let opened = library.get::<Open>(b"snd_pcm_open")?(&mut handle, c"default".as_ptr(), PLAYBACK, 0);
            ensure!(opened >= 0, "there is no sound device");
            let set_params = library.get::<SetParams>(b"snd_pcm_set_params")?;
            let set = set_params(handle, NATIVE_S16, INTERLEAVED, 1, sample_rate, 1, LATENCY.as_micros() as c_uint);
            ensure!(set >= 0, "the sound device can't play at {sample_rate} Hz");
            Ok(Self { handle, write: *library.get(b"snd_pcm_writei")?, recover: *library.get(b"snd_pcm_recover")? })
        }
    }

    /// Waits for room. False if the device has gone.
    fn write(&self, block: &[i16]) -> bool {
        // SAFETY: the handle is open, for one channel of 16 bits, so `block` holds `block.len()` frames.
        unsafe {
            let written = (self.write)(self.handle, block.as_ptr(), block.len() as c_ulong);
            written >= 0 || (self.recover)(self.handle, written as c_int, 1) >= 0
        }
    }
}

/// Plays mono samples on a thread of its own, until they end.
pub fn play(samples: impl Iterator<Item = f32> + Send + 'static, sample_rate: u32) -> Result<JoinHandle<()>> {
    let pcm = Pcm::open(sample_rate)?;
    let block_time = Duration::from_secs(BLOCK as u64) / sample_rate;
    let mut levels = samples.map(|sample| (sample * f32::from(i16::MAX)) as i16);
    Ok(thread::spawn(move || {
        loop {
            let (start, block) = (Instant::now(), levels.by_ref().take(BLOCK).collect::<Vec<_>>());
            if block.is_empty() || !pcm.write(&block) {
                return;
            }
            // A null device never makes a write wait.
            thread::sleep((block_time / 2).saturating_sub(start.elapsed()));
        }
    }))
}
