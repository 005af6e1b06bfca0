//! The Spectrum's and TS2068's points, lines, curves and border, and the functions that read the screen.

use sinclair_language::layout::spectrum::{BORDCR, P_FLAG};
use sinclair_language::number::Number;
use sinclair_language::report::Report;
use sinclair_language::rom::Drawing;
use sinclair_machine::Cpu;

use super::{return_a, return_hl, stack};
use crate::eval::Evaluator;
use crate::firmware::spectrum::curves::{self, Point};
use crate::firmware::spectrum::display::{self, PIXEL_LINE, TOP_LINE};
use crate::firmware::spectrum::{ULA_PORT, colour, graphics};
use crate::stop::Result;
use crate::store::{Store, Value};

pub(super) fn call(basic: &mut Evaluator, routine: Drawing) -> Result<()> {
    let cpu = basic.store.machine.cpu.clone();
    match routine {
        Drawing::PixelAdd => graphics::pixel_address(cpu.c(), cpu.b())
            .and_then(|byte| return_pixel(&mut basic.store, byte, graphics::TOP_Y - cpu.b())),
        Drawing::PixelAddPlus2 => {
            basic.store.machine.cpu.set_a(cpu.a().checked_sub(cpu.b()).ok_or(Report::IntegerOutOfRange)?);
            any_pixel(&mut basic.store)
        }
        Drawing::PixelAddPlus6 | Drawing::PixelAddPlus7 => any_pixel(&mut basic.store),
        Drawing::PixelAddPlus12 => {
            let third = (u8::from(cpu.flag(Cpu::CARRY)) << 7 | cpu.a() >> 1) & 0xF8;
            let byte = u16::from_be_bytes([third | cpu.b() & 7, (cpu.b() & 0x38) << 2 | cpu.c() >> 3]);
            return_pixel(&mut basic.store, byte, cpu.b())
        }
        Drawing::PlotSub => plot(&mut basic.store),
        Drawing::PlotBc => plot(&mut basic.store).map(|()| colour::start_temporary(&mut basic.store)),
        Drawing::Plot => stack::signed_pair(&mut basic.store)
            .and_then(|()| plot(&mut basic.store).map(|()| colour::start_temporary(&mut basic.store))),
        Drawing::DrawBc => line(&mut basic.store),
        Drawing::DrawLine => stacked_line(&mut basic.store),
        Drawing::LineDraw => stacked_line(&mut basic.store).map(|()| colour::start_temporary(&mut basic.store)),
        Drawing::Dr3Prms => curve(basic, curves::arc),
        Drawing::Circle1 => curve(basic, curves::circle),
        Drawing::PointBc => point(&mut basic.store),
        Drawing::PointSub => stack::signed_pair(&mut basic.store).and_then(|()| point(&mut basic.store)),
        Drawing::AttrBc => attribute(&mut basic.store),
        Drawing::SAttrS => stack::signed_pair(&mut basic.store).and_then(|()| attribute(&mut basic.store)),
        Drawing::ScrnBc => recognize(&mut basic.store),
        Drawing::SScrnS => stack::signed_pair(&mut basic.store).and_then(|()| recognize(&mut basic.store)),
        Drawing::BorderA => colour::border(&mut basic.store, cpu.a()),
        Drawing::Border1 => any_border(&mut basic.store),
        Drawing::Border => {
            stack::pop_byte(&mut basic.store).and_then(|colour| colour::border(&mut basic.store, colour))
        }
    }
}

fn return_pixel(store: &mut Store, byte: u16, down: u8) -> Result<()> {
    store.machine.cpu.set_b(down);
    return_hl(store, byte)?;
    return_a(store, store.cpu().c() % 8)
}

fn any_pixel(store: &mut Store) -> Result<()> {
    let (down, x) = (store.cpu().a(), store.cpu().c());
    let cell = display::line_address(TOP_LINE.wrapping_sub(down / 8)) + u16::from(x / 8);
    return_pixel(store, cell + u16::from(down % 8) * PIXEL_LINE, down)
}

/// The bits of A above the colour reach the port, and the lower screen's ink, BRIGHT and FLASH.
fn any_border(store: &mut Store) -> Result<()> {
    let a = store.cpu().a();
    colour::border(store, a & 7)?;
    store.machine.output(ULA_PORT, a);
    store.set(BORDCR, store.get(BORDCR) ^ (a & !7).rotate_left(3));
    Ok(())
}

fn plot(store: &mut Store) -> Result<()> {
    let x = store.cpu().c();
    graphics::plot(store, x, store.cpu().b())?;
    // The pixel's mask and the printing flags are left in BC, where USR takes its result from.
    store.machine.cpu.bc = u16::from_be_bytes([!(0x80 >> (x % 8)), store.get(P_FLAG)]);
    Ok(())
}

fn line(store: &mut Store) -> Result<()> {
    let signed = |size: u8, sign: u8| i16::from(size) * i16::from((sign as i8).signum());
    let cpu: &Cpu = store.cpu();
    // The error that it carries from step to step ends as it began.
    let error = cpu.b().max(cpu.c()) / 2;
    graphics::line(store, signed(cpu.c(), cpu.e()), signed(cpu.b(), cpu.d()))?;
    store.machine.cpu.bc = error.into();
    Ok(())
}

fn stacked_line(store: &mut Store) -> Result<()> {
    stack::signed_pair(store)?;
    line(store)
}

fn curve(basic: &mut Evaluator, draw: fn(&mut Evaluator, Point, Number) -> Result<()>) -> Result<()> {
    let [third, y, x] = [(); 3].map(|()| basic.store.pop());
    draw(basic, Point { x, y }, third)?;
    colour::start_temporary(&mut basic.store);
    Ok(())
}

fn point(store: &mut Store) -> Result<()> {
    let pixel = graphics::point(store, store.cpu().c(), store.cpu().b())?;
    stack::stack_whole(store, pixel.into())
}

fn attribute(store: &mut Store) -> Result<()> {
    let attribute = graphics::attribute(store, store.cpu().c(), store.cpu().b());
    stack::stack_whole(store, attribute.into())
}

fn recognize(store: &mut Store) -> Result<()> {
    let code = graphics::recognize(store, store.cpu().c(), store.cpu().b());
    let text = store.temporary(code.as_slice())?;
    (store.machine.cpu.de, store.machine.cpu.bc) = (text.address, text.length);
    store.push(Value::String(text))
}
