//! The Spectrum's and TS2068's points, lines, curves and border, and the functions that read the screen.

use sinclair_language::number::Number;
use sinclair_machine::Cpu;

use super::printing::at;
use super::{Section, cpu, entry, give_a, give_hl, stack};
use crate::firmware::spectrum::curves::{self, Point};
use crate::firmware::spectrum::display::{self, PIXEL_LINE, TOP_LINE};
use crate::firmware::spectrum::system::P_FLAG;
use crate::firmware::spectrum::{colour, graphics};
use crate::runtime::{Core, Result, Value};

#[rustfmt::skip]
pub(super) const SECTION: Section = Section { title: "The Spectrum's drawing", replaces_image: false, entries: &[
    entry(at(0x22AA, 0x2603), "PIXEL-ADD", 130, "HL = the byte that holds x = C, y = B; A = the pixel's place in it, from the left.",
        |core| graphics::pixel_address(cpu(core).c(), cpu(core).b()).and_then(|byte| give_pixel(core, byte, TOP_Y - cpu(core).b()))),
    entry(at(0x22B0, 0x2609), "PIXEL-ADD+6", 110, "The same for the row A pixels from the top, down to 191.", any_pixel),
    entry(at(0x22B1, 0x260A), "PIXEL-ADD+7", 105, "The same, with that row in both A and B.", any_pixel),
    entry(at(0x22E5, 0x263E), "PLOT-SUB", 0, "Plots x = C, y = B in the temporary colours.", plot),
    entry(at(0x22DF, 0x2638), "PLOT-BC", 30, "The same, then TEMPS.", |core| in_colour(core, plot)),
    entry(at(0x22DC, 0x2635), "PLOT", 2300, "The same, with x and y from the calculator stack.",
        |core| stack::signed_pair(core).and_then(|()| in_colour(core, plot))),
    entry(at(0x24BA, 0x2813), "DRAW-BC", 0, "Draws C across and B up. E and D are their signs: 1 or 255.", line),
    entry(at(0x24B7, 0x2810), "DRAW-LINE", 2300, "The same, with x and y from the calculator stack.", stacked_line),
    entry(at(0x2477, 0x27D0), "LINE-DRAW", 2300, "The same, then TEMPS.", |core| in_colour(core, stacked_line)),
    entry(at(0x2394, 0x26ED), "DR-3-PRMS", 0, "DRAW with x, y and the angle from the calculator stack.", |core| curve(core, curves::arc)),
    entry(at(0x232D, 0x2686), "CIRCLE-1", 0, "CIRCLE with x, y and the radius from the calculator stack.", |core| curve(core, curves::circle)),
    entry(at(0x22CE, 0x2627), "POINT-BC", 700, "Stacks POINT (C,B).", point),
    entry(at(0x22CB, 0x2624), "POINT-SUB", 3000, "The same, with x and y from the calculator stack.",
        |core| stack::signed_pair(core).and_then(|()| point(core))),
    entry(at(0x2583, 0x28DA), "ATTR-BC", 400, "Stacks ATTR (C,B).", attribute),
    entry(at(0x2580, 0x28D7), "S-ATTR-S", 2700, "The same, with the row and column from the calculator stack.",
        |core| stack::signed_pair(core).and_then(|()| attribute(core))),
    entry(at(0x2538, 0x2891), "SCRN$-BC", 2300, "Stacks SCREEN$ (C,B).", recognize),
    entry(at(0x2535, 0x288E), "S-SCRN$-S", 4600, "The same, with the row and column from the calculator stack.",
        |core| stack::signed_pair(core).and_then(|()| recognize(core))),
    entry(at(0x2297, 0x2441), "BORDER-A", 80, "BORDER A.", |core| colour::border(core, cpu(core).a())),
    entry(at(0x229B, 0x2445), "BORDER-1", 65, "The same, with no check of A.", |core| colour::border(core, cpu(core).a() & 7)),
    entry(at(0x2294, 0x243E), "BORDER", 1200, "The same, with the colour from the calculator stack.",
        |core| stack::pop_byte(core).and_then(|colour| colour::border(core, colour))),
]};

const TOP_Y: u8 = 175;

fn give_pixel(core: &mut Core, byte: u16, down: u8) -> Result<()> {
    core.machine.cpu.set_b(down);
    give_hl(core, byte)?;
    give_a(core, cpu(core).c() % 8)
}

fn any_pixel(core: &mut Core) -> Result<()> {
    let (down, x) = (cpu(core).a(), cpu(core).c());
    let cell = display::line_address(TOP_LINE.wrapping_sub(down / 8)) + u16::from(x / 8);
    give_pixel(core, cell + u16::from(down % 8) * PIXEL_LINE, down)
}

fn in_colour(core: &mut Core, draw: fn(&mut Core) -> Result<()>) -> Result<()> {
    draw(core)?;
    colour::start_temporary(core);
    Ok(())
}

fn plot(core: &mut Core) -> Result<()> {
    let x = cpu(core).c();
    graphics::plot(core, x, cpu(core).b())?;
    // The pixel's mask and the printing flags are left in BC, where USR takes its result from.
    core.machine.cpu.bc = u16::from_be_bytes([!(0x80 >> (x % 8)), P_FLAG.get(core)]);
    Ok(())
}

fn line(core: &mut Core) -> Result<()> {
    let signed = |size: u8, sign: u8| i16::from(size) * i16::from((sign as i8).signum());
    let cpu: &Cpu = cpu(core);
    // The error that it carries from step to step ends as it began.
    let error = cpu.b().max(cpu.c()) / 2;
    graphics::line(core, signed(cpu.c(), cpu.e()), signed(cpu.b(), cpu.d()))?;
    core.machine.cpu.bc = error.into();
    Ok(())
}

fn stacked_line(core: &mut Core) -> Result<()> {
    stack::signed_pair(core)?;
    line(core)
}

fn curve(core: &mut Core, draw: fn(&mut Core, Point, Number) -> Result<()>) -> Result<()> {
    let [third, y, x] = [(); 3].map(|()| core.pop());
    draw(core, Point { x, y }, third)?;
    colour::start_temporary(core);
    Ok(())
}

fn point(core: &mut Core) -> Result<()> {
    let pixel = graphics::point(core, cpu(core).c(), cpu(core).b())?;
    stack::stack_whole(core, pixel.into())
}

fn attribute(core: &mut Core) -> Result<()> {
    let attribute = graphics::attribute(core, cpu(core).c(), cpu(core).b());
    stack::stack_whole(core, attribute.into())
}

fn recognize(core: &mut Core) -> Result<()> {
    let code = graphics::recognize(core, cpu(core).c(), cpu(core).b());
    let text = core.temporary(code.as_slice())?;
    (core.machine.cpu.de, core.machine.cpu.bc) = (text.address, text.length);
    core.push(Value::String(text))
}
