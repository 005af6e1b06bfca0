use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The document, and the offset of the `|` in its text.
fn at(marked: &str) -> (Document, usize) {
    (Document::new(&marked.replace('|', ""), None, None), marked.find('|').unwrap())
}

fn applied(document: &Document, edits: Result<Vec<Edit>, EditError>) -> String {
    let mut text = document.text.clone();
    match edits {
        Ok(edits) => edits.iter().rev().for_each(|edit| text.replace_range(edit.range.clone(), &edit.text)),
        Err(error) => text = error.to_string(),
    }
    text
}

fn renamed(marked: &str, new: &str) -> String {
    let (document, offset) = at(marked);
    applied(&document, document.rename(offset, new))
}

/// The text with brackets round each mention of what is at the mark: square ones for the definition.
fn mentions(marked: &str) -> String {
    let (document, offset) = at(marked);
    let edits = document.mentions(offset).map(|Mention { range, defines, .. }| {
        let name = &document.text[range.clone()];
        Edit { range: range.clone(), text: if *defines { format!("[{name}]") } else { format!("{{{name}}}") } }
    });
    let mut edits: Vec<_> = edits.collect();
    edits.sort_by_key(|edit| edit.range.start);
    applied(&document, Ok(edits))
}

fn offered(marked: &str) -> (String, Vec<String>) {
    let (document, offset) = at(marked);
    let (range, completions) = document.complete(offset);
    (document.text[range].to_owned(), completions.into_iter().map(|completion| completion.text).collect())
}

#[test]
fn words_are_classed_as_the_machine_stores_them() {
    let (document, _) = at("|# by me\n10 let total=SIN 1: print \"£\\a\": goto 10: REM TO");
    let words: Vec<_> =
        document.highlights().map(|(range, class)| format!("{class:?} {}", &document.text[range])).collect();
    assert_eq!(
        words.join(","),
        "Comment # by me,Line 10,Keyword let,Variable total,Operator =,Function SIN,Number 1,Operator :,Keyword print,\
         String \"£\\a\",Operator :,Keyword goto,Line 10,Operator :,Keyword REM,Comment TO"
    );
}

#[test]
fn each_kind_of_name_leads_to_its_definition_and_uses() {
    assert_eq!(mentions("10 GO TO 2|5: RUN VAL \"30\"\n30 STOP"), "10 GO TO {25}: RUN VAL \"{30}\"\n[30] STOP");
    assert_eq!(mentions("@a: PRINT 1\nGO TO |@a"), "@[a]: PRINT 1\nGO TO @{a}");
    assert_eq!(
        mentions("10 DIM a(2): LET A=1: LET a$=\"a\": LET a|=a(1)+VAL \"a\""),
        "10 DIM a(2): LET [A]=1: LET a$=\"a\": LET {a}=a(1)+VAL \"{a}\""
    );
    assert_eq!(mentions("10 DEF FN f(f)=f: PRINT FN |f(f)"), "10 DEF FN [f](f)=f: PRINT FN {f}(f)");
    assert_eq!(mentions("10 DEF FN f(x)=|x: DEF FN g(x)=x"), "10 DEF FN f([x])={x}: DEF FN g(x)=x");
}

#[test]
fn a_rename_keeps_what_the_program_does() {
    assert_eq!(renamed("10 LET |s=1: PRINT s,s$", "score"), "10 LET score=1: PRINT score,s$");
    assert_eq!(renamed("10 LET |s$=\"s\": PRINT s$", "t"), "10 LET t$=\"s\": PRINT t$");
    assert_eq!(renamed("GO TO @|a\n@a: STOP", "@end"), "GO TO @end\n@end: STOP");
    assert_eq!(renamed("10 GO TO 20\r\n2|0 STOP\r\n", "100"), "10 GO TO 100\r\n100 STOP\r\n");
}

#[test]
fn a_rename_that_would_change_it_is_refused() {
    assert_eq!(renamed("10 LET |a=1: LET b=2", "B"), "the name B is taken");
    assert_eq!(renamed("10 LET |a=1: DEF FN f(x)=x+a", "x"), "the name x is taken");
    for (text, new) in
        [("10 FOR |i=1 TO 2: NEXT i", "index"), ("10 LET a=1: PRINT |a", "a+1"), ("10 CLS: PRINT |a", "")]
    {
        assert!(renamed(text, new).contains("cannot be called"), "{new}");
    }
}

#[test]
fn renumbering_is_offered_only_where_every_jump_follows() {
    let (document, _) = at("|1 GO TO 2\n# note\n2 STOP");
    assert_eq!(applied(&document, document.renumber(0)), "10 GO TO 20\n# note\n20 STOP");
    let (document, _) = at("|1 GO TO 2*a\n2 STOP");
    assert!(applied(&document, document.renumber(0)).contains("cannot be followed"));
}

#[test]
fn hover_explains_keywords_addresses_and_jumps() {
    let title =
        |marked| Some(at(marked)).and_then(|(document, offset)| document.hover(offset)).map(|hover| hover.title);
    assert_eq!(title("# machine: zx81\n10 PL|OT 1,1").unwrap(), "PLOT x,y");
    assert_eq!(title("10 CLS: PRINT PEEK 236|73").unwrap(), "System variable FRAMES, byte 2 of 3");
    assert_eq!(title("10 CLS: RANDOMIZE USR VAL \"35|82\"").unwrap(), "ROM routine at 3582");
    assert_eq!(title("10 GO TO 2|0\n\n20 STOP").unwrap(), "Line 20, at row 3");
    assert_eq!(title("10 CLS: PRINT 35|82"), None);
}

#[test]
fn completion_offers_what_can_stand_there() {
    let has = |marked, word: &str| offered(marked).1.iter().any(|offered| offered == word);
    assert!(has("10 pr|", "PRINT") && !has("10 pr|", "SIN"));
    assert!(
        has("10 LET score=1\n20 IF 1 THEN PRINT s|", "score")
            && has("10 PRINT s|", "SIN")
            && !has("10 PRINT s|", "STOP")
    );
    assert!(has("# machine: zx81\n10 CLS\n20 s|", "SCROLL") && !has("# machine: zx81\n10 CLS\n20 b|", "BEEP"));
    assert_eq!(offered("10 CLS: go t|").0, "go t");
    assert_eq!(offered("@top: CLS\nGO TO @|"), ("@".to_owned(), vec!["@top".to_owned()]));
    assert_eq!(offered("10 DEF FN f()=1\n20 PRINT FN |").1, ["f"]);
    for quiet in ["10 PRINT \"s|", "10 REM s|", "# s|"] {
        assert!(offered(quiet).1.is_empty(), "{quiet}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_half_typed_text_gets_an_answer_everywhere(
        text in r#"(10 |20 |\n|\r\n|@a|:|PRINT |GO TO |VAL |DEF FN |REM |"|\\|\\\n|\(|a|\$|=|1|£|🮏|# machine: zx81\n|<pre>|&lt;){0,14}"#,
    ) {
        let document = Document::new(&text, None, None);
        let ranges: Vec<_> = document.highlights().map(|(range, _)| range).collect();
        prop_assert!(ranges.array_windows().all(|[first, next]| first.end <= next.start));
        for offset in 0..text.len() + 2 {
            let hover = document.hover(offset).map(|hover| hover.range);
            let edits = document.rename(offset, "b").unwrap_or_default().into_iter().map(|edit| edit.range);
            for range in edits.chain(hover).chain([document.complete(offset).0]) {
                prop_assert!(text.get(range).is_some());
            }
        }
    }
}
