//! Benchmarks. Where the unit is emulated seconds, criterion's elements a second are times the real machine's speed.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinclair_interpreter::{Budget, Content, Interpreter, Program, Settings};
use sinclair_machine::Model;

/// Our own versions of Rugg and Feldman's benchmarks: each counts to 1,000 with a little more in the loop.
const COUNTING: [(&str, &str); 7] = [
    ("bm2", ""),
    ("bm3", "50 LET a=k/k*k+k-k"),
    ("bm4", "50 LET a=k/2*3+4-5"),
    ("bm5", "50 LET a=k/2*3+4-5\n55 GO SUB 200"),
    ("bm6", "50 LET a=k/2*3+4-5\n55 GO SUB 200\n60 FOR l=1 TO 5\n70 NEXT l"),
    ("bm7", "50 LET a=k/2*3+4-5\n55 GO SUB 200\n60 FOR l=1 TO 5\n65 LET m(l)=a\n70 NEXT l"),
    ("bm8", "50 LET a=k^2\n55 LET b=LN k\n60 LET c=SIN k"),
];
const BM1: &str = "30 FOR k=1 TO 1000\n40 NEXT k";
/// Our own version of Ahl's: ten roots and ten squares of each number to 100, and the sum of some random numbers.
const AHL: &str = "30 LET r=0: LET s=0: FOR n=1 TO 100: LET a=n
40 FOR i=1 TO 10: LET a=SQR a: LET r=r+RND: NEXT i
50 FOR i=1 TO 10: LET a=a^2: LET r=r+RND: NEXT i
60 LET s=s+a: NEXT n";
/// Adds up all of the top 32K: LD HL,32768; loop: ADD A,(HL); INC HL; BIT 7,H; JR NZ,loop; RET.
const MACHINE_CODE: &str = "20 RESTORE: FOR a=60000 TO 60009: READ b: POKE a,b: NEXT a
30 DATA 33,0,128,134,35,203,124,32,250,201
40 FOR k=1 TO 10: RANDOMIZE USR 60000: NEXT k";

fn run(content: &Content) -> Interpreter<()> {
    let mut interpreter = Interpreter::new(&Settings::new(Model::Zx48), ());
    interpreter.start(content).expect("it fits");
    interpreter.run(Budget::UNLIMITED);
    assert!(interpreter.report().is_some_and(|reported| !reported.report.is_error()), "{:?}", interpreter.report());
    interpreter
}

/// `body` lies between lines 20 and 99.
fn repeated(times: u32, body: &str) -> String {
    format!("5 DIM m(5)\n10 FOR z=1 TO {times}\n{body}\n100 NEXT z\n110 STOP\n200 RETURN\n")
}

fn measure(criterion: &mut Criterion, group: &str, name: &str, text: &str, work: fn(&Interpreter<()>) -> u64) {
    let content = Content::Listing(Program::from_text(text, Some(Model::Zx48)).expect("it is a listing"));
    let mut group = criterion.benchmark_group(group);
    group
        .throughput(Throughput::Elements(work(&run(&content))))
        .bench_function(name, |bencher| bencher.iter(|| run(&content)));
}

fn against_the_real_spectrum(criterion: &mut Criterion) {
    let mut time =
        |name, times, body: &str| measure(criterion, "real", name, &repeated(times, body), |run| run.seconds() as u64);
    time("bm1", 500, BM1);
    for (name, inside) in COUNTING {
        time(name, 100, &format!("30 LET k=0\n40 LET k=k+1\n{inside}\n80 IF k<1000 THEN GO TO 40"));
    }
    time("ahl", 20, AHL);
    time("machine-code", 10, MACHINE_CODE);
}

/// A statement should take no longer in a bigger program, and one that writes to memory should not reparse it.
fn as_programs_grow(criterion: &mut Criterion) {
    let mut time = |name: String, before: String, inside: &str| {
        let text = format!("{before}9000 FOR i=1 TO 60000\n9010 {inside}\n9020 NEXT i\n9030 STOP\n9100 RETURN\n");
        measure(criterion, "statements", &name, &text, Interpreter::statements);
    };
    for lines in [100, 1000] {
        // The first line's text starts at 23760, and its second byte is a RET.
        let filler = |lines| (3..=lines).map(|line| format!("{line} PRINT {line}\n"));
        let before: String = ["1 REM x\\{201}\n2 GO TO 9000\n".to_owned()].into_iter().chain(filler(lines)).collect();
        let loops = [
            ("jumps", "GO SUB 9100"),
            ("poke-screen", "POKE 16384,i/256"),
            ("poke-rem", "POKE 23760,i/256"),
            ("usr", "RANDOMIZE USR 23761"),
        ];
        for (name, inside) in loops {
            time(format!("{name}-{lines}-lines"), before.clone(), inside);
        }
    }
    time("numbers".into(), String::new(), "LET a=i*2-12: IF a>1000 THEN GO SUB 9100");
    time("val-numbers".into(), String::new(), r#"LET a=i*VAL "2"-VAL "12": IF a>VAL "1000" THEN GO SUB VAL "9100""#);
    time("val-str".into(), String::new(), "LET a=VAL STR$ i");
    for variables in [10, 100] {
        let before = (1..=variables).map(|number| format!("{number} LET v{number}={number}\n")).collect();
        time(
            format!("{variables}-variables"),
            before,
            &format!("LET v{variables}=v{}+i: LET a$=CHR$ (i/256): LET b$=a$", variables - 1),
        );
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = against_the_real_spectrum, as_programs_grow
}
criterion_main!(benches);
