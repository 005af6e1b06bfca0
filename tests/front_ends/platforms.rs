//! What differs on Windows and macOS. `tests/windows/check` runs these under Wine.

use std::fs::{self, File};

use crate::Folder;

const HELLO: &str = "# machine: zx48\n10 LPRINT \"hello\"\n";

#[test]
fn a_listing_goes_to_tape_and_back_with_crlf_line_ends() {
    let folder = Folder::with(&HELLO.replace('\n', "\r\n"));
    assert_eq!(folder.sinclair("convert a.bas a.tap", "").status, 0);
    assert_eq!(folder.sinclair("convert a.tap b.bas", "").status, 0);
    assert!(folder.text("b.bas").ends_with("10 LPRINT \"hello\"\n"));
    assert_eq!(folder.sinclair("repl", "10 PRINT 2^10\r\nRUN\r\n").stdout, "1024\n");
}

#[test]
fn goldens_pass_after_git_has_given_them_crlf_line_ends() {
    let folder = Folder::with("# machine: zx48\n10 INPUT a$: PRINT a$: PLOT 9,9: DRAW 50,7: BEEP .1,0: LPRINT a$\n");
    folder.write("a.script", "# seed: 7\nsnapshot first\ntype hello\n");
    assert_eq!(folder.sinclair("test --update", "").status, 0);
    for file in ["a.bas", "a.script", "a.golden"] {
        folder.write(file, folder.text(file).replace('\n', "\r\n"));
    }
    let ran = folder.sinclair("test", "");
    assert_eq!(ran.status, 0, "{}", ran.stdout);
    folder.write("a.script", "type other\r\n");
    assert_eq!(folder.sinclair("test", "").status, 1);
    assert_eq!(folder.sinclair("test --update", "").status, 0);
}

#[test]
fn a_file_is_replaced_though_it_is_open_or_read_only() {
    let folder = Folder::with(HELLO);
    folder.write("a.txt", "old");
    let reader = File::open(folder.path("a.txt")).unwrap();
    let mut permissions = reader.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("a.txt"), permissions).unwrap();
    let waiting = std::thread::spawn(|| {
        // Wine, like a Windows disk that is not NTFS, makes the rename wait for the reader.
        std::thread::sleep(std::time::Duration::from_millis(300));
        drop(reader);
    });
    let ran = folder.sinclair("run a.bas --headless --printer a.txt --overwrite", "");
    waiting.join().unwrap();
    assert_eq!(folder.text("a.txt"), "hello\n", "{}", ran.stderr);
    assert!(folder.path("a.txt").metadata().unwrap().permissions().readonly());
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn standard_output_and_the_null_device_take_a_file() {
    let folder = Folder::with(HELLO);
    let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let ran = folder.sinclair(&format!("run a.bas --transcript --printer /dev/stdout --screenshot {null}"), "");
    assert_eq!((ran.status, &*ran.stdout), (0, "hello\n"), "{}", ran.stderr);
}

#[test]
#[cfg(any(windows, target_os = "macos"))]
fn names_that_differ_only_in_case_are_one_file() {
    let folder = Folder::with(HELLO);
    let ran = folder.sinclair("run a.bas --headless --printer out.png --screenshot OUT.png", "");
    assert!(ran.stderr.contains("named for two outputs"), "{}", ran.stderr);
    assert_eq!(folder.sinclair("run a.bas --headless --printer A.BAS", "").status, 2);
    assert_eq!(folder.text("a.bas"), HELLO);
}

#[test]
#[cfg(windows)]
fn a_save_under_a_devices_name_is_kept_or_refused() {
    let folder = Folder::with(HELLO);
    let ran = folder.sinclair("convert a.bas nul.tap", "");
    let is_kept = fs::read_dir(folder.path("")).unwrap().count() == 2;
    assert!(is_kept || ran.status == 2 && ran.stderr.contains("keeps for a device"), "{}", ran.stderr);
}

#[test]
#[cfg(windows)]
fn wildcards_are_expanded() {
    let folder = Folder::with(HELLO);
    folder.write("b.bas", HELLO);
    assert_eq!(folder.sinclair("check --json *.bas", "").stdout.lines().count(), 2);
}

#[test]
fn the_manual_page_has_each_commands_options_and_examples() {
    let page = Folder::with("").sinclair("man", "").stdout;
    let convert = page.split(".SH ").find(|section| section.starts_with("SINCLAIR CONVERT")).unwrap();
    assert!(page.contains(".TH sinclair 1"));
    assert!(convert.contains(r"\-\-autostart") && convert.contains("sinclair convert game.p game.bas"), "{convert}");
}
