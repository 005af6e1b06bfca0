use sinclair_interpreter::{Listing, Renumbering};

use super::*;

const LABELLED: &str = "\
# machine: zx48
# My notes
@start:
  LET n=0
@loop:
  # count up
  LET n=n+1
  IF n<3 THEN GO TO @loop
  PRINT n
";

struct Editor {
    work: Work,
    program: Program,
}

impl Editor {
    fn open(text: &str) -> Self {
        let listing = Listing::read(text, None, None).unwrap().remove(0);
        let program = listing.program.clone();
        let original = Original { program: program.clone(), listing: Some(listing) };
        Self { work: Work::new(Some(original)), program }
    }

    fn typed(mut self, line: &str) -> Self {
        let before = self.program.clone();
        self.program.patch(&format!("# machine: {}\n{line}", before.model())).unwrap();
        self.work.note(before, &self.program, Cause::Typing);
        self
    }

    fn renumbered(mut self) -> Self {
        let (now, _) = self.work.draft(self.program.clone()).program().renumbered(&Renumbering::default()).unwrap();
        self.work.note_renumbering(std::mem::replace(&mut self.program, now.clone()), &now);
        self
    }

    fn text(&self) -> String {
        self.work.draft(self.program.clone()).edited_original().unwrap()
    }
}

#[test]
fn only_the_changed_rows_of_a_numbered_text_change() {
    let text = "\u{feff}# machine: zx48\r\n\r\n  10 print 1\r\n# why\r\n  20 print 2: \\\r\n     print 3\r\n 100 stop";
    let edited = Editor::open(text).typed("5 CLS").typed("20 PRINT 4").typed("30 BEEP 1,1").text();
    assert_eq!(
        edited,
        "\u{feff}# machine: zx48\r\n\r\n   5 CLS\r\n  10 print 1\r\n# why\r\n  20 PRINT 4\r\n  30 BEEP 1,1\r\n 100 stop\r\n"
    );
    assert_eq!(Editor::open("10 print 1\n# why\n20 print 2\n").typed("10").text(), "# why\n20 print 2\n");
}

#[test]
fn labels_and_automatic_numbers_are_kept() {
    let edited = |line| Editor::open(LABELLED).typed(line).text();
    assert_eq!(edited("18 STOP"), format!("{LABELLED}  STOP\n"));
    assert_eq!(edited("100 GO TO 10"), format!("{LABELLED}  100 GO TO @start\n"));
    assert_eq!(edited("14 IF n<9 THEN GO TO 12"), LABELLED.replace("n<3", "n<9"));
    assert_eq!(edited("13 CLS"), LABELLED.replace("n+1\n", "n+1\n  13 CLS\n  14\n"));
    assert_eq!(edited("5 CLS"), LABELLED.replace("@start:\n", "  5 CLS\n@start:\n  10\n"));
    assert_eq!(edited("12"), LABELLED.replace("  LET n=n+1\n", ""));
}

#[test]
fn a_text_without_numbers_or_labels_gets_none() {
    let text = "# machine: zx48\nprint 1\nprint 2\n";
    assert_eq!(Editor::open(text).typed("11 CLS").text(), text.replace("1\n", "1\nCLS\n"));
}

#[test]
fn comments_follow_their_lines_through_renumbering() {
    let text = "# machine: zx48\n# autostart: 2\n1 print 1\n# two\n2 print 2\n3 GO TO 2\n";
    let edited = Editor::open(text).renumbered().typed("15 CLS").text();
    assert_eq!(edited, "# machine: zx48\n# autostart: 20\n10 print 1\n15 CLS\n# two\n20 print 2\n30 GO TO 20\n");
    assert_eq!(Editor::open(LABELLED).renumbered().text(), LABELLED);
}

#[test]
fn new_makes_it_another_program_until_that_is_undone() {
    let Editor { mut work, program } = Editor::open(LABELLED).typed("18 STOP");
    let empty = Program::from_memory(program.model(), &[], &[]);
    assert_eq!(work.note(program.clone(), &empty, Cause::Command), 1);
    assert_eq!((work.unsaved(), work.identity(), work.previous()), (0, 1, Some(&program)));
    assert_eq!(work.draft(empty.clone()).edited_original(), None);
    work.undo(empty);
    assert_eq!((work.unsaved(), work.identity()), (1, 0));
}

#[test]
fn a_row_that_names_the_machine_goes_after_the_byte_order_mark() {
    let edited = Editor::open("\u{feff}10 PRINT 1\n20 SCROLL\n").typed("20").text();
    assert_eq!(edited, "\u{feff}# machine: zx81\n10 PRINT 1\n");
}
