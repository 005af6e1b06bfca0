//! No command loses a user's files, or passes a failure off as success.

use std::fs;

use super::{Folder, Ran};

const HELLO: &str = "# machine: zx48\n10 PRINT \"hello\": LPRINT 1\n";
const OTHER: &str = "# machine: zx48\n# My notes\n10 PRINT \"other\"\n";

impl Folder {
    /// Every file with its bytes.
    fn contents(&self) -> Vec<(std::path::PathBuf, Vec<u8>)> {
        let entries = walkdir::WalkDir::new(self.path("")).sort_by_file_name().into_iter().flatten();
        entries.filter_map(|entry| Some((entry.path().to_owned(), fs::read(entry.path()).ok()?))).collect()
    }

    fn succeeds(&self, arguments: &str, input: &str) -> Ran {
        let ran = self.sinclair(arguments, input);
        assert_eq!(ran.status, 0, "{arguments}: {}{}", ran.stdout, ran.stderr);
        ran
    }

    fn assert_refused(&self, arguments: &str) {
        let before = self.contents();
        let ran = self.sinclair(arguments, "");
        assert!(ran.status == 2 && ran.stderr.contains("--overwrite"), "{arguments}: {} {}", ran.status, ran.stderr);
        assert!(self.contents() == before, "{arguments} changed a file");
    }
}

#[test]
fn a_file_of_another_kind_is_kept_unless_overwrite_is_given() {
    let flags = "--screenshot ,--gif ,--wav ,--printer ,--centronics ,--dump-memory ,--trace=,--profile=";
    let runs = flags.split(',').map(|flag| format!("run a.bas --headless {flag}b.bas"));
    let others = ["convert a.bas b.bas", "renumber a.bas -o b.bas", "test --update a.bas --junit b.bas"];
    for arguments in runs.chain(others.map(str::to_owned)) {
        let folder = Folder::with(HELLO);
        folder.write("b.bas", OTHER);
        folder.assert_refused(&arguments);
        folder.succeeds(&format!("{arguments} --overwrite"), "");
        assert_ne!(folder.read("b.bas"), OTHER.as_bytes(), "{arguments}");
        folder.succeeds(&arguments, "");
    }
}

#[test]
fn every_output_is_checked_before_any_is_touched() {
    let folder = Folder::with(HELLO);
    folder.write("notes.txt", "mine\n");
    folder.assert_refused("run a.bas --headless --wav o.wav --screenshot o.png --printer notes.txt");
    folder.assert_refused("run a.bas --headless --gif o.gif --screenshot a.bas");
    for arguments in ["--gif o --wav o", "--gif o.gif --wav missing/o.wav", "--gif o.gif --screenshot ."] {
        assert_eq!(folder.sinclair(&format!("run a.bas --headless {arguments}"), "").status, 2, "{arguments}");
        assert_eq!(folder.contents().len(), 2, "{arguments}");
    }
}

#[test]
fn an_earlier_output_is_replaced_when_the_program_has_changed() {
    let folder = Folder::with(HELLO);
    for program in [HELLO, "# machine: zx48\n10 BEEP .1,0: PRINT 2\n"] {
        folder.write("a.bas", program);
        let files = "--screenshot o.png --gif o.gif --wav o.wav --dump-memory o.bin --trace=t --profile=p";
        folder.succeeds(&format!("run a.bas --headless {files}"), "");
        folder.succeeds("test --update a.bas --junit reports/r.xml", "");
        folder.succeeds("survey . --out reports", "");
        ["o.tap", "o.tzx"].iter().for_each(|tape| drop(folder.succeeds(&format!("convert a.bas {tape}"), "")));
    }
    for program in ["10 PRINT 1", "10 PRINT 2"] {
        folder.write("z.bas", program);
        folder.succeeds("convert z.bas z.p --machine zx81", "");
    }
}

#[test]
fn what_only_resembles_an_output_is_kept() {
    let folder = Folder::with(HELLO);
    folder.write("a.script", "# machine: zx48\n# clock: 1\ntype 1\n");
    folder.assert_refused("run a.bas --record a.script");
    folder.assert_refused("repl --window --record a.script");
    folder.write("index.html", "<!DOCTYPE html><title>My site</title>");
    folder.assert_refused("survey . --out .");
    folder.succeeds("repl", "10 REM\nSAVE \"a\"\nSAVE \"a\" CODE 0,1\n");
    folder.assert_refused("convert a.bas a.tap");
    folder.succeeds("repl --machine zx81", "10 REM\nSAVE \"Z\"\n");
    folder.write("z.bas", "# machine: zx81\n10 PRINT 1\n");
    folder.assert_refused("convert z.bas Z.p");

    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut cassette = hound::WavWriter::create(folder.path("side-a.wav"), format).unwrap();
    (0..100).for_each(|at| cassette.write_sample(at % 7 - 3).unwrap());
    cassette.finalize().unwrap();
    folder.assert_refused("run a.bas --headless --wav side-a.wav");

    folder.succeeds("run a.bas --headless --screenshot o.png", "");
    let mut permissions = fs::metadata(folder.path("o.png")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("o.png"), permissions).unwrap();
    folder.assert_refused("run a.bas --headless --screenshot o.png");
}

#[test]
fn only_a_text_is_renumbered_in_place() {
    let folder = Folder::with(OTHER);
    let inputs: [(_, &[u8]); 3] = [
        ("book.zip", include_bytes!("../work/book.zip")),
        ("cut.tap", include_bytes!("../work/cut.tap")),
        ("sampled.tzx", include_bytes!("../work/sampled.tzx")),
    ];
    for (name, bytes) in inputs {
        folder.write(name, bytes);
        folder.assert_refused(&format!("renumber {name} -o {name}"));
    }
    folder.succeeds("renumber a.bas -o ./a.bas --start 5", "");
    assert_eq!(folder.text("a.bas"), OTHER.replace("10", "5"));
}

#[test]
fn a_program_and_the_other_files_of_its_name_all_survive() {
    let folder = Folder::with(HELLO);
    let typed = "POKE 40000,7: SAVE \"g\" CODE 40000,1\nDIM a(1): LET a(1)=8: SAVE \"g\" DATA a()\n\
                 10 LOAD \"g\" CODE: LOAD \"g\" DATA b(): PRINT \"got \";PEEK 40000;b(1)\nSAVE \"g\"\nSAVE \"g\" SCREEN$\n";
    folder.succeeds("repl", typed);
    assert_eq!(folder.succeeds("list g.tap --blocks", "").stdout.lines().count(), 5);
    assert!(folder.succeeds("run g.tap --headless", "").stdout.contains("got 78"));
    assert!(folder.succeeds("repl", "LOAD \"g\"\nRUN\n").stdout.contains("got 78"));
    assert_eq!(folder.contents().len(), 2, "nothing was lost, so there is no backup");
}

#[test]
fn load_gives_the_last_save_and_the_one_before_is_a_backup() {
    for (machine, backup) in [("zx48", "G~1.tap"), ("zx81", "G~1.p")] {
        let folder = Folder::with(HELLO);
        let repl = format!("repl --machine {machine}");
        folder.succeeds(&repl, "10 PRINT 111\nSAVE \"G\"\n");
        assert!(folder.succeeds(&repl, "LOAD \"G\"\n10 PRINT 222\nSAVE \"G\"\n").stderr.contains(backup));
        assert!(folder.succeeds(&repl, "LOAD \"G\"\nRUN\n").stdout.contains("222"));
        assert!(folder.succeeds(&format!("run {backup} --headless"), "").stdout.contains("111"));
    }
}

#[test]
fn load_gives_the_last_bytes_wherever_they_were_saved_from() {
    let folder = Folder::with(HELLO);
    let check = "LOAD \"g\" CODE 50000: PRINT \"got \";PEEK 50000\n";
    folder.succeeds("repl", "10 REM\nSAVE \"g\"\nPOKE 40000,1: SAVE \"g\" CODE 40000,1\n");
    let typed = format!("LOAD \"g\"\nPOKE 41000,2: SAVE \"g\" CODE 41000,1\n{check}");
    assert!(folder.succeeds("repl", &typed).stdout.contains("got 2"));
    assert!(folder.succeeds("repl", check).stdout.contains("got 2"));
}

#[test]
fn different_names_never_share_a_file() {
    for (machine, names) in [("zx81", ["A*", "A/", "A"]), ("zx48", ["game", "GAME", " game"])] {
        let folder = Folder::with(HELLO);
        let repl = format!("repl --machine {machine}");
        for (name, number) in names.iter().zip(100..) {
            folder.succeeds(&repl, &format!("10 PRINT {number}\nSAVE \"{name}\"\n"));
        }
        for (name, number) in names.iter().zip(100..) {
            assert!(folder.succeeds(&repl, &format!("LOAD \"{name}\"\nRUN\n")).stdout.contains(&format!("{number}")));
        }
        assert_eq!(folder.contents().len(), 4);
    }
}

#[test]
fn a_failed_save_is_an_error_however_many_went_before() {
    let folder = Folder::with("# machine: zx48\n10 FOR i=1 TO 1002: SAVE STR$ i CODE 0,1: NEXT i\n");
    let ran = folder.sinclair("run a.bas --headless --save-dir saves", "");
    assert!(ran.status == 2 && ran.stderr.contains("error: 1001.tap was not saved: a run may save"), "{}", ran.stderr);
    let ran = folder.sinclair("run a.bas --headless --save-dir a.bas --max-statements 2", "");
    assert!(ran.status == 2 && ran.stderr.contains("error: 1.tap was not saved"), "{}", ran.stderr);
}

#[test]
fn convert_names_a_line_that_the_machine_would_refuse() {
    let folder = Folder::with("# machine: zx48\n10 PRINT 1\n20 STOP\n30 prnt \"x\"\n");
    assert!(folder.sinclair("convert a.bas a.tap", "").stderr.contains("would refuse line 30"));
}

#[test]
fn a_tape_fits_wherever_its_listing_does_and_is_an_error_elsewhere() {
    for (lines, ram) in [(10, 1), (50, 2)] {
        let program: String = (1..=lines).map(|line| format!("{line} REM HELLO THERE, HELLO AGAIN\n")).collect();
        let folder = Folder::with(&format!("# machine: zx81\n{program}99 PRINT \"DONE\"\n"));
        folder.succeeds("convert a.bas a.p", "");
        assert!(folder.succeeds(&format!("run a.p --headless --ram {ram}"), "").stdout.contains("DONE"));
        let ran = folder.sinclair("run a.p --headless --ram 1", "");
        assert_eq!((ran.status != 0, ran.stderr.contains("does not fit")), (ram == 2, ram == 2), "{}", ran.stderr);
    }
}

#[test]
fn a_small_tape_finds_a_whole_display_file_in_16k() {
    let folder = Folder::with("# machine: zx81\n10 PRINT PEEK 16400+256*PEEK 16401-PEEK 16396-256*PEEK 16397\n");
    for autostart in ["", " --autostart 10"] {
        folder.succeeds(&format!("convert a.bas a.p{autostart}"), "");
        assert!(folder.succeeds("run a.p --headless", "").stdout.starts_with("793\n"));
    }
}

#[test]
fn an_answer_that_cannot_be_typed_stops_the_run() {
    let folder = Folder::with("# machine: zx48\n10 INPUT LINE a$\n20 PRINT LEN a$;\" \";a$\n30 GO TO 10\n");
    folder.write("a.script", "type back\\{92}slash\ntype café\ntype later\n");
    for (arguments, input) in [("--headless", "back\\slash\ncafé\nlater\n"), ("--script a.script", "")] {
        let ran = folder.sinclair(&format!("run a.bas {arguments}"), input);
        assert!(ran.stdout.starts_with("10 back\\slash\n") && !ran.stdout.contains("later"), "{}", ran.stdout);
        assert!(ran.status == 3 && ran.stderr.contains("café"), "{}", ran.stderr);
    }
}

#[test]
fn an_answer_that_input_refuses_is_named_and_stops_the_run() {
    for machine in ["zx48", "zx81"] {
        let folder = Folder::with(&format!("# machine: {machine}\n10 INPUT A\n20 INPUT B\n30 PRINT A+B\n"));
        let ran = folder.sinclair("run a.bas --headless", "1,5\n2\n3\n");
        assert!(ran.status == 3 && ran.stderr.contains("answer 1,5\n"), "{}", ran.stderr);
        assert!(!ran.stdout.contains("1,52"), "{}", ran.stdout);
    }
}

#[test]
fn machine_code_that_resets_the_machine_is_warned_of() {
    let folder =
        Folder::with("10 FOR i=0 TO 4: READ a: POKE 40000+i,a: NEXT i\n20 DATA 33,0,0,229,201\n30 PRINT USR 40000");
    assert!(folder.sinclair("run a.bas --headless", "").stderr.contains("line 30 reset the machine"));
}

#[test]
fn a_file_can_be_loaded_again_and_again() {
    let folder = Folder::with("10 SAVE \"g\" CODE 0,1: FOR i=1 TO 3: LOAD \"g\" CODE: NEXT i: LOAD \"g\" DATA a()");
    let ran = folder.sinclair("run a.bas --headless", "");
    assert!(ran.status == 3 && ran.stdout.matches("Bytes: g").count() == 4, "{}", ran.stdout);
}

#[test]
fn control_codes_from_a_file_or_its_name_are_shown_as_text() {
    const ESCAPES: &str = "\x1b]0;PWN\x07\u{9b}31m";
    let folder = Folder::with(&format!("# name: {ESCAPES}\n10 PRINT 1/0\n"));
    folder.write("m.bas", format!("# machine: {ESCAPES}\n10 PRINT 1\n"));
    let named = if cfg!(unix) { format!("{ESCAPES}.bas") } else { "n.bas".to_owned() };
    folder.write(&named, "10 PRINT 1/0\n");
    assert!(folder.succeeds("list a.bas", "").stdout.contains("# name: \\u001b]0;PWN"));
    let commands = [
        "list",
        "list --blocks",
        "check",
        "check --json",
        "run --headless",
        "run --json",
        "renumber",
        "test --update",
        "test",
        "list a.bas",
    ];
    for (command, file) in commands.iter().flat_map(|command| ["a.bas", "m.bas", &named].map(|file| (command, file))) {
        let ran = folder.sinclair(&format!("{command} {file}"), "");
        let shown = ran.stdout + &ran.stderr;
        assert!(!shown.contains(['\x1b', '\x07', '\u{9b}']), "{command}: {shown:?}");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::fs::{FileTypeExt, symlink};
    use std::process::{Command, Stdio};

    use super::*;
    use crate::wait_until;

    #[test]
    fn pipes_and_links_are_written_through() {
        let folder = Folder::with(HELLO);
        assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
        let pipe = folder.path("pipe");
        let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
        symlink("real.png", folder.path("link.png")).unwrap();
        let ran = folder.succeeds("run a.bas --headless --wav pipe --screenshot link.png --printer /dev/stdout", "");
        assert!(ran.stdout.starts_with("1\nhello"));
        assert!(hound::WavReader::new(&reader.join().unwrap()[..]).unwrap().len() > 0);
        assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
        assert!(folder.path("link.png").is_symlink() && folder.read("real.png").starts_with(b"\x89PNG"));
    }

    #[test]
    fn a_full_standard_output_is_an_error() {
        let folder = Folder::with(HELLO);
        for arguments in ["run a.bas --headless", "list a.bas", "check a.bas", "test --update", "demo", "--help"] {
            let full = fs::File::options().write(true).open("/dev/full").unwrap();
            let output = folder.command(arguments).stdout(full).output().unwrap();
            assert_eq!(output.status.code(), Some(2), "{arguments}");
        }
    }

    #[test]
    fn a_signal_finishes_the_files_while_input_is_awaited() {
        for signal in ["-INT", "-TERM", "-HUP"] {
            let folder = Folder::with("# machine: zx48\n10 PRINT \"up\": BEEP .2,0: SAVE \"s\" CODE 0,1: INPUT a\n");
            let mut command = folder.command("run a.bas --headless --screenshot o.png --wav o.wav --save-dir .");
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
            let _open = child.stdin.take();
            wait_until(|| folder.path("s.tap").exists(), || "nothing was saved".to_owned());
            // A test run under nohup passes its deafness on, so SIGTERM stands in there.
            let is_deaf = fs::read_to_string("/proc/self/status").unwrap().lines().any(|row| {
                row.strip_prefix("SigIgn:").is_some_and(|mask| u128::from_str_radix(mask.trim(), 16).unwrap() & 1 != 0)
            });
            // The shell has a `kill` even where the system has none.
            let kill = format!("kill {} {}", if is_deaf { "-TERM" } else { signal }, child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            let output = child.wait_with_output().unwrap();
            assert!(output.status.code() == Some(130) && output.stdout.starts_with(b"up\n"), "{signal}");
            assert!(folder.read("o.png").starts_with(b"\x89PNG"));
            assert!(hound::WavReader::open(folder.path("o.wav")).unwrap().samples::<i16>().flatten().count() > 8820);
        }
    }
}
