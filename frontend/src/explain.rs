//! How a run ended, in words.

use sinclair_interpreter::{End, Host, Interpreter, Report};
use sinclair_machine::{Machine, Model};

use crate::host::{DiskHost, User};
use crate::message::{Message, shortened};
use crate::places::Places;
use crate::setup::{DRIVER_NAME, Setup};

const LONGEST_LINE_SHOWN: usize = 400;

/// Says whether the user stopped the program.
pub fn is_break<H: Host>(interpreter: &Interpreter<H>, end: End) -> bool {
    end == End::Report && interpreter.report().is_some_and(|reported| is_by_user(reported.report))
}

/// Says whether a report is one that the user gives by stopping the program.
pub fn is_by_user(report: Report) -> bool {
    matches!(report, Report::Break | Report::BreakRepeats | Report::StopInInput)
}

/// Says what went wrong, the line where it did, and what to try.
pub fn explain<U: User>(interpreter: &Interpreter<DiskHost<U>>, setup: &Setup, end: End) -> Option<Message> {
    let (host, running) = (interpreter.host(), interpreter.position().map(|(line, _)| line));
    let (cause, line, hint) = match end {
        End::Report => {
            let reported = interpreter.report().filter(|reported| reported.report.is_error())?;
            let meaning = reported.report.meaning(setup.settings.model.family());
            let hint = match (&host.missing, reported.report) {
                (Some(name), Report::InvalidFileName) => Some(missing_file_hint(name, setup)),
                _ => setup.source.as_ref().and_then(|source| source.damage_hint(reported.line)),
            };
            (format!("report {}: {meaning}", reported.text), Some(reported.line).filter(|&line| line > 0), hint)
        }
        End::Waiting => {
            let hint = "Lines on standard input answer INPUT; --script can also press keys.";
            ("the program waits for input, and there is no more".into(), running, Some(hint.into()))
        }
        End::Tape => {
            let name = host.missing.as_deref().filter(|name| !name.is_empty());
            let hint = name.map(|name| {
                format!(
                    "It looks next for {name}.p, .tap or .tzx beside the program, or in the folder that --disk names."
                )
            });
            ("LOAD found nothing more on the tape".into(), running, hint)
        }
        End::Crash(crash) => (format!("the real machine would crash: {crash}"), running, None),
        End::Rom(address)
            if let pc @ 8192..16384 = interpreter.machine().cpu.pc
                && pc != address =>
        {
            (format!("machine code went to {pc}, in the ROM of an add-on that is not fitted"), running, None)
        }
        End::Rom(address) => {
            let cause =
                format!("machine code went to ROM address {address} (0x{address:04X}), which has no routine here");
            let other = match setup.settings.model {
                Model::Zx48 => " If the program is for the TS2068, say --machine ts2068.",
                Model::Ts2068 => " If the program is for the Spectrum, say --machine zx48.",
                _ => "",
            };
            (cause, running, Some(format!("--rom FILE supplies it from your own image of the ROM.{other}")))
        }
        _ => return None,
    };
    let (places, program) = (Places::of(setup.source.as_ref()), interpreter.program());
    let line = line.and_then(|number| program.line(number)).map(|line| (line.number(), line.text()));
    let row = line
        .as_ref()
        .and_then(|(number, text)| places.row(*number, text))
        .map_or(String::new(), |row| format!(":{row}"));
    let file = setup.source.as_ref().map_or(String::new(), |source| format!("{}{row}: ", source.file));
    let listed = line.map(|(number, text)| listed(number, &text, &places));
    let text = [Some(file + &cause), listed, hint].into_iter().flatten().collect::<Vec<_>>().join("\n");
    let is_failure = !matches!(end, End::Waiting | End::Tape) && !is_break(interpreter, end);
    Some(if is_failure { Message::error(text) } else { Message::note(text) })
}

fn listed(number: u16, text: &str, places: &Places) -> String {
    let (note, text) = (places.note(number, text), places.spell(number, text, text.trim()));
    format!("  {number} {}{note}", shortened(&text, LONGEST_LINE_SHOWN))
}

fn missing_file_hint(name: &str, setup: &Setup) -> String {
    let place = setup.disk.folder_name().map_or(String::new(), |folder| format!(" ({folder})"));
    let hint = format!("{name} is not in the disk folder{place}; --disk DIR names another.");
    if !name.eq_ignore_ascii_case(DRIVER_NAME) {
        return hint;
    }
    format!("{hint}\nThe original is lost. {}", setup.driver_advice)
}

/// Gives what the hardware has to say once a run is over.
pub fn hardware_warnings(machine: &Machine) -> Vec<String> {
    let rom = machine.missing_rom_read().map(|address| {
        format!(
            "the program reads the ROM at {address}, and got other bytes than a real machine's; --rom supplies them"
        )
    });
    let paper = machine.printer.is_out_of_paper().then(|| "the printer ran out of paper".to_owned());
    let lost = machine.centronics.overflow.count;
    let centronics =
        (lost > 0).then(|| format!("the Centronics port's output is too long, and lacks its last {lost} bytes"));
    rom.into_iter().chain(paper).chain(centronics).collect()
}
