//! The window: the picture at a whole-number scale, the host's keys, and the mouse as light pen.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use minifb::{InputCallback, Key, MouseMode, ScaleMode, UseGPU, WindowOptions};
use sinclair_frontend::picture;
use sinclair_frontend::platform::{Control, Event, KEYS, Status};
use sinclair_interpreter::Keystroke;
use sinclair_machine::{Frame, Machine, Model};

use super::Screen;
use crate::output;

/// An unchanged picture is sent again this often, since minifb does not say when the window has been uncovered.
const REPAINT: Duration = Duration::from_millis(250);

pub struct Window {
    window: minifb::Window,
    inputs: Receiver<Input>,
    keys: HostKeys,
    title: String,
    shown: Option<(Frame, (usize, usize))>,
    shown_at: Instant,
    pixels: Vec<u32>,
}

/// In the order that they happened: a key's character follows its press.
enum Input {
    Key(Key, bool),
    Character(char),
}

struct Forward(Sender<Input>);

impl InputCallback for Forward {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code).filter(|character| !character.is_control()) {
            let _ = self.0.send(Input::Character(character));
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        let _ = self.0.send(Input::Key(key, down));
    }
}

impl Window {
    pub fn open(scale: u8) -> Result<Self> {
        let (width, height) = (Frame::WIDTH * usize::from(scale), Frame::HEIGHT * usize::from(scale));
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::Center,
            use_gpu: UseGPU::Disabled,
            ..WindowOptions::default()
        };
        let mut window = minifb::Window::new("sinclair", width, height, options)?;
        let (sender, inputs) = channel();
        window.set_input_callback(Box::new(Forward(sender)));
        window.set_target_fps(0);
        let (keys, title, shown_at) = (HostKeys::default(), String::new(), Instant::now());
        Ok(Self { window, inputs, keys, title, shown: None, shown_at, pixels: Vec::new() })
    }

    fn scale(&self) -> usize {
        let (width, height) = self.window.get_size();
        (width / Frame::WIDTH).min(height / Frame::HEIGHT).max(1)
    }

    fn show(&mut self, frame: Frame) -> Result<()> {
        let (scale, picture) = (self.scale(), (frame, self.window.get_size()));
        if self.shown.as_ref() != Some(&picture) {
            let colours = Frame::PALETTE.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
            let [red, green, blue] = Frame::PALETTE[usize::from(picture.0.pixels()[0])];
            self.window.set_background_color(red, green, blue);
            self.pixels = picture::enlarged(&picture.0, scale, |colour| colours[usize::from(colour % 16)]);
            self.shown = Some(picture);
        } else if self.shown_at.elapsed() < REPAINT {
            self.window.update();
            return Ok(());
        }
        self.shown_at = Instant::now();
        Ok(self.window.update_with_buffer(&self.pixels, Frame::WIDTH * scale, Frame::HEIGHT * scale)?)
    }

    fn cell_under_mouse(&self) -> Option<(u8, u8)> {
        let ((x, y), (width, height)) = (self.window.get_mouse_pos(MouseMode::Discard)?, self.window.get_size());
        let cell = |at: f32, size: usize, cells: f32| {
            let cell = (at - size as f32 / 2.0) / (8 * self.scale()) as f32 + cells / 2.0;
            (0.0..cells).contains(&cell).then_some(cell as u8)
        };
        cell(y, height, 24.0).zip(cell(x, width, 32.0))
    }
}

impl Screen for Window {
    fn exchange(&mut self, machine: &Machine, status: &Status) -> Result<Vec<Event>> {
        let title = format!("{} - sinclair ({})", status.title, status.mode().unwrap_or("F1 for keys"));
        if title != self.title {
            self.window.set_title(&output::printable(&title));
            self.title = title;
        }
        self.show(if status.help { help_page() } else { machine.frame() })?;
        let mut events = vec![Event::Point(self.cell_under_mouse())];
        self.inputs.try_iter().for_each(|input| self.keys.translate(input, &mut events));
        self.keys.follow_focus(self.window.is_active(), &mut events);
        events.push(self.keys.shifts());
        events.extend((!self.window.is_open()).then_some(Event::Control(Control::Quit)));
        Ok(events)
    }

    fn help_hides_picture(&self) -> bool {
        true
    }
}

/// The host's keys that are down, with what each typed. So a release undoes its own press, whatever the layout.
#[derive(Default)]
struct HostKeys {
    down: Vec<(Key, Option<Keystroke>)>,
    /// The key whose character may come next.
    last_pressed: Option<Key>,
    focused: bool,
}

impl HostKeys {
    fn translate(&mut self, input: Input, events: &mut Vec<Event>) {
        match input {
            Input::Key(key, true) => {
                if !self.is_down(key) {
                    self.down.push((key, None));
                    events.extend(function_key(key).into_iter().flat_map(Event::function_key));
                }
                self.last_pressed = Some(key).filter(|key| !MODIFIERS.contains(key));
                let is_break = key == Key::C && (self.is_down(Key::LeftCtrl) || self.is_down(Key::RightCtrl));
                events.extend(
                    editing_key(if is_break { Key::Escape } else { key })
                        .into_iter()
                        .flat_map(|stroke| self.strike(stroke)),
                );
            }
            Input::Key(key, false) => {
                let released = self.down.extract_if(.., |(other, _)| *other == key);
                events.extend(released.filter_map(|(_, stroke)| stroke.map(Event::Release)));
            }
            Input::Character(character) => events.extend(self.strike(Keystroke::Character(character))),
        }
    }

    fn strike(&mut self, stroke: Keystroke) -> Vec<Event> {
        let key = self.last_pressed.take();
        match self.down.iter_mut().find(|(other, _)| Some(*other) == key) {
            Some((_, Some(_))) => vec![Event::Repeat(stroke)],
            Some((_, typed)) => vec![Event::Press(*typed.insert(stroke))],
            // minifb has no name for this key, so it will not report the release.
            None => vec![Event::Press(stroke), Event::Release(stroke)],
        }
    }

    /// Releases go to whichever window has the focus.
    fn follow_focus(&mut self, focused: bool, events: &mut Vec<Event>) {
        if std::mem::replace(&mut self.focused, focused) && !focused {
            events.extend(self.down.drain(..).filter_map(|(_, stroke)| stroke.map(Event::Release)));
        }
    }

    fn is_down(&self, key: Key) -> bool {
        self.down.iter().any(|(other, _)| *other == key)
    }

    fn shifts(&self) -> Event {
        let [left_shift, right_shift, left_ctrl, right_ctrl, ..] = MODIFIERS.map(|key| self.is_down(key));
        Event::Shifts { caps: left_shift || right_shift, symbol: left_ctrl || right_ctrl }
    }
}

const MODIFIERS: [Key; 6] =
    [Key::LeftShift, Key::RightShift, Key::LeftCtrl, Key::RightCtrl, Key::LeftAlt, Key::RightAlt];

fn editing_key(key: Key) -> Option<Keystroke> {
    Some(match key {
        Key::Enter | Key::NumPadEnter => Keystroke::Enter,
        Key::Backspace | Key::Delete => Keystroke::Delete,
        Key::Left => Keystroke::Left,
        Key::Right => Keystroke::Right,
        Key::Up => Keystroke::Up,
        Key::Down => Keystroke::Down,
        Key::Tab => Keystroke::Edit,
        Key::Escape => Keystroke::Break,
        _ => return None,
    })
}

fn function_key(key: Key) -> Option<u8> {
    let keys = [Key::F1, Key::F2, Key::F3, Key::F4, Key::F5, Key::F6, Key::F7, Key::F8, Key::F9, Key::F10];
    (1..).zip(keys).find_map(|(number, other)| (other == key).then_some(number))
}

/// The list of keys, written on a spare Spectrum's screen.
fn help_page() -> Frame {
    const BITMAP: u16 = 0x4000;
    const ATTRIBUTES: u16 = 0x5800;
    const BLUE: u8 = 1;
    const WHITE_ON_BLUE: u8 = BLUE << 3 | 7;
    let mut machine = Machine::new(Model::Zx48, 16);
    machine.border = BLUE;
    machine.memory.slice_mut(ATTRIBUTES, 768).fill(WHITE_ON_BLUE);
    let window_only = [("", ""), ("Shift", "(CAPS) SHIFT"), ("Ctrl", "SYMBOL SHIFT"), ("Mouse", "light pen")];
    let rows = KEYS.iter().chain(&window_only).map(|(key, effect)| format!("  {key:8}{effect}"));
    let closing = ["", "  Type keywords in full.", "", "  Press any key to go on."].map(String::from);
    for (row, text) in (2_u16..).zip(rows.chain(closing)) {
        for (column, code) in (0..32).zip(text.bytes()) {
            let glyph: [u8; 8] = machine.memory.array(Model::Zx48.font_address() + u16::from(code - b' ') * 8);
            for (line, bits) in (0..).zip(glyph) {
                machine.memory.set_byte(BITMAP + row / 8 * 2048 + line * 256 + row % 8 * 32 + column, bits);
            }
        }
    }
    machine.frame()
}
