//! Letting time go by: the host's turns, the frame interrupt, and waits.

use sinclair_machine::Machine;

use super::{Reentry, System};
use crate::host::{Context, End, Event, Host, Polled};
use crate::stop::Result;
use crate::store::Events;

impl<R: Reentry> System<R> {
    /// Allows so many more statements and T-states.
    pub fn set_budget(&mut self, statements: u64, t_states: u64) {
        self.schedule.set_budget(&self.store.machine, statements, t_states);
        self.refresh_deadline();
    }

    /// Asks the host when it next wants a call.
    pub fn refresh_deadline(&mut self) {
        self.call_host(true, |_, _| ());
    }

    /// Calls the host, and takes in what it did to the machine. `typed` is as for [`super::scan_keyboard`].
    pub(crate) fn call_host<T>(&mut self, typed: bool, call: impl FnOnce(&mut dyn Host, &mut Context) -> T) -> T {
        self.update_frames();
        let answer = self.schedule.call_host(&mut *self.host, &mut self.store.machine, self.run.position(), call);
        // Code that keeps the ROM's interrupt away may have other uses for the system variables.
        if !self.schedule.frames.is_running_code() || self.schedule.frames.rom_counts(&self.store.machine) {
            self.note_keys(typed);
        }
        self.store.note_writes();
        self.set_alarms();
        answer
    }

    /// Does what the ROM's interrupt does about any keys that have moved.
    pub fn note_keys(&mut self, typed: bool) {
        if let Some(pressed) = self.schedule.take_key_change(&self.store.machine) {
            super::scan_keyboard(&mut self.store, pressed, typed);
        }
    }

    pub fn set_alarms(&mut self) {
        self.schedule.set_alarms(&mut self.store.machine);
        if self.store.is_break_down() || self.store.events.has(Events::MEMORY_TIGHT) || !self.settings.caches {
            self.schedule.make_due();
        }
    }

    /// Gives the host its turn if that is due. Anything that can take long calls this.
    #[inline]
    pub fn check_alarm(&mut self) -> Result<()> {
        if self.store.machine.clock.is_ringing() { self.answer_alarm() } else { Ok(()) }
    }

    #[cold]
    fn answer_alarm(&mut self) -> Result<()> {
        if self.schedule.is_out_of_time(&self.store.machine) {
            return Err(End::Timeout.into());
        }
        self.update_frames();
        if self.schedule.frames.has_interrupt_handler(&self.store.machine) {
            R::call_interrupt_handler(self)?;
        }
        self.set_alarms();
        if self.store.machine.clock.now() >= self.schedule.host_deadline().time { self.tick(false) } else { Ok(()) }
    }

    #[cold]
    pub fn tick(&mut self, is_between_statements: bool) -> Result<()> {
        let flow = self.call_host(true, |host, context| {
            context.is_between_statements = is_between_statements;
            host.tick(context)
        });
        if flow.is_break() { Err(End::Interrupted.into()) } else { Ok(()) }
    }

    /// Counts the frames that have gone by since FRAMES was last brought up to date.
    pub fn update_frames(&mut self) {
        if let Some(frames) = self.schedule.frames.take_elapsed(&self.store.machine) {
            super::count_frames(&mut self.store, frames, self.schedule.frames.is_running_code());
        }
    }

    pub fn wait(&mut self, t_states: u64) -> Result<()> {
        self.wait_until(self.store.machine.clock.now().saturating_add(t_states), |_| false)
    }

    fn wait_until(&mut self, time: u64, is_over: impl Fn(&Machine) -> bool) -> Result<()> {
        while self.store.machine.clock.now() < time && !is_over(&self.store.machine) {
            if time == u64::MAX && !self.schedule.has_deadline() {
                return Err(End::Waiting.into());
            }
            let until = time.min(self.store.machine.clock.alarm());
            self.store.machine.clock.wait(until.saturating_sub(self.store.machine.clock.now()).max(1));
            self.check_alarm()?;
        }
        Ok(())
    }

    /// Waits so many frames, or for good, unless a key goes down. Gives the frames that passed.
    pub fn pause(&mut self, frames: Option<u64>) -> Result<u64> {
        let (frame, presses) = (self.store.model().frame_length(), self.store.machine.keyboard.presses());
        let first = self.store.machine.clock.now() / frame;
        self.notice(Event::Pause(frames));
        let key_may_come = self.call_host(false, |host, context| host.pause(frames.is_none(), context));
        let is_pressed = move |machine: &Machine| machine.keyboard.presses() != presses;
        if frames.is_none() && !key_may_come && !is_pressed(&self.store.machine) {
            return Err(End::Waiting.into());
        }
        self.wait_until(frames.map_or(u64::MAX, |frames| (first + frames) * frame), is_pressed)?;
        self.update_frames();
        Ok(self.store.machine.clock.now() / frame - first)
    }

    /// Tells a host that steps through machine code that an instruction is about to run.
    pub fn show_instruction(&mut self) -> Result<()> {
        let flow = self.call_host(true, |host, context| host.instruction(context));
        if flow.is_break() { Err(End::Interrupted.into()) } else { Ok(()) }
    }

    pub fn poll(&mut self, device: Polled) {
        self.call_host(false, |host, context| host.poll(device, context));
    }
}
