//! The window: the picture at a whole-number scale, the host's keys, and the mouse as light pen.

mod canvas;
mod keys;

use std::num::NonZero;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use sinclair_frontend::keys::HeldKeys;
use sinclair_frontend::platform::{Control, Event, Status};
use sinclair_machine::{Frame, Machine};
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{ModifiersState, PhysicalKey};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::WindowId;

use self::canvas::Canvas;
use super::Screen;
use crate::output;

type Surface = softbuffer::Surface<Rc<winit::window::Window>, Rc<winit::window::Window>>;

pub struct Window {
    /// It has to be dropped before the loop.
    state: State,
    event_loop: EventLoop<()>,
}

#[derive(Default)]
struct State {
    first_scale: u8,
    /// It is made in the first turn of the event loop.
    surface: Option<Result<Surface>>,
    title: String,
    /// What the window shows, unless it needs painting again.
    shown: Option<(Frame, Status)>,
    held: HeldKeys<PhysicalKey>,
    modifiers: ModifiersState,
    pointer: Option<PhysicalPosition<f64>>,
    events: Vec<Event>,
}

impl Window {
    pub fn open(scale: u8) -> Result<Self> {
        // winit would panic without it.
        #[cfg(target_os = "linux")]
        anyhow::ensure!(
            std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
                || xkbcommon_dl::x11::xkbcommon_x11_option().is_some(),
            "a window on X11 needs the library libxkbcommon-x11"
        );
        let mut builder = EventLoop::builder();
        // The menu's Cmd-Q would end the process before it had written its files.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        // Its errors start with a place in its own source.
        let event_loop =
            builder.build().map_err(|error| anyhow!("{}", error.to_string().rsplit(": ").next().unwrap_or("")))?;
        let mut window = Self { state: State { first_scale: scale, ..State::default() }, event_loop };
        window.pump();
        window.state.surface = Some(Ok(window.state.surface.take().context("the window did not open")??));
        Ok(window)
    }

    fn pump(&mut self) {
        if let PumpStatus::Exit(_) = self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.state) {
            self.state.events.push(Event::Control(Control::Quit));
        }
    }
}

impl Screen for Window {
    fn exchange(&mut self, machine: &Machine, status: &Status) -> Result<Vec<Event>> {
        self.pump();
        let State { surface: Some(Ok(surface)), title, shown, pointer, events, .. } = &mut self.state else {
            return Err(anyhow!("the window has gone"));
        };
        let wanted =
            format!("{} - sinclair ({})", output::printable(&status.title), status.mode().unwrap_or("F1 for keys"));
        if wanted != *title {
            surface.window().set_title(&wanted);
            *title = wanted;
        }
        let PhysicalSize { width, height } = surface.window().inner_size();
        let canvas = Canvas::new(width as usize, height as usize);
        // A ZX81 that stands still in FAST mode would show nothing.
        let picture = (if status.paused { machine.unblanked_frame() } else { machine.frame() }, status.clone());
        if let Some((width, height)) = NonZero::new(width).zip(NonZero::new(height))
            && shown.as_ref() != Some(&picture)
        {
            surface.resize(width, height).map_err(failure)?;
            let mut buffer = surface.buffer_mut().map_err(failure)?;
            canvas.paint(&mut buffer, &picture.0, status);
            buffer.present().map_err(failure)?;
            *shown = Some(picture);
        }
        events.push(Event::Point(pointer.and_then(|at| canvas.cell_at(at.x, at.y))));
        Ok(std::mem::take(events))
    }

    fn help_hides_picture(&self) -> bool {
        true
    }
}

fn failure(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}

impl State {
    fn create(&self, event_loop: &ActiveEventLoop) -> Result<Surface> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let scale = u32::from(self.first_scale) * monitor.map_or(1, |it| it.scale_factor() as u32).max(1);
        let size = PhysicalSize::new(Frame::WIDTH as u32 * scale, Frame::HEIGHT as u32 * scale);
        let attributes = winit::window::Window::default_attributes().with_title("sinclair").with_inner_size(size);
        let window = Rc::new(event_loop.create_window(attributes)?);
        Surface::new(&softbuffer::Context::new(window.clone()).map_err(failure)?, window).map_err(failure)
    }
}

impl ApplicationHandler for State {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            self.surface = Some(self.create(event_loop));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.events.push(Event::Control(Control::Quit)),
            WindowEvent::RedrawRequested | WindowEvent::Resized(_) => self.shown = None,
            WindowEvent::CursorMoved { position, .. } => self.pointer = Some(position),
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::Focused(false) => self.events.extend(self.held.release_all()),
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                self.events.push(keys::shifts(self.modifiers));
            }
            // The Enter that started the command may still be down as the window gets the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.events.extend(keys::translate(&event, self.modifiers, &mut self.held));
            }
            _ => {}
        }
    }
}
