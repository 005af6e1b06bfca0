//! An author's work: saving and seeing it run, including files, and taking them out again.

use std::process::Command;

use super::Folder;
#[cfg(unix)]
use super::pty::Pty;

/// LD BC,42 and RET.
const CODE: [u8; 4] = [1, 42, 0, 201];

fn first_row(folder: &Folder, arguments: &str) -> String {
    let ran = folder.sinclair(arguments, "");
    assert_eq!(ran.status, 0, "{arguments}: {}", ran.stderr);
    ran.stdout.lines().next().unwrap_or_default().to_owned()
}

fn refusal(folder: &Folder, arguments: &str) -> String {
    let ran = folder.sinclair(arguments, "");
    assert_eq!(ran.status, 2, "{arguments}");
    ran.stderr
}

#[test]
fn a_file_alone_is_run() {
    let folder = Folder::with("10 PRINT 6*7");
    assert_eq!(first_row(&folder, "a.bas --headless"), "42");
    assert!(refusal(&folder, "chek a.bas").contains("check"));
}

#[test]
fn included_files_follow_the_program_and_come_out_again() {
    let folder = Folder::with(
        "# include: code.bin $EA60\n# include: My Title.scr\n10 CLEAR 59999: LOAD \"code\"CODE : LOAD \"My Title\"SCREEN$\n\
         20 LET p=PEEK 16385: CLS : PRINT USR 60000;\" \";p",
    );
    let screen: Vec<_> = (0..6912).map(|at| at as u8).collect();
    folder.write("code.bin", CODE);
    folder.write("My Title.scr", &screen);
    assert_eq!(first_row(&folder, "run a.bas --headless"), "42 1");
    first_row(&folder, "test --update a.bas");
    assert!(folder.text("a.golden").contains("42 1"));
    first_row(&folder, "convert a.bas a.tap");
    assert_eq!(first_row(&folder, "run a.tap --headless"), "42 1");
    ["bin", "scr", "png"].iter().for_each(|format| drop(first_row(&folder, &format!("convert a.tap out.{format}"))));
    assert_eq!((folder.read("out.bin"), folder.read("out.scr")), (CODE.to_vec(), screen));
    assert!(folder.read("out.png").starts_with(b"\x89PNG"));
    first_row(&folder, "convert a.bas b.bas");
    assert!(folder.text("b.bas").contains("# include: code.bin 60000\n# include: My Title.scr\n"));

    folder.write("c.bas", "# include: a.tap\n# include: out.bin 50000\n10 STOP");
    first_row(&folder, "convert c.bas c.tap --machine zx48");
    assert!(refusal(&folder, "convert c.tap two.bin").contains("--file"));
    first_row(&folder, "convert c.tap two.bin --file out");
    assert_eq!(folder.read("two.bin"), CODE);
}

#[test]
fn a_zx81_gets_a_binary_in_its_first_line() {
    for first in ["", "1 REM\n", "1 REM BY ME\n"] {
        let folder = Folder::with(&format!("# machine: zx81\n# include: code.bin\n{first}10 PRINT USR 16514\n"));
        folder.write("code.bin", CODE);
        assert_eq!(first_row(&folder, "run a.bas --headless"), "42");
        first_row(&folder, "convert a.bas a.p");
        assert_eq!(first_row(&folder, "run a.p --headless"), "42");
        first_row(&folder, "convert a.p out.bin");
        assert_eq!(folder.read("out.bin"), CODE);
        let text = folder.text("a.bas");
        assert_eq!(folder.sinclair("repl a.bas", "20 STOP\n.save\n").status, 0);
        assert_eq!(folder.text("a.bas"), text + "20 STOP\n");
    }
}

#[test]
fn a_bad_include_is_named_with_its_row() {
    let folder = Folder::with("");
    std::fs::create_dir(folder.path("game")).unwrap();
    ["outside.bin", "game/.hidden.bin", "game/a.bin", "game/a.scr"].iter().for_each(|file| folder.write(file, CODE));
    for (include, cause) in [
        ("../outside.bin 60000", "no such file"),
        (".hidden.bin 60000", "no such file"),
        ("a.bin", "needs an address"),
        ("a.bin 65533", "do not fit"),
        ("a.bin 70000", "from 0 to 65535"),
        ("a.scr", "6912"),
    ] {
        folder.write("game/a.bas", format!("# machine: zx48\n# include: {include}\n10 STOP"));
        for command in ["run game/a.bas --headless", "convert game/a.bas a.tap"] {
            let message = refusal(&folder, command);
            assert!(message.contains("a.bas:2") && message.contains(cause), "{message}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_watched_program_starts_again_and_survives_mistakes() {
    let folder = Folder::with("");
    let mut pty = Pty::start(&folder, "run --watch a.bas --terminal --speed max", &[]);
    pty.expect("a.bas is empty");
    folder.write("a.bas", "# machine: zx48\n\nGO TO @nowhere");
    pty.expect("a.bas:3");
    folder.write(
        "a.bas",
        "# machine: zx48\n# include: code.bin 60000\n10 LOAD \"\"CODE : CLS : PRINT \"GOT \";USR 60000",
    );
    pty.expect("a.bas:2");
    for value in [42, 43] {
        folder.write("code.bin", &[1, value, 0, 201, 0][..usize::from(value) - 38]);
        pty.expect(&format!("GOT {value}"));
    }
    folder.write("a.bas", "# machine: zx81\n10 PRINT \"OTHER\"\n20 STOP\n30 PRINT (");
    pty.expect("OTHER");
    pty.expect("a.bas:4");
    pty.press("\x1b[21~");
    assert_eq!(pty.finish(), 0);
}

#[cfg(unix)]
#[test]
fn watched_tests_run_again() {
    let folder = Folder::with("10 PRINT 1");
    first_row(&folder, "test --update a.bas");
    let pty = Pty::start(&folder, "test --watch", &[]);
    pty.expect("1 passed, 0 failed");
    folder.write("a.bas", "10 PRINT 22");
    pty.expect("0 passed, 1 failed");
}

/// A block that names a file is written there, in place of any row that it also names. An `sh` block is run.
#[test]
#[ignore = "needs pasmo"]
fn the_manual_takes_a_game_from_nothing_to_a_tape() {
    let (folder, mut last) = (Folder::with(""), String::new());
    for block in include_str!("../../docs/writing.md").split("```").skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').unwrap();
        match info.splitn(3, ' ').collect::<Vec<_>>()[..] {
            [_, file] => folder.write(file, text),
            [_, file, row] => folder.write(file, folder.text(file).replacen(&format!("{row}\n"), text, 1)),
            ["sh"] => text.lines().for_each(|command| match command.split_once(' ').unwrap() {
                ("sinclair", arguments) => {
                    let ran = folder.sinclair(arguments, "");
                    assert_eq!(ran.status, 0, "{command}: {}{}", ran.stdout, ran.stderr);
                    last = ran.stdout;
                }
                (tool, arguments) => {
                    assert!(
                        Command::new(tool)
                            .args(arguments.split(' '))
                            .current_dir(folder.path(""))
                            .status()
                            .unwrap()
                            .success()
                    );
                }
            }),
            _ => {}
        }
    }
    assert!(last.contains("Caught 1") && folder.text("catch.golden").contains("Caught 1"), "{last}");
}
