//! The results as JUnit XML, which CI services show.

use super::{Outcome, Verdict};
use sinclair_frontend::markup::escape;

/// A message has a heading, a row as it should be and the row as it is.
const MESSAGE_ROWS: usize = 3;

pub fn report(outcomes: &[Outcome]) -> String {
    let failures = outcomes.iter().filter(|outcome| outcome.has_failed()).count();
    let counts = format!(r#"tests="{}" failures="{failures}" errors="0""#, outcomes.len());
    let cases: String = outcomes.iter().map(case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite name=\"sinclair\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn case(outcome: &Outcome) -> String {
    let failure = match &outcome.verdict {
        Verdict::Failed(why) => {
            let message: Vec<_> = why.lines().take(MESSAGE_ROWS).filter(|row| !row.trim().starts_with('^')).collect();
            format!(r#"<failure message="{}">{}</failure>"#, escape(&message.join("; ")), escape(why))
        }
        _ => String::new(),
    };
    let (name, time) = (escape(&outcome.name), outcome.time.as_secs_f64());
    format!("    <testcase classname=\"sinclair\" name=\"{name}\" time=\"{time:.3}\">{failure}</testcase>\n")
}
