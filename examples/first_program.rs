//! The README's example: it runs one line on a Spectrum, and prints the top row of the screen.
//!
//!     cargo run --example first_program

use sinclair_interpreter::{Budget, Content, Interpreter, Model, Program, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let program = Program::from_text("10 PRINT 6*7", Some(Model::Zx48))?;
    let mut spectrum = Interpreter::new(&Settings::new(Model::Zx48), ());
    spectrum.start(&Content::Listing(program))?;
    spectrum.run(Budget::UNLIMITED);
    println!("{}", spectrum.screen()[0]); // This prints 42.
    Ok(())
}
