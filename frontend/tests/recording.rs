//! What `--record` writes, for a player whose keys come at set times.

use std::collections::VecDeque;
use std::time::Duration;

use sinclair_frontend::golden::{Format, Scenario};
use sinclair_frontend::header::Header;
use sinclair_frontend::live::{Options, Recording, Session};
use sinclair_frontend::message::Message;
use sinclair_frontend::platform::{Control, Event, Platform, Status};
use sinclair_frontend::setup::Setup;
use sinclair_frontend::source::OpenOptions;
use sinclair_interpreter::Keystroke;
use sinclair_machine::Machine;

struct Visitor {
    now: Duration,
    /// What happens at each second.
    seconds: VecDeque<Vec<Event>>,
    next: Duration,
}

impl Platform for Visitor {
    fn now(&self) -> Duration {
        self.now
    }

    fn sleep(&mut self, time: Duration) {
        self.now += time;
    }

    fn tell(&mut self, _: Message) {}

    fn exchange(&mut self, _: &Machine, _: &Status) -> Vec<Event> {
        if self.now < self.next {
            return Vec::new();
        }
        self.next += Duration::from_secs(1);
        self.seconds.pop_front().unwrap_or(vec![Event::Control(Control::Quit)])
    }
}

fn setup(program: &str) -> Setup {
    let mut setup = Setup::with_source(OpenOptions::default().open("a.bas", program.as_bytes()).unwrap());
    setup.settings.frames = 1234;
    setup
}

/// Taps each word's keys a second after the last, with `/` for ENTER, `<` for DELETE and `!` for BREAK, and quits.
/// The recording must replay to the screen that the player saw.
fn record(program: &str, words: &str) -> Recording {
    let stroke = |key| match key {
        '/' => Keystroke::Enter,
        '<' => Keystroke::Delete,
        '!' => Keystroke::Break,
        _ => Keystroke::Character(key),
    };
    let seconds = words.split(' ').map(|word| word.chars().map(stroke).flat_map(Event::tap).collect()).collect();
    let visitor = Visitor { now: Duration::ZERO, seconds, next: Duration::from_secs(2) };
    let mut session = Session::new(setup(program), visitor, Options { records: true, ..Options::default() }).unwrap();
    session.play();
    let recording = session.recording(Header::default()).unwrap();
    let replayed = golden(program, &recording);
    for (number, row) in session.interpreter.screen().iter().enumerate().filter(|row| !row.1.is_empty()) {
        assert!(replayed.contains(&format!("{number:2}|{row}\n")), "{row}\n{replayed}\n{}", recording.text);
    }
    recording
}

fn golden(program: &str, recording: &Recording) -> String {
    let scenario = Scenario::parse("a.script", &recording.text).unwrap();
    scenario.play(setup(program), Format::LATEST).unwrap_or_else(|error| panic!("{error}\n{}", recording.text)).text
}

const GAME: &str = "\
10 INPUT N$
20 RAND
30 LET X=10
40 REM MAIN LOOP
50 LET X=X+(INKEY$=\"8\")-(INKEY$=\"5\")
60 PRINT AT 5,X;\" \";N$;\" \";AT 7,0;INT (RND*1000)
70 IF INKEY$<>\"1\" THEN GOTO 40
80 PAUSE 9000
90 PRINT \"KEY \";INKEY$
";

#[test]
fn a_recorded_game_survives_an_edit_that_changes_its_speed() {
    for machine in ["zx81", "zx48", "ts2068"] {
        // The game is left by its own key, by BREAK, and by quitting in its loop.
        for ending in ["1  7 ", "! ", "5"] {
            let program = format!("# machine: {machine}\n{GAME}")
                .replace("RAND\n", if machine == "zx81" { "RAND\n" } else { "RANDOMIZE\n" });
            let recording = record(&program, &format!("129<3/   8 8 5 8 {ending}"));
            assert!(
                !recording.is_timed && recording.text.contains("\ntype 123\n"),
                "{machine} {ending}: {}",
                recording.text
            );
            let edited = program.replace("40 REM MAIN LOOP", "40 LET A=1\n45 LET B=SIN A");
            assert_eq!(golden(&edited, &recording), golden(&program, &recording), "{machine} {ending}");
        }
    }
}

#[test]
fn a_program_that_reads_the_port_gets_timed_steps() {
    let program =
        "# machine: zx48\n10 LET n=0\n20 LET n=n+1: IF IN 61438/2<>INT (IN 61438/2) THEN GO TO 20\n30 PRINT n\n";
    let recording = record(program, "0 ");
    assert!(recording.is_timed && recording.text.contains(" down 0\n"), "{}", recording.text);
}

#[test]
fn a_recording_that_stops_at_an_input_says_so() {
    let recording = record("# machine: zx48\n10 INPUT \"Age? \";a\n20 PRINT a: GO TO 10\n", "7/ 4");
    assert!(recording.is_unanswered && !recording.is_timed, "{}", recording.text);
    assert!(recording.text.contains("type 7\nstroke 4\nquit\n"), "{}", recording.text);
}
