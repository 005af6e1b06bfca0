//! The forms in which programs survive: odd tapes, recordings, snapshots and zips.

use super::{Folder, zip};

const HELLO: &[u8] = b"10 PRINT \"HELLO \";6*7\n";

/// A folder with one of the files beside this one.
pub(super) fn with(path: &str) -> (Folder, &str) {
    let bytes = std::fs::read(format!("{}/tests/files/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let name = path.rsplit('/').next().unwrap();
    (Folder::with(&[(name, &bytes)]), name)
}

/// The rows that a run prints, without LOAD's own and the report.
pub(super) fn printed(folder: &Folder, arguments: &str) -> String {
    let screen = folder.run(&format!("run {arguments} --headless"), 0).0;
    let is_printed = |row: &&str| !row.is_empty() && !row.starts_with("Program: ") && !row.starts_with("Bytes: ");
    let rows: Vec<_> = screen.lines().filter(is_printed).collect();
    rows[..rows.len() - 1].join("|")
}

#[test]
fn tapes_play_as_their_formats_define() {
    for (file, wanted) in [
        ("game.p81", "ONE"),
        ("long-block.tap", "42"),
        ("jump.tzx", "2"),
        ("loop.tzx", "7|7|7"),
        ("direct.tzx", "ok"),
        ("unknown-id.tzx", "ONE"),
        ("saved-as-code.tap", "goes ondemo"),
        ("guess-spectrum.tap", "loaded"),
        ("guess-timex.tap", "cleared"),
        ("plus3dos.bas", "from a disk"),
        ("bzip2-readme.zip", "ONE"),
    ] {
        assert_eq!(printed(&with(file).0, file), wanted, "{file}");
    }
    let folder = with("game.p81").0;
    folder.run("convert game.p81 game.p", 0);
    assert_eq!(folder.read("game.p"), folder.read("game.p81")[4..]);
    assert!(with("saved-as-code.tap").0.run("list saved-as-code.tap", 0).0.contains("PRINT \"goes on\""));
}

#[test]
fn the_format_of_the_output_settles_a_guess_but_overrules_nothing() {
    let folder = Folder::with(&[("a.bas", HELLO), ("b.bas", b"10 GOTO 10"), ("c.bas", b"10 BEEP 1,1: STOP")]);
    for arguments in ["a.bas a.p", "a.bas a.tap", "b.bas b.p", "b.bas b.tap"] {
        folder.run(&format!("convert {arguments}"), 0);
    }
    assert!(folder.run("convert c.bas c.p", 2).1.contains("cannot hold"));
    assert!(folder.run("convert a.bas d.p --machine zx48", 2).1.contains("cannot hold"));
}

/// These were taken from the real ROM, and then had its letters wiped from the screen and the graphics.
#[test]
fn a_run_goes_on_from_where_a_snapshot_stood() {
    for (path, wanted, statements, is_repeated) in [
        ("snapshots/prompt.szx", "graphic 8", 2, false),
        ("snapshots/between.z80", "sum 5050", 7, false),
        ("snapshots/next.z80", "sum 5050", 16, true),
        ("snapshots/pause.z80", "after 5", 1, false),
        ("snapshots/input.szx", "got 123x", 1, false),
        ("snapshots/code.z80", "result 10 8", 2, false),
    ] {
        let (folder, file) = with(path);
        folder.write("a.script", if file == "input.szx" { b"type 3\ntype x\n" } else { b"" });
        let (out, error) = folder.run(&format!("run {file} --script a.script --json"), 0);
        let result: serde_json::Value = serde_json::from_str(&out).unwrap();
        assert_eq!((result["screen"][0].as_str(), &result["statements"]), (Some(wanted), &statements.into()), "{file}");
        assert_eq!(error.contains("within statement 10:4, which starts again"), is_repeated, "{file}: {error}");
    }
}

#[test]
fn a_snapshot_converts_with_its_variables_and_graphics() {
    let folder = with("snapshots/prompt.szx").0;
    let listing = folder.run("list prompt.szx", 0).0;
    assert!(listing.contains("# saved-variables: 610000070000\n# saved-graphics: 0102030405060708"), "{listing}");
    folder.run("check prompt.szx", 0);
    for file in ["a.bas", "a.tap", "a.tzx"] {
        assert!(folder.run(&format!("convert prompt.szx {file}"), 0).1.contains("dropped the snapshot's screen"));
        assert_eq!(
            (folder.run(&format!("list {file}"), 0).0, printed(&folder, file)),
            (listing.clone(), "graphic 8".into())
        );
    }
}

#[test]
fn sound_goes_out_and_comes_back_alone_in_a_zip_or_cut_off() {
    for (machine, tape, place) in [("zx81", "p", "at 0:03"), ("zx48", "tap", "at 0:00")] {
        let folder = Folder::with(&[("a.bas", HELLO)]);
        folder.run(&format!("convert a.bas a.{tape} --machine {machine}"), 0);
        folder.run(&format!("convert a.bas a.wav --machine {machine}"), 0);
        let sound = folder.read("a.wav");
        folder.write("side.zip", &zip(&[("side a", &sound), ("inlay.png", b"\x89PNG")]));
        folder.write("cut.wav", &sound[..sound.len() - 90_000]);
        for file in ["a.wav", "side.zip", "cut.wav"] {
            folder.run(&format!("convert {file} b.{tape} --overwrite"), 0);
            assert_eq!(folder.read(&format!("b.{tape}")), folder.read(&format!("a.{tape}")), "{file}");
        }
        assert_eq!(printed(&folder, "side.zip"), "HELLO 42");
        let table = folder.run("list side.zip --blocks", 0).0;
        assert!(table.ends_with(&format!(" bytes, {place}\nside.zip/inlay.png\n      this is a picture\n")), "{table}");
    }
}

#[test]
#[ignore = "needs sox and lame"]
fn compressed_sound_from_other_tools_is_read() {
    let folder = Folder::with(&[("a.bas", HELLO)]);
    folder.run("convert a.bas a.wav --machine zx48", 0);
    for command in
        ["sox -G a.wav -b 24 -r 96000 -c 2 a.flac", "sox -G a.wav -b 8 -r 11025 b.wav", "lame --tt title a.wav a.mp3"]
    {
        let (tool, arguments) = command.split_once(' ').unwrap();
        let made = std::process::Command::new(tool).args(arguments.split(' ')).current_dir(&folder.0).output().unwrap();
        assert!(made.status.success(), "{command}");
        assert_eq!(printed(&folder, command.rsplit(' ').next().unwrap()), "HELLO 42", "{command}");
    }
}

#[test]
fn a_recording_past_a_limit_is_refused_by_its_header() {
    let folder = Folder::with(&[("a.bas", HELLO)]);
    folder.run("convert a.bas a.wav", 0);
    let mut sound = folder.read("a.wav");
    sound[24..28].copy_from_slice(&500_000u32.to_le_bytes());
    sound[28..32].copy_from_slice(&1_000_000u32.to_le_bytes());
    folder.write("fast.wav", &sound);
    assert!(folder.run("list fast.wav", 2).1.contains("the limits are 6000 and 384000"));
}

#[test]
fn a_zip_gives_its_tape_before_the_other_forms() {
    let (folder, snapshot) = with("snapshots/prompt.szx");
    folder.write("a.bas", HELLO);
    folder.run("convert a.bas a.tap", 0);
    let members =
        [("game.szx", &folder.read(snapshot)[..]), ("cut.tap", b"\x13\0\0"), ("game.tap", &folder.read("a.tap"))];
    folder.write("game.zip", &zip(&members));
    assert_eq!(printed(&folder, "game.zip"), "HELLO 42");
    assert_eq!(printed(&folder, "game.zip --program game.szx"), "graphic 8");
    assert!(
        with("slow.zip").0.run("list slow.zip --blocks", 2).1.contains("20 times its own size, which is the limit")
    );
}

#[test]
fn what_is_not_run_is_named() {
    let zx80 = [&[255, 0, 0, 0, 0, 0, 0, 0, 0x28, 0x40, 0x29, 0x40][..], &[0; 28], &[0x80]].concat();
    let folder = Folder::with(&[("a.o", &zx80), ("b.bas", b"MV - CPCEMU Disk-File"), ("c.bas", &[1; 99])]);
    folder.write("d.zip", &zip(&[("a.o", &zx80)]));
    for (file, wanted) in [
        ("a.o", "a.o: this is a program for the ZX80, which sinclair does not run"),
        ("b.bas", "b.bas: this is a +3 or CPC disk image"),
        ("c.bas", "c.bas: this is neither text nor any format that is known"),
        ("d.zip", "d.zip/a.o: this is a program for the ZX80"),
    ] {
        assert!(folder.run(&format!("run {file} --headless"), 2).1.contains(wanted), "{file}");
    }
}

#[test]
#[ignore = "needs snapconv"]
fn every_format_that_snapconv_writes_runs_alike() {
    let folder = with("snapshots/code.z80").0;
    for file in ["a.sna", "a.szx", "a.z80"] {
        let made = std::process::Command::new("snapconv").args(["code.z80", file]).current_dir(&folder.0).output();
        assert!(made.unwrap().status.success());
        assert_eq!(printed(&folder, file), "result 10 8", "{file}");
    }
}
