//! The console's events, on Windows. An event that nothing listens for ends the process, as Ctrl-Break always does.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Waker};

use tokio::signal::windows::{CtrlC, CtrlClose, ctrl_c, ctrl_close};

struct Listeners {
    interrupt: Option<CtrlC>,
    breaking: Option<CtrlC>,
    closing: Option<CtrlClose>,
    is_raised: bool,
}

fn listeners() -> MutexGuard<'static, Listeners> {
    static LISTENERS: Mutex<Listeners> =
        Mutex::new(Listeners { interrupt: None, breaking: None, closing: None, is_raised: false });
    LISTENERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_pressed(listener: &mut CtrlC) -> bool {
    listener.poll_recv(&mut Context::from_waker(Waker::noop())).is_ready()
}

/// From now on Ctrl-C only makes `is_raised` true.
pub fn catch() -> io::Result<()> {
    listeners().interrupt = Some(ctrl_c()?);
    catch_hang_up()
}

/// From now on Ctrl-C is BREAK, and only makes `take_break` true.
pub fn catch_all_but_break() -> io::Result<()> {
    listeners().breaking = Some(ctrl_c()?);
    catch_hang_up()
}

/// From now on the console's closing makes `is_raised` true. Windows then allows five seconds to finish in.
pub fn catch_hang_up() -> io::Result<()> {
    listeners().closing.get_or_insert(ctrl_close()?);
    Ok(())
}

/// Says whether Ctrl-C has been pressed since the last call.
pub fn take_break() -> bool {
    listeners().breaking.as_mut().is_some_and(is_pressed)
}

pub fn is_raised() -> bool {
    let Listeners { interrupt, closing, is_raised, .. } = &mut *listeners();
    let is_closed = |it: &mut CtrlClose| it.poll_recv(&mut Context::from_waker(Waker::noop())).is_ready();
    *is_raised |= interrupt.take_if(is_pressed).is_some() || closing.as_mut().is_some_and(is_closed);
    *is_raised
}

/// Runs something that may block, and so could not notice Ctrl-C. One that comes meanwhile ends the process.
pub fn uncaught<T>(wait: impl FnOnce() -> T) -> T {
    let was_listening = !is_raised() && listeners().interrupt.take().is_some();
    let result = wait();
    listeners().interrupt = ctrl_c().ok().filter(|_| was_listening);
    result
}
