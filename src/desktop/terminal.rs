//! Terminal play: the live screen as text, with the keys listed beside it.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use crossterm::style::{Attribute, Color, Colors, Print, SetAttribute, SetColors};
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::{cursor, execute, queue};
use sinclair_frontend::cells::{Cell, cells};
use sinclair_frontend::keys::AutoRepeat;
use sinclair_frontend::message::wrap;
use sinclair_frontend::platform::{Event, KEYS, Status};
use sinclair_machine::{Frame, Machine};

use super::{Screen, now, terminal_keys};
use crate::{output, signals};

const ROWS: u16 = 24;
const BORDER_WIDTH: u16 = 2;

pub struct Terminal {
    coloured: bool,
    size: (u16, u16),
    frame: Option<Frame>,
    banner: Option<String>,
    /// What is on the terminal: the picture's rows with their border, and the text beside them.
    rows: Vec<Vec<Cell>>,
    panel: Vec<String>,
    inputs: Receiver<(event::Event, Duration)>,
    held: AutoRepeat,
    follows_mouse: bool,
    messages: output::HeldMessages,
}

impl Terminal {
    pub fn is_available() -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    pub fn open() -> Result<Self> {
        ensure!(Self::is_available(), "terminal play needs a terminal for input and output; --headless needs none");
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        signals::catch_hang_up()?;
        terminal::enable_raw_mode()?;
        let terminal = Self {
            coloured: output::is_coloured(&io::stdout()),
            size: size(),
            frame: None,
            banner: None,
            rows: Vec::new(),
            panel: Vec::new(),
            inputs: read_inputs(),
            held: AutoRepeat::default(),
            follows_mouse: false,
            messages: output::HeldMessages::new(),
        };
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide, DisableLineWrap)?;
        Ok(terminal)
    }

    /// Counts the rows of border above the picture, and below it.
    fn border_height(&self) -> u16 {
        u16::from(self.size.1 >= ROWS + 2)
    }

    fn draw(&mut self, machine: &Machine, status: &Status) -> io::Result<()> {
        let mut out = Vec::new();
        let frame = machine.frame();
        if self.frame.as_ref().map(Frame::scale) != Some(frame.scale()) {
            queue!(out, Clear(ClearType::All))?;
            (self.rows, self.panel) = Default::default();
        }
        if self.frame.as_ref() != Some(&frame) || self.banner.as_deref() != status.banner() {
            self.banner = status.banner().map(str::to_owned);
            let rows =
                self.bordered(with_banner(cells(machine, &frame), status.banner()), Cell::blank(frame.pixels()[0]));
            for (y, row) in (0..self.size.1).zip(&rows).filter(|&(y, row)| self.rows.get(usize::from(y)) != Some(row)) {
                queue!(out, cursor::MoveTo(0, y))?;
                self.draw_row(&mut out, row)?;
            }
            (self.rows, self.frame) = (rows, Some(frame));
        }
        let left = self.rows[0].len() as u16 + 2;
        let panel = self.panel_text(status, self.size.0.saturating_sub(left).into());
        if panel != self.panel && left < self.size.0 {
            for y in 0..self.size.1.min(ROWS) {
                let text = panel.get(usize::from(y)).map_or("", String::as_str);
                queue!(out, cursor::MoveTo(left, y), Clear(ClearType::UntilNewLine), Print(text.trim_end()))?;
            }
            self.panel = panel;
        }
        if machine.light_pen.is_some() && !std::mem::replace(&mut self.follows_mouse, true) {
            queue!(out, EnableMouseCapture)?;
        }
        io::stdout().write_all(&out)?;
        io::stdout().flush()
    }

    fn bordered(&self, rows: Vec<Vec<Cell>>, border: Cell) -> Vec<Vec<Cell>> {
        let side = [border; BORDER_WIDTH as usize];
        let edge = vec![vec![border; rows[0].len()]; self.border_height().into()];
        [&edge[..], &rows, &edge].concat().iter().map(|row| [&side[..], row, &side].concat()).collect()
    }

    fn draw_row(&self, out: &mut Vec<u8>, row: &[Cell]) -> io::Result<()> {
        let shown = &row[..row.len().min(self.size.0.into())];
        let is_like = |a: &Cell, b: &Cell| match self.coloured {
            true => (a.ink, a.paper) == (b.ink, b.paper),
            false => a.is_inverse() == b.is_inverse(),
        };
        for run in shown.chunk_by(is_like) {
            if self.coloured {
                queue!(out, SetColors(Colors::new(colour(run[0].ink), colour(run[0].paper))))?;
            } else if run[0].is_inverse() {
                queue!(out, SetAttribute(Attribute::Reverse))?;
            }
            queue!(out, Print(run.iter().map(|cell| cell.character).collect::<String>()))?;
            queue!(out, SetAttribute(Attribute::Reset))?;
        }
        Ok(())
    }

    /// Gives the title, the keys and the latest message.
    fn panel_text(&self, status: &Status, width: usize) -> Vec<String> {
        let mut text = vec![
            output::printable(&status.title).replace(['\n', '\r', '\t'], " "),
            status.mode().unwrap_or("").to_uppercase(),
        ];
        if self.size.1 < ROWS {
            text.push(format!("The screen needs {ROWS} rows."));
        }
        let message = self.messages.latest();
        if status.help || message.is_none() {
            text.extend(KEYS.iter().map(|(key, effect)| format!("{key:8}{effect}")));
        } else {
            text.extend(["F1 for keys, F10 to quit", ""].map(String::from));
            text.extend(message.iter().flat_map(|message| message.lines()).map(String::from));
        }
        text.iter().flat_map(|line| wrap(line, width)).collect()
    }
}

impl Screen for Terminal {
    fn exchange(&mut self, machine: &Machine, status: &Status) -> Result<Vec<Event>> {
        ensure!(Self::is_available(), "the terminal has gone");
        self.draw(machine, status)?;
        let mut events = Vec::new();
        while let Ok((input, time)) = self.inputs.try_recv() {
            match input {
                event::Event::Key(key) => events.extend(terminal_keys::translate(key, time, &mut self.held)),
                event::Event::Mouse(mouse) => {
                    let row = mouse.row.checked_sub(self.border_height()).filter(|&row| row < ROWS);
                    let column = mouse.column.checked_sub(BORDER_WIDTH).filter(|&column| column < 32);
                    events.push(Event::Point(row.zip(column).map(|(row, column)| (row as u8, column as u8))));
                }
                // On Windows the event's own figures are too large.
                event::Event::Resize(..) => (self.size, self.frame) = (size(), None),
                _ => {}
            }
        }
        events.extend(self.held.expire(now()));
        Ok(events)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Gives the columns and rows. A pseudo-terminal that nobody has sized says 0 by 0.
fn size() -> (u16, u16) {
    terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0).unwrap_or((80, ROWS))
}

/// Covers the bottom of the picture with words, white on blue.
fn with_banner(mut rows: Vec<Vec<Cell>>, banner: Option<&str>) -> Vec<Vec<Cell>> {
    let mut lines = banner.map_or(Vec::new(), |text| wrap(&output::printable(text), rows[0].len()));
    lines.truncate(rows.len() / 2);
    for (row, line) in rows.iter_mut().rev().zip(lines.iter().rev()) {
        let characters = line.chars().map(|it| if it.is_control() { ' ' } else { it }).chain(std::iter::repeat(' '));
        row.iter_mut().zip(characters).for_each(|(cell, character)| *cell = Cell { character, ink: 15, paper: 1 });
    }
    rows
}

/// Reads on a thread, because crossterm blocks on half a key's sequence, and for good once the terminal has gone.
fn read_inputs() -> Receiver<(event::Event, Duration)> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || while event::read().is_ok_and(|input| sender.send((input, now())).is_ok()) {});
    receiver
}

fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        // The terminal may have gone, and then there is nothing to restore.
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = execute!(io::stdout(), EnableLineWrap, cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

/// The palette's levels are those of the 256-colour cube, which more terminals have than full colour.
fn colour(index: u8) -> Color {
    let [red, green, blue] = Frame::PALETTE[usize::from(index)].map(|level| level / 51);
    Color::AnsiValue(16 + 36 * red + 6 * green + blue)
}
