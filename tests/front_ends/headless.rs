//! `run --headless`: its input, its results and its files.

use std::fs::File;
use std::io::BufReader;

use serde_json::{Value, json};

use super::Folder;

fn result(folder: &Folder, arguments: &str) -> (i32, Value) {
    let ran = folder.sinclair(format!("run a.bas --json {arguments}").trim_end(), "");
    (ran.status, serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr)))
}

/// The pitch in Hz and the length in seconds of the one tone that `program` plays.
fn tone(program: &str) -> (f64, f64) {
    let folder = Folder::with(program);
    assert_eq!(folder.sinclair("run a.bas --headless --wav a.wav", "").status, 0);
    let mut wav = hound::WavReader::open(folder.path("a.wav")).unwrap();
    let samples: Vec<i16> = wav.samples().map(Result::unwrap).collect();
    let rises: Vec<_> = (1..samples.len()).filter(|&at| samples[at - 1] <= 500 && samples[at] > 500).collect();
    let period =
        (rises[rises.len() - 1] - rises[0]) as f64 / (rises.len() - 1) as f64 / f64::from(wav.spec().sample_rate);
    (1.0 / period, period * rises.len() as f64)
}

fn is_within_a_hundredth(actual: f64, expected: f64) -> bool {
    (actual / expected - 1.0).abs() < 0.01
}

#[test]
fn standard_input_answers_input_until_it_ends() {
    let folder = Folder::with("# machine: zx81\n10 INPUT A\n20 PRINT A*2\n30 GOTO 10\n");
    let ran = folder.sinclair("run a.bas --headless", "\u{feff}21\r\nSQR 16\r\n");
    assert_eq!((ran.status, ran.stdout.lines().take(2).collect::<Vec<_>>()), (3, vec!["42", "8"]));
    assert!(ran.stderr.contains("waits for input") && ran.stderr.contains("10 INPUT A"), "{}", ran.stderr);
}

#[test]
fn an_error_is_explained_with_its_line() {
    let folder = Folder::with("# machine: zx81\n10 PRINT B\n");
    let ran = folder.sinclair("run a.bas --headless", "");
    assert_eq!(ran.status, 1);
    assert!(ran.stderr.contains("2/10: a variable was used before") && ran.stderr.contains("  10 PRINT B"));
}

#[test]
fn each_end_has_its_name_and_status() {
    for (program, arguments, status, end, report) in [
        ("10 STOP", "", 0, "report", json!("9 STOP statement, 10:1")),
        ("10 GO TO 10", "--max-statements 5", 0, "limit", Value::Null),
        ("10 POKE 40000,24: POKE 40001,254: PRINT USR 40000", "--max-seconds 2", 0, "timeout", Value::Null),
        ("10 PAUSE 0", "--gif a.gif", 3, "waiting", Value::Null),
        ("10 LOAD \"\"", "", 3, "tape", Value::Null),
        ("10 PRINT USR 14000", "", 4, "rom", Value::Null),
    ] {
        let (actual, result) = result(&Folder::with(&format!("# machine: zx48\n{program}")), arguments);
        assert_eq!((actual, &result["end"], &result["report"]), (status, &json!(end), &report), "{program}");
        assert_eq!(result.get("address"), (end == "rom").then_some(&json!(14000)));
    }
}

#[test]
fn bad_options_and_files_are_named() {
    let folder = Folder::with("# machine: zx48\n10 STOP\n");
    folder.write("bad.script", "# seed: 1\npress x\n");
    folder.write("header.script", "# seed: many\n");
    for (arguments, message) in [
        ("run none.bas --headless", "none.bas"),
        ("run a.bas --script bad.script", "bad.script:2"),
        ("run a.bas --script header.script", "header.script:1: seed"),
        ("run a.bas --headless --ram 1", "--ram is for the zx81"),
        ("run a.bas --headless --attach light-pen", "does not fit a zx48"),
        ("run a.bas --headless --rom a.bas", "has 16384 bytes"),
        ("run a.bas --headless --disk nowhere", "not a folder"),
        ("run a.bas --headless --printer ./a.bas", "is an input"),
        ("run a.bas --headless --speed 2", "cannot be used with"),
        ("convert a.bas a.xyz", ".wav, .html, .htm, .bin, .scr, .png"),
        ("run a.bas --terminal", "needs a terminal"),
    ] {
        let ran = folder.sinclair(arguments, "");
        assert!(ran.status == 2 && ran.stderr.contains(message), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn a_scripts_header_sets_what_the_flags_leave_unset() {
    let folder = Folder::with("10 RANDOMIZE\n20 PRINT PEEK 23670\n");
    folder.write("a.script", "# machine: ts2068\n# seed: 7\n");
    for (flags, seed) in [("", "7"), (" --seed 9", "9")] {
        let (_, result) = result(&folder, &format!("--script a.script{flags}"));
        assert_eq!((&result["machine"], &result["screen"][0]), (&json!("ts2068"), &json!(seed)));
    }
}

#[test]
fn beep_and_the_ay_have_their_pitch() {
    let (pitch, length) = tone("# machine: zx48\n10 BEEP 1,0");
    assert!(is_within_a_hundredth(pitch, 261.63) && is_within_a_hundredth(length, 1.0), "{pitch} Hz for {length} s");
    let (pitch, _) = tone("# machine: ts2068\n10 SOUND 0,250;7,62;8,15: PAUSE 60: SOUND 8,0");
    assert!(is_within_a_hundredth(pitch, 1_764_000.0 / 16.0 / 250.0), "{pitch} Hz");
}

#[test]
fn the_pictures_show_the_screen_and_the_paper() {
    let folder = Folder::with("# machine: zx48\n10 LPRINT \"█\": BORDER 2: PAUSE 50: BORDER 4: PLOT 0,175");
    folder.sinclair("run a.bas --headless --screenshot a.png --printer paper.png --gif a.gif", "");
    let pixels = |name| {
        let mut png = png::Decoder::new(BufReader::new(File::open(folder.path(name)).unwrap())).read_info().unwrap();
        let mut pixels = vec![0; png.output_buffer_size().unwrap()];
        png.next_frame(&mut pixels).unwrap();
        pixels
    };
    assert_eq!([0, 24 * 320 + 32, 24 * 320 + 33].map(|at| pixels("a.png")[at]), [4, 0, 7]);
    assert_eq!(pixels("paper.png").chunks(32).map(|line| [line[0], line[1]]).collect::<Vec<_>>(), [[255, 0]; 8]);

    let mut gif = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap();
    let mut red_for = 0;
    while let Some(frame) = gif.read_next_frame().unwrap() {
        red_for += if frame.top == 0 && frame.buffer[0] == 2 { frame.delay } else { 0 };
    }
    assert!((92..=108).contains(&red_for), "{red_for}");
}

#[test]
fn a_headless_run_saves_only_where_it_is_told_to_and_replaces_nothing() {
    let folder = Folder::with("# machine: ts2068\n10 POKE 40000,65: MOVE \"../x.bin\",40000,1: MOVE \"a.bas\",");
    let count = |name| std::fs::read_dir(folder.path(name)).unwrap().count();
    let listing = folder.text("a.bas");
    assert!(folder.sinclair("run a.bas --headless --disk .", "").stderr.contains("--save-dir"));
    assert_eq!(count("."), 1);
    folder.sinclair("run a.bas --headless --save-dir saves", "");
    assert_eq!((count("."), count("saves")), (2, 3));
    let saved = format!("saved .{}a@", std::path::MAIN_SEPARATOR);
    assert!(folder.sinclair("run a.bas --headless --save-dir .", "").stderr.contains(&saved));
    assert_eq!(folder.text("a.bas"), listing);
}

#[test]
fn a_program_loads_its_next_part_from_the_disk_folder() {
    let folder = Folder::with("# machine: zx81\n10 LOAD \"TWO\"");
    folder.write("two.bas", "# machine: zx81\n10 SAVE \"TWO\"\n20 PRINT \"SECOND\"");
    assert_eq!(folder.sinclair("run a.bas --headless", "").status, 3);
    folder.sinclair("run two.bas --headless --save-dir .", "");
    assert!(folder.sinclair("run a.bas --headless", "").stdout.starts_with("SECOND\n"));
}

#[test]
fn cat_reads_a_listing_in_utf_16() {
    let folder = Folder::with("# machine: ts2068\n10 CAT \"B.BAS\",10");
    let text = "\u{feff}10 PRINT \"SECOND\"\r\n";
    folder.write("b.bas", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(folder.sinclair("run a.bas --headless", "").stdout.starts_with("SECOND\n"));
}

#[test]
fn the_hint_for_a_missing_driver_is_a_command_that_works() {
    let folder =
        Folder::with("# machine: ts2068\n10 CLEAR 59999: CAT \"DRIVER.BIN\",60000: RANDOMIZE USR 60000: LPRINT \"HI\"");
    let ran = folder.sinclair("run a.bas --headless", "");
    assert!(
        ran.status == 1 && ran.stderr.contains("DRIVER.BIN is not in the disk folder (.); --disk"),
        "{}",
        ran.stderr
    );
    let hinted = &ran.stderr[ran.stderr.rfind(" run ").unwrap()..];
    assert_eq!(folder.sinclair(hinted.trim(), "").status, 0);
    assert_eq!(folder.text("printout.txt").trim_end(), "HI");
}

#[test]
fn a_rom_image_supplies_the_bytes_that_are_otherwise_warned_of() {
    let folder = Folder::with("# machine: zx81\n10 PRINT PEEK 5;PEEK 6");
    folder.write("my.rom", [7; 8192]);
    let ran = folder.sinclair("run a.bas --headless", "");
    assert_eq!(ran.stderr.matches("reads the ROM at 5").count(), 1, "{}", ran.stderr);
    let ran = folder.sinclair("run a.bas --headless --rom my.rom", "");
    assert_eq!((ran.stdout.lines().next(), &*ran.stderr), (Some("77"), ""));
}

#[test]
fn an_early_timed_step_waits_for_the_first_statement() {
    let folder = Folder::with("# machine: zx48\n10 PRINT \"<\";INKEY$;\">\": PAUSE 10: PRINT \"<\";INKEY$;\">\"");
    folder.write("a.script", "at 0.04 down x");
    assert!(folder.sinclair("run a.bas --script a.script", "").stdout.starts_with("<>\n<x>\n"));
}

#[test]
fn a_script_with_bare_carriage_returns_is_read() {
    let folder = Folder::with("10 INPUT A\n20 PRINT A+1");
    folder.write("a.script", "# answers\rtype 1\r");
    let ran = folder.sinclair("run a.bas --script a.script", "");
    assert!(ran.status == 0 && ran.stdout.starts_with("2\n"), "{}", ran.stderr);
}

#[test]
fn machine_code_gets_only_the_keys_that_were_pressed() {
    let code = "10 FOR i=0 TO 10: READ b: POKE 40000+i,b: NEXT i\n20 LET k=USR 40000: PRINT #2;k\n";
    let folder = Folder::with(&format!("# machine: zx48\n{code}30 DATA 175,205,1,22,205,222,21,79,6,0,201\n"));
    for script in ["at 1 down q\nat 1.2 up q", "# seed: 3\rkey q\r", "stroke q"] {
        folder.write("a.script", script);
        assert!(folder.sinclair("run a.bas --script a.script", "").stdout.starts_with("113\n"), "{script}");
    }
    assert_eq!(folder.sinclair("run a.bas --headless", "").status, 3);
}

#[test]
fn a_transcript_has_every_row_of_a_listing_from_a_pipe() {
    let folder = Folder::with("");
    for (machine, tab) in [("zx81", ""), ("zx81", "TAB 2;"), ("zx48", "")] {
        let program = format!("# machine: {machine}\n10 FOR I=1 TO 100\n20 PRINT {tab}I\n30 NEXT I\n");
        let ran = folder.sinclair("run - --transcript", &program);
        let indent = if tab.is_empty() { "" } else { "  " };
        assert_eq!((ran.status, ran.stdout), (0, (1..=100).map(|row| format!("{indent}{row}\n")).collect()));
    }
    let scrolls = |rows| folder.sinclair("run - --headless", &format!("10 FOR i=1 TO {rows}: PRINT i: NEXT i")).stderr;
    assert!(scrolls(23).contains("scrolled away") && !scrolls(22).contains("scrolled away"));
}

#[test]
fn a_transcript_ends_when_its_reader_does() {
    let folder = Folder::with("# machine: zx81\n10 PRINT \"Y\";\n20 GOTO 10\n");
    let mut child = folder.command("run a.bas --transcript").stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut rows = [0; 33 * 30];
    std::io::Read::read_exact(&mut child.stdout.take().unwrap(), &mut rows).unwrap();
    assert_eq!(str::from_utf8(&rows).unwrap(), ("Y".repeat(32) + "\n").repeat(30));
    assert!(child.wait().unwrap().success());
}
