//! Traces and profiles, which come from running one statement at a time.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use sinclair_interpreter::{Budget, End, Host, Interpreter, Program};
use sinclair_machine::Family;

use crate::message::shortened;
use crate::places::Places;

const LONGEST_LINE: usize = 48;

/// Counts where a program's time goes.
#[derive(Default)]
pub struct Observer {
    places: Places,
    lines: BTreeMap<u16, Use>,
}

#[derive(Clone, Copy, Default)]
struct Use {
    /// This says how often it was entered at its start.
    runs: u64,
    seconds: f64,
}

impl Observer {
    /// Starts counting. Lines are named by these rows and labels too.
    pub fn new(places: Places) -> Self {
        Self { places, lines: BTreeMap::new() }
    }

    /// Does as [`Interpreter::run`] does. `trace` is given a row for each statement as it starts, and may end the run.
    pub fn run<H: Host>(
        &mut self,
        interpreter: &mut Interpreter<H>,
        budget: Budget,
        mut trace: Option<impl FnMut(&str) -> ControlFlow<()>>,
    ) -> End {
        let (first, started) = (interpreter.statements(), interpreter.seconds());
        let working = |interpreter: &Interpreter<H>| interpreter.seconds() - interpreter.seconds_idle();
        let mut end = interpreter.run(Budget { statements: Some(0), ..budget });
        while end == End::Limit
            && budget.statements.is_none_or(|most| interpreter.statements() - first < most)
            && let Some(statement) = interpreter.statement()
        {
            let ((line, number), starts_line, before) =
                (statement.position(), statement.starts_line(), working(interpreter));
            if let Some(trace) = &mut trace {
                let (text, span) = statement.text();
                let has_numbers = interpreter.machine().model().family() == Family::Spectrum;
                let place = if has_numbers { format!("{line}:{number}") } else { line.to_string() };
                let (spelled, note) = (self.places.spell(line, &text, &text[span]), self.places.note(line, &text));
                if trace(&format!("{place} {spelled}{note}\n")).is_break() {
                    return End::Interrupted;
                }
            }
            let seconds = budget.seconds.map(|most| most - (interpreter.seconds() - started));
            end = interpreter.run(Budget { statements: Some(1), seconds });
            let used = self.lines.entry(line).or_default();
            used.runs += u64::from(starts_line);
            used.seconds += (working(interpreter) - before).max(0.0);
        }
        end
    }

    /// Gives a table of the lines by their share of the time, and names those that never ran.
    pub fn profile(&self, program: &Program) -> String {
        let (texts, total): (BTreeMap<_, _>, f64) = (
            program.lines().map(|line| (line.number(), line.text())).collect(),
            self.lines.values().map(|used| used.seconds).sum(),
        );
        let mut busiest: Vec<_> = self.lines.iter().collect();
        busiest.sort_by(|one, other| other.1.seconds.total_cmp(&one.1.seconds));
        let mut table = "  seconds  share      runs  line\n".to_owned();
        for (number, Use { runs, seconds }) in busiest {
            let listed = texts.get(number).map_or("", String::as_str);
            let text = format!("{number:4} {}", self.places.spell(*number, listed, listed.trim_start()));
            let text = shortened(&text, LONGEST_LINE).trim_end().to_owned() + &self.places.note(*number, listed);
            table +=
                &format!("{seconds:9.3} {:5.1}% {runs:9}  {text}\n", 100.0 * seconds / total.max(f64::MIN_POSITIVE));
        }
        let is_passive =
            |text: String| ["REM", "DATA", "DEF FN"].iter().any(|word| text.trim_start().starts_with(word));
        let unrun = program.lines().filter(|line| !self.lines.contains_key(&line.number()) && !is_passive(line.text()));
        let unrun: Vec<_> = unrun
            .map(|line| {
                format!("{}{}", line.number(), self.places.note(line.number(), &line.text()).replacen("  ", " ", 1))
            })
            .collect();
        let unrun =
            if unrun.is_empty() { "Every line ran.".to_owned() } else { format!("Never ran: {}", unrun.join(" ")) };
        table + &format!("{total:9.3} in all, on a real {}\n{unrun}\n", program.model())
    }
}
