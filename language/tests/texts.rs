//! Listings as magazines, web sites and editors leave them, and the way back from a program to its text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinclair_language::analysis::Renumbering;
use sinclair_language::listing::{Listing, Position, Program, decode};
use sinclair_language::media::Tape;
use sinclair_machine::Model::{self, Zx48, Zx81};

fn read(text: &str) -> Listing {
    let mut listings = Listing::read(text, None, None).unwrap();
    assert_eq!(listings.len(), 1, "{text}");
    listings.remove(0)
}

fn listed(program: &Program) -> String {
    program.lines().map(|line| format!("{} {}", line.number(), line.text())).collect::<Vec<_>>().join("\n")
}

/// Each program in a text, in the plain form.
fn programs(text: &str) -> Vec<String> {
    let listings = Listing::read(text, Some(Zx48), None).unwrap();
    listings
        .iter()
        .inspect(|listing| assert_eq!(listing.errors, [], "{text}"))
        .map(|listing| listed(&listing.program))
        .collect()
}

fn error(text: &str) -> String {
    Program::from_text(text, Some(Zx48)).unwrap_err().to_string()
}

const SMALL: &str = "10 LET a=2\n20 IF a<3 THEN PRINT \"small\"\n30 STOP";

#[test]
fn html_gives_the_listing_however_the_page_lays_it_out() {
    let escaped = SMALL.replace('<', "&lt;").replace('"', "&quot;");
    let each = |open: &str, close: &str| escaped.lines().map(|row| format!("{open}{row}{close}\n")).collect::<String>();
    for body in [
        format!("<pre>{escaped}\n</pre>"),
        format!("<PRE class=x>\r\n{}</PRE>", escaped.replace('\n', "\r\n")),
        format!("<pre><code>{}</code></pre>", each("", "<br>")),
        format!("<p><code>{escaped}</code></p>"),
        format!("<p>Type in:<br>{}<br>Then run it.</p>", each("", "<br/>").replace(' ', "&nbsp;")),
        format!("<p>{escaped}</p>"),
        each("<div>", "</div>"),
        each("<pre>", "</pre>"),
        format!("<table>{}</table>", each("<tr><td>", "</td></tr>").replace("0 ", "0</td><td>")),
        format!("<textarea>{escaped}</textarea>"),
        format!("<pre>{}</pre>", escaped.replace("IF", "<b>I<!-- x -->F</b>").replace("&lt;", "&#x3C;")),
        format!("<pre><b>Table 1.</b>\n\n{escaped}\n\n<b>It prints \"small\" when a is\n2 or less.</b></pre>"),
        format!("<pre>{escaped}</pre><pre>32599 62\n32598 0\n201 RETURN</pre><script>x=`\n10 NEW`</script>"),
    ] {
        let page =
            format!("<!DOCTYPE html><html><title>10 CLS</title><body><p>3 Print it out.</p>{body}<p>Bye</p></html>");
        assert_eq!(programs(&page), [SMALL], "{body}");
    }
    assert!(error("<html><p>10 things to know</p>").contains("page has no listing"));
}

#[test]
fn a_bare_less_than_sign_in_html_loses_nothing() {
    let text = "10 IF a<b THEN PRINT \"<ENTER>\"\n20 IF c>d AND d<e THEN STOP\n30 LET f=(a<zz)";
    assert_eq!(programs(&format!("<pre>{text}</pre>")), [text]);
    assert_eq!(programs(&format!("<pre>{text}")), [text]);
}

const LONG: &str = "10 BORDER 1: PAPER 6: CLS : FOR n=1 TO 3: PRINT \"row number \";n: NEXT n\n\
    20 PRINT AT 5,5;\"This is a game for two players, or for one player and the computer. Take turns.\"\n\
    30 IF a=1 AND b$=\"c\" THEN LET total=j-INT (j/(b+1))*(b+1): LET g=g-1: GO TO 1000\n\
    40 REM the data below are the tune, with a length and a pitch for each of its notes\n\
    50 DATA 192,229,213,245,42,123,92,17,77,126,6,168,126,245,26,119,241,18,35,19,5,120,254,0\n\
    1000 PRINT #0;\"Press any key to go on\": PAUSE 0: IF INKEY$=\"q\" THEN STOP";

fn cut_at(width: usize, line: &str) -> Vec<String> {
    line.as_bytes().chunks(width).map(|row| String::from_utf8_lossy(row).into_owned()).collect()
}

fn wrapped_at_words(width: usize, indent: &str, line: &str) -> Vec<String> {
    let mut rows = Vec::<String>::new();
    for word in line.split(' ') {
        match rows.last_mut() {
            Some(row) if row.len() + 1 + word.len() <= width => *row += &format!(" {word}"),
            Some(_) => rows.push(format!("{indent}{word}")),
            None => rows.push(word.to_owned()),
        }
    }
    rows
}

#[test]
fn rows_that_the_screen_or_a_printer_cut_are_joined() {
    let aligned = |line: &str| format!("{:>4} {}", line.split_once(' ').unwrap().0, line.split_once(' ').unwrap().1);
    let on_screen: Vec<_> = LONG.lines().flat_map(|line| cut_at(32, &aligned(line))).collect();
    let trimmed: Vec<_> = on_screen.iter().map(|row| row.trim_end()).collect();
    assert_eq!(programs(&on_screen.join("\n")), [LONG]);
    assert_eq!(programs(&trimmed.join("\r\n")), [LONG]);
    assert_eq!(programs(&format!("\n{}", trimmed.join("\n")).replace("\n  ", "\n")), [LONG]);
    for width in 30..=80 {
        let text = LONG.lines().flat_map(|line| cut_at(width, line)).collect::<Vec<_>>().join("\n");
        assert_eq!(programs(&text), [LONG], "{text}");
    }
}

#[test]
fn rows_that_an_editor_wrapped_are_joined() {
    for (width, indent) in (32..=80).flat_map(|width| [(width, ""), (width, "     ")]) {
        let text = LONG.lines().flat_map(|line| wrapped_at_words(width, indent, line)).collect::<Vec<_>>().join("\n");
        assert_eq!(programs(&text), [LONG], "{text}");
    }
}

#[test]
fn a_doubtful_join_names_its_row() {
    let listing = read("  10 FOR n=1 TO 3: PRINT \"row nu\nmber \";n: NEXT n\n  20 PRINT \"done\"\n");
    assert_eq!(listed(&listing.program), "10 FOR n=1 TO 3: PRINT \"row number \";n: NEXT n\n20 PRINT \"done\"");
    assert!(listing.notes[1].starts_with("row 2 goes on inside a string, and was joined with no space"));
    // These have lost their numbers, and must not vanish into the line above.
    assert!(error("10 REM a remark that is long enough to be wrapped\nPRINT 1\n30 CLS").starts_with("row 2, column 1"));
    assert!(error("10 PRINT \"long enough to be wrapped\";a\nPRINT 1\n30 CLS").starts_with("row 2, column 1"));
    let line = "10 PRINT \"long enough to be wrapped\";a";
    assert_eq!(programs(&format!("5 CLS\n{line}\n5\nThe end")), [line]);
    assert_eq!(programs(&format!("{line}\nThe end")), [line]);
}

#[test]
fn a_mistyped_line_is_never_taken_for_prose() {
    for row in ["l00 PRINT 3", "I00 CLS", "lOO STOP", "1O0 CLS", "l00CLS", "l00 PRNT 3", "x00 CLS", ">100 CLS"] {
        assert!(
            error(&format!("10 REM a remark that is long enough to be wrapped\n{row}")).starts_with("row 2, column 1"),
            "{row}"
        );
    }
    assert!(error("l0 CLS\n20 STOP").starts_with("row 1, column 1: l0 is no line number"));
    assert_eq!(programs("3D PLOT\n10 CLS\n\nI let it run."), ["10 CLS"]);
    assert_eq!((read("10 CLS\nPRNT 3").dropped_rows, read("Title\n10 CLS\n\nThe end").dropped_rows), (vec![2], vec![]));
}

#[test]
fn a_text_may_hold_several_programs() {
    let (one, two) = ("10 PRINT \"part one\"\n20 STOP", "10 PRINT \"part two\"\n20 CLS");
    for between in ["\n\n--------\n\n", "\n====\n", "\n\nPart two\n", "\nPART TWO\n", "\n\n", "\n# machine: zx48\n"] {
        assert_eq!(programs(&format!("{one}{between}{two}")), [one, two], "{between}");
    }
    assert_eq!(programs("100 CLS\n110 STOP\n\n10 RUN\n20 NEW"), ["10 RUN\n20 NEW\n100 CLS\n110 STOP"]);
    assert_eq!(programs("10 CLS\n20 STOP\n\n10 NEW"), ["10 NEW\n20 STOP"]);
    assert_eq!(error(&format!("{one}\n---\n{two}")), "row 4, column 1: a second program starts here");
    let both = Listing::read(&format!("# machine: ts1000\n{one}\n---\n{two}"), None, None).unwrap();
    assert_eq!(both[1].program.model(), Model::Ts1000);
}

#[test]
fn every_fenced_listing_is_read_or_the_page_is_refused() {
    let page = |count| "```\n10 PRINT 1\n```\n\n".repeat(count);
    assert_eq!(programs(&page(101)).len(), 101);
    assert!(error(&page(1001)).contains("more than 1000 listings"));
}

#[test]
fn a_name_that_is_assigned_to_is_a_name_in_capitals_too() {
    let has_token = |model, text: &str, code| Program::from_text(text, Some(model)).unwrap().bytes().contains(&code);
    assert!(!has_token(Zx81, "10 LET PLOT=4\n20 IF PLOT THEN PRINT PLOT", 246));
    assert!(has_token(Zx48, "10 LET PI=3: PRINT PI", 167));
    assert!(!has_token(Zx48, "10 INPUT INT: PRINT INT-1", 186));
    for text in ["10 LET PLOT=4\n20 PLOT PLOT,PLOT", "10 LET INT=INT (1.5)", "10 LET TO=2\n20 FOR I=1 TO TO"] {
        assert_eq!(Program::from_text(text, Some(Zx81)).unwrap().check(), [], "{text}");
    }
    assert!(has_token(Zx48, "10 INPUT BIN : PRINT BIN", 196));
    assert!(has_token(Zx48, "10 LET rnd=RND: PRINT rnd", 165));
}

#[test]
fn a_remark_decides_nothing_about_the_machine() {
    let text = "10 REM SHOP Till. GO TO 5\n20 LET P=2.5\n30 GOTO 80\n80 PRINT \"COST £\";P";
    assert_eq!(read(text).program.model(), Zx81);
}

#[test]
fn a_byte_order_mark_is_honoured_and_other_encodings_are_named() {
    let text = "\u{feff}10 PRINT \"£5\"\r\n";
    for bytes in [
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Vec::from(text),
    ] {
        assert_eq!(decode(&bytes).unwrap(), text[3..]);
    }
    assert!(
        decode(b"10 CLS\r\n20 PRINT \"\xA35\"")
            .unwrap_err()
            .to_string()
            .starts_with("row 2, column 11: this character is not UTF-8")
    );
    assert_eq!(programs(&decode(b"<p>Caf\xE9</p><pre>10 CLS</pre>").unwrap()), ["10 CLS"]);
    assert!(
        error(&decode(b"<p>\n<pre>10 PRINT \"\xA35\"</pre>").unwrap())
            .starts_with("row 2, column 16: line 10: this character is not")
    );
}

#[test]
fn a_protected_program_lists_as_basic_and_loses_nothing() {
    let (first, second) = (&b"\xF5\"one\":\xF5\"two\"\r"[..], &b"\0\x14\x09\0\xF5\"three\"\r"[..]);
    let lines = "PRINT \"one\": PRINT \"two\"\n20 PRINT \"three\"\n";
    let through_tape = |program: &Program| Tape::from_program(program).files(Zx48).remove(0).program.unwrap();
    for length in [65535u16, 0, 3, 16, 27] {
        let bytes = [&[0, 10], &length.to_le_bytes(), first, second].concat();
        let program = Program::from_memory(Zx48, &bytes, &[]);
        assert_eq!(program.to_text(), format!("# machine: zx48\n10 \\{{LENGTH {length}}}{lines}"));
        assert_eq!(through_tape(&read(&program.to_text()).program).bytes(), bytes);
        assert_eq!(program.check().iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["line-length"]);
    }
    let memory = [b"\0\x0A\x0E\0", first, second, b"a\0\0\x01\0\0"].concat();
    for start in [0, 6, 18] {
        let program = Program::from_memory(Zx48, &memory[..start], &memory[start..]);
        let text = format!("# machine: zx48\n# variables-start: {start}\n10 {lines}# saved-variables: 610000010000\n");
        assert_eq!(program.to_text(), text);
        assert_eq!(read(&text).program, program);
    }
    // A newline within machine code is no end of a line, and a byte like a colour code before the real one hides nothing.
    assert_eq!(
        Program::from_memory(Zx48, &[b"\0\x01\x03\0\xEA\x13\r", second, second].concat(), &[]).lines().count(),
        3
    );
    assert_eq!(
        Program::from_memory(Zx48, b"\0\x01\x07\0\xEA\x3E\r\xD7\x01\xC9\r", &[]).lines().next().unwrap().body.len(),
        7
    );
}

/// What each diagnostic points at in the text.
fn marked(text: &str) -> Vec<&str> {
    let listing = Listing::read(text, Some(Zx48), None).unwrap().remove(0);
    listing.diagnostics().into_iter().map(|diagnostic| &text[diagnostic.range.unwrap()]).collect()
}

#[test]
fn diagnostics_point_into_the_text_as_it_is_written() {
    assert_eq!(marked("10  print “é”\n20 goto   99: print “\\a”;1.50;zz"), ["é", "99", "zz"]);
    assert_eq!(marked("@top: cls\nif total then goto @top\ngo sub @nowhere"), ["total", "@nowhere"]);
    assert_eq!(marked("<pre>10 PRINT &quot;a&quot;;<b>q$</b>: LET a=1&amp;2</pre>"), ["q$", "&amp;"]);
    assert_eq!(marked("# Page\n## Source Code ``` 10 CLS 20 GO TO 25 30 PRINT 1) ```"), ["25", ")"]);
    assert_eq!(marked("  10 PRINT \"a long string\";1+tot\nal;TAB 3;b"), ["tot\nal", "b"]);
    assert_eq!(marked("10 PRINT 1\\{NUMBER 7};\\\n   c: PRINT 2 chr$ 1"), ["c", "chr$"]);
}

#[test]
fn the_source_map_leads_both_ways() {
    let text = "# Title\r\nauto @top\r\n@top:\r\n  print \"\\a\";12\r\n@next: goto @top\r\n";
    let map = read(text).source_map;
    let (first, top) = (map.line(10).unwrap(), map.label("@top").unwrap());
    assert_eq!(
        (&text[first.range.clone()], &text[first.range_of(0..1)], &text[first.range_of(2..3)]),
        ("print \"\\a\";12", "print", "\\a")
    );
    assert_eq!(map.position(first.range.start), Position { row: 4, column: 3 });
    assert_eq!((top.line, map.row(top.definition.start), map.label("next").unwrap().line), (10, 3, 12));
    assert_eq!(
        top.uses.iter().map(|range| (map.row(range.start), &text[range.clone()])).collect::<Vec<_>>(),
        [(2, "top"), (5, "top")]
    );
    assert_eq!(map.line_at(text.find("goto").unwrap()).unwrap().number, 12);
    assert_eq!(&text[map.comments()[0].clone()], "# Title");
    let replaced = read("10 CLS\n10 STOP\n20 NEW\n20").source_map;
    assert_eq!(replaced.lines().iter().map(|line| line.is_stored).collect::<Vec<_>>(), [false, true, false, false]);
}

fn any_text() -> impl Strategy<Value = String> {
    const PARTS: &str = "\n|\n|\n10 |\n20 |\n5|\r\n|\n\n| |  |\t|PRINT |GO TO |REM |LET a=|IF a| THEN |DELETE |USR |VAL |BIN |\"|:|,|(|)|1|20|16514|x|\
        a long run of words to fill the row|é|“|█|\u{feff}|\u{a0}|\u{3000}|\\|\\a|\\{NUMBER 5}|\\{RAW}|\\{LENGTH 3}|%A|@a|\n@a:|\n---|\n# machine: zx81|\
        \n# variables-start: 2|\n# saved-variables: E9|\nVar i: NumFOR = 1,2,1,10,2|\nAuto |```|<pre>|</pre>|<br>|<p>|<b |<|>|<!--|<![CDATA[|</|<?|&lt;|&#|&|\0";
    let parts = prop::collection::vec(prop::sample::select(PARTS.split('|').collect::<Vec<_>>()), 0..30);
    (prop::sample::select(&["", "10 ", "<pre>10 ", "<p>10 ", "```\n10 "][..]), parts)
        .prop_map(|(start, parts)| start.to_owned() + &parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_place_in_any_text_is_a_part_of_it(text in any_text()) {
        for listing in Listing::read(&text, None, None).unwrap_or_default() {
            let lines = listing.source_map.lines();
            let bytes = lines.iter().flat_map(|line| (0..=line.body.len()).map(|at| line.range_of(at..at + 1)));
            let whole = lines.iter().flat_map(|line| [line.range.clone(), line.digits.clone()]);
            for range in bytes.chain(whole).chain(listing.diagnostics().into_iter().filter_map(|diagnostic| diagnostic.range)) {
                prop_assert!(text.get(range.clone()).is_some(), "{range:?}");
            }
            if let Ok((changed, _)) = listing.renumbered(&text, &Renumbering::default()) {
                prop_assert!(Listing::read(&changed, None, None).is_ok());
            }
        }
    }
}
