//! What a host hears of refused answers, resets, tape searches and machine code.

use std::ops::ControlFlow;

use sinclair_interpreter::{
    Budget, Content, Context, End, Host, Interpreter, Model, Program, Prompt, Reply, Script, Settings, Warning,
};

#[derive(Default)]
struct Listener {
    answers: Vec<&'static str>,
    warnings: Vec<Warning>,
    searches: u32,
    instructions: Vec<u16>,
}

impl Host for Listener {
    fn read(&mut self, _: Prompt, _: &mut Context) -> Reply {
        self.answers.pop().map_or(Reply::Never, |answer| Reply::Line(answer.into()))
    }

    fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    fn search_tape(&mut self) {
        self.searches += 1;
    }

    fn steps_code(&self) -> bool {
        true
    }

    fn instruction(&mut self, context: &mut Context) -> ControlFlow<()> {
        self.instructions.push(context.machine.cpu.pc);
        ControlFlow::Continue(())
    }
}

fn run(model: Model, listing: &str, answers: &[&'static str]) -> (End, Listener) {
    let host = Listener { answers: answers.to_vec(), ..Listener::default() };
    let mut interpreter = Interpreter::new(&Settings::new(model), host);
    interpreter.start(&Content::Listing(Program::from_text(listing, Some(model)).unwrap())).unwrap();
    let end = interpreter.run(Budget { seconds: Some(20.0), ..Budget::UNLIMITED });
    (end, std::mem::take(interpreter.host_mut()))
}

#[test]
fn a_refused_answer_is_named() {
    for model in [Model::Zx81, Model::Zx48] {
        let (end, host) = run(model, "10 INPUT A", &["1+*2"]);
        assert_eq!((end, host.warnings), (End::Waiting, vec![Warning::Refused("1+*2".into())]), "{model}");
        assert_eq!(run(model, "10 INPUT A", &["1+2"]).1.warnings, []);
    }
}

#[test]
fn a_reset_names_its_line_and_new_is_no_reset() {
    for model in [Model::Zx81, Model::Zx48] {
        assert_eq!(run(model, "30 PRINT USR 0", &[]).1.warnings, [Warning::Reset { line: 30 }], "{model}");
        assert_eq!(run(model, "30 NEW", &[]).1.warnings, []);
    }
}

#[test]
fn load_says_once_that_it_searches() {
    for model in [Model::Zx81, Model::Zx48] {
        let (end, host) = run(model, "10 LOAD \"\"", &[]);
        assert_eq!((end, host.searches), (End::Tape, 1), "{model}");
    }
}

#[test]
fn each_instruction_and_rom_routine_is_shown_once() {
    // NOP / NOP / RET, which returns by way of STACK-BC.
    for (model, stack_bc) in [(Model::Zx81, 0x1520), (Model::Zx48, 0x2D2B)] {
        let (_, host) = run(model, "10 POKE 30002,201\n20 PRINT USR 30000", &[]);
        assert_eq!(host.instructions, [30000, 30001, 30002, stack_bc], "{model}");
    }
}

/// The reports are those that the ROMs gave.
#[test]
fn break_in_the_last_statement_is_reported_by_a_spectrum() {
    let script = "at 1 down SHIFT\nat 1 down SPACE\n";
    for (model, listing, expected) in
        [(Model::Zx48, "10 PAUSE 0", "L BREAK into program, 10:1"), (Model::Zx81, "10 PAUSE 40000", "0/10")]
    {
        let mut interpreter = Interpreter::new(&Settings::new(model), Script::parse(script).unwrap());
        interpreter.start(&Content::Listing(Program::from_text(listing, Some(model)).unwrap())).unwrap();
        interpreter.run(Budget::UNLIMITED);
        assert_eq!(interpreter.report().unwrap().text, expected);
    }
}
