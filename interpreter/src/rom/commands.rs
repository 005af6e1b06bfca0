//! BASIC's commands, with their operands on the calculator stack or at CH_ADD.

use sinclair_language::keyword::Keyword;
use sinclair_language::layout::zx81::TO_PRINTER;
use sinclair_language::report::Report;
use sinclair_language::rom::{Command, Drawing, Rom};

use super::{control, drawing, is_zx81, jump, line, stack};
use crate::eval::Evaluator;
use crate::firmware::spectrum::{self, channels};
use crate::firmware::{self, zx81};
use crate::stop::Result;
use crate::store::{Span, Store};

pub(super) fn call(basic: &mut Evaluator, routine: Command) -> Result<()> {
    let (cpu, store) = (basic.store.machine.cpu.clone(), &mut basic.store);
    match routine {
        Command::Run => run(basic),
        Command::Continue => {
            let statement = store.map.statements.map_or(0, |variables| store.get(variables.osppc));
            control::go_to(store, store.get(store.map.oldppc), statement)
        }
        Command::GoToStatement => control::go_to(store, cpu.hl, cpu.d()),
        Command::Restore => stack::pop_whole(store).map(|line| store.restore(line)),
        Command::RestRun => {
            store.restore(cpu.bc);
            Ok(())
        }
        Command::Randomize => stack::pop_whole(store).map(|seed| firmware::set_seed(basic, seed)),
        Command::Clear => stack::pop_whole(store).and_then(|ramtop| clear(basic, ramtop)),
        Command::ClearRun => clear(basic, cpu.bc),
        Command::Out => stack::two_parameters(store).map(|()| store.machine.output(store.cpu().bc, store.cpu().a())),
        Command::Open => open(store),
        Command::Close => close(store),
        Command::Print => basic.execute_from_ch_add(Keyword::Print),
        Command::LPrint => basic.execute_from_ch_add(Keyword::LPrint),
        Command::Input => basic.execute_from_ch_add(Keyword::Input),
        Command::Read => basic.execute_from_ch_add(Keyword::Read),
        Command::Dim => basic.execute_from_ch_add(Keyword::Dim),
        Command::List => basic.execute_from_ch_add(Keyword::List).map(|()| end_listing(&mut basic.store)),
        Command::LList => basic.execute_from_ch_add(Keyword::LList).map(|()| end_listing(&mut basic.store)),
        Command::ListStacked => stack::pop_whole(store).and_then(|line| list(basic, line)),
        Command::ListBc => list(basic, cpu.bc),
        Command::ListHl => list(basic, cpu.hl),
        Command::LListStacked => {
            store.set(TO_PRINTER, true);
            call(basic, Command::ListStacked)
        }
        Command::Circle if line::comma_and_number(basic)? => drawing::call(basic, Drawing::Circle1),
        Command::Circle => Err(Report::Nonsense.into()),
        Command::Draw if line::comma_and_number(basic)? => drawing::call(basic, Drawing::Dr3Prms),
        Command::Draw => drawing::call(basic, Drawing::LineDraw),
    }
}

fn run(basic: &mut Evaluator) -> Result<()> {
    let line = stack::pop_whole(&mut basic.store)?;
    control::go_to(&mut basic.store, line, 0)?;
    if is_zx81(&basic.store) {
        return zx81::clear(&mut basic.store);
    }
    basic.store.restore(0);
    clear(basic, 0)
}

fn clear(basic: &mut Evaluator, ramtop: u16) -> Result<()> {
    let [caller, error_address] = [(); 2].map(|()| basic.store.machine.pop());
    spectrum::start::clear(basic, ramtop)?;
    basic.store.set_word(basic.store.stack, error_address);
    basic.store.machine.cpu.sp = basic.store.stack;
    jump(&mut basic.store, caller)
}

fn open(store: &mut Store) -> Result<()> {
    let [name, stream] = [(); 2].map(|()| store.pop());
    let name = store.text(Span::unstacked(name)).to_vec();
    channels::open(store, stream, &name)
}

fn close(store: &mut Store) -> Result<()> {
    let number = store.pop();
    channels::stream(store, number).and_then(|stream| channels::close(store, stream))
}

fn list(basic: &mut Evaluator, line: u16) -> Result<()> {
    if is_zx81(&basic.store) { zx81::list::program(basic, line) } else { spectrum::list::list(basic, line) }?;
    end_listing(&mut basic.store);
    Ok(())
}

/// A listing ends by popping one of the ROM's own return addresses into BC, where USR takes its result from.
fn end_listing(store: &mut Store) {
    store.machine.cpu.bc = match store.profile.rom {
        Rom::Zx81 => 0x0743,
        Rom::Zx48 => 0x1838,
        Rom::Ts2068 => 0x1584,
    };
}
