//! Runs a recorded case. The native tests compile this file too, and compare the two answers.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sinclair_interpreter::{Budget, Content, Interpreter, Program, Script, Settings, Severity};

/// A listing, and how to run it.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub text: String,
    pub script: String,
    pub machine: Option<String>,
    pub ram_k: u16,
    pub seed: u16,
    /// With no limit, the listing is only checked.
    pub statements: Option<u64>,
}

impl Trial {
    /// Gives how the run ended, with a digest of all the memory.
    pub fn outcome(&self) -> Result<Value> {
        let program = Program::from_text(&self.text, self.machine.as_deref().map(str::parse).transpose()?);
        if self.statements.is_none() {
            let is_sound = |program: Program| program.check().iter().all(|it| it.severity != Severity::Error);
            return Ok(json!({"accepted": program.is_ok_and(is_sound)}));
        }
        let program = program?;
        let mut settings = Settings::new(program.model());
        (settings.ram_k, settings.seed) = (self.ram_k, Some(self.seed));
        let mut interpreter = Interpreter::new(&settings, Script::parse(&self.script)?);
        interpreter.start(&Content::Listing(program))?;
        let end = interpreter.run(Budget { statements: self.statements, seconds: Some(5000.0) });
        Ok(json!({
            "end": end.name(),
            "statements": interpreter.statements(),
            "printer": interpreter.machine().printer.rows(),
            "last report": interpreter.report().map(|report| &report.text),
            "clock": interpreter.machine().clock.now(),
            "rows": interpreter.screen(),
            "memory": sha1_smol::Sha1::from(interpreter.dump_memory()).digest().to_string(),
        }))
    }
}
