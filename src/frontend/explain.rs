//! How a run ended: as an exit status, and in words.

use sinclair_interpreter::{End, Host, Interpreter, Report, Reported};
use sinclair_machine::{Machine, Model};

use super::desk::Desk;
use super::setup::{DRIVER_NAME, Setup};
use crate::output;

const LONGEST_LINE_SHOWN: usize = 400;

pub fn exit_status(end: End, report: Option<&Reported>) -> u8 {
    match end {
        End::Report => report.is_some_and(|reported| reported.report.is_error()).into(),
        End::Waiting | End::Tape => 3,
        End::Rom(_) => 4,
        _ => 0,
    }
}

/// Says on standard error what went wrong, if anything did.
pub fn tell<H: Host>(interpreter: &Interpreter<Desk<H>>, setup: &Setup, end: End) {
    match explain(interpreter, setup, end) {
        Some(text) if matches!(end, End::Waiting | End::Tape) || is_break(interpreter, end) => output::note(text),
        Some(text) => output::error(text),
        None => {}
    }
}

pub fn is_break<H: Host>(interpreter: &Interpreter<H>, end: End) -> bool {
    let is_break =
        |reported: &Reported| matches!(reported.report, Report::Break | Report::BreakRepeats | Report::StopInInput);
    end == End::Report && interpreter.report().is_some_and(is_break)
}

/// What went wrong, the line where it did, and what to try.
pub fn explain<H: Host>(interpreter: &Interpreter<Desk<H>>, setup: &Setup, end: End) -> Option<String> {
    let (desk, running) = (interpreter.host(), interpreter.position().map(|(line, _)| line));
    let (cause, line, hint) = match end {
        End::Report => {
            let reported = interpreter.report().filter(|reported| reported.report.is_error())?;
            let meaning = reported.report.meaning(setup.settings.model.family());
            let hint = match (&desk.missing, reported.report) {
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
            let name = desk.missing.as_deref().filter(|name| !name.is_empty());
            let hint = name.map(|name| {
                format!(
                    "It looks next for {name}.p, .tap or .tzx beside the program, or in the folder that --disk names."
                )
            });
            ("LOAD found nothing more on the tape".into(), running, hint)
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
    let file = setup.source.as_ref().map_or(String::new(), |source| format!("{}: ", source.file));
    let listed = line.and_then(|line| listed(interpreter, line));
    Some([Some(file + &cause), listed, hint].into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

fn listed<H: Host>(interpreter: &Interpreter<H>, number: u16) -> Option<String> {
    let text = interpreter.program().lines().find(|line| line.number() == number)?.text();
    Some(match text.char_indices().nth(LONGEST_LINE_SHOWN) {
        Some((cut, _)) => format!("  {number} {}...", text[..cut].trim_start()),
        None => format!("  {number} {}", text.trim()),
    })
}

fn missing_file_hint(name: &str, setup: &Setup) -> String {
    let place = setup.disk.folder().map_or(String::new(), |folder| format!(" ({})", folder.display()));
    let hint = format!("{name} is not in the disk folder{place}; --disk DIR names another.");
    if !name.eq_ignore_ascii_case(DRIVER_NAME) {
        return hint;
    }
    let words: Vec<_> = std::env::args_os().map(|word| quoted(&word.to_string_lossy())).collect();
    let wants_file =
        words.get(1).is_some_and(|word| word == "run") && !words.iter().any(|it| it.starts_with("--centronics"));
    let (command, file) = (words.join(" "), if wants_file { " --centronics printout.txt" } else { "" });
    format!("{hint}\nThe original is lost. To use our stand-in, a printer driver:\n  {command} --stand-in-driver{file}")
}

/// As a shell needs it.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,+@".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// What the hardware has to say once a run is over.
pub fn hardware_warnings(machine: &Machine) -> Vec<String> {
    let rom = machine.missing_rom_read().map(|address| {
        format!(
            "the program reads the ROM at {address}, and got other bytes than a real machine's; --rom supplies them"
        )
    });
    let paper = machine.printer.is_out_of_paper().then(|| "the printer ran out of paper".to_owned());
    rom.into_iter().chain(paper).collect()
}
