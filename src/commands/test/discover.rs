//! Finding the scenarios under some paths.
//!
//! `game.bas` owns `game.script` and `game.golden`, and `game.NAME.script` and `game.NAME.golden` for any NAME. Each
//! such pair is a scenario, and either half may be missing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sinclair_interpreter::Script;
use walkdir::WalkDir;

use crate::{folder, source};

/// Extensions that mean a program. Of two programs with one stem, the earlier here owns the scenarios.
const PROGRAMS: [&str; 8] = ["bas", "b80", "b81", "b82", "p", "81", "tap", "tzx"];
/// These may hold a program, so they count only when they have a scenario.
const DOCUMENTS: [&str; 3] = ["txt", "md", "zip"];

/// One run of a program.
#[derive(Debug)]
pub struct Scenario {
    /// This is the path of its files, less their extensions.
    base: PathBuf,
    /// `None` for a golden or a script that has lost its program.
    pub program: Option<PathBuf>,
}

impl Scenario {
    pub fn name(&self) -> String {
        folder::shown(&self.base)
    }

    /// Says whether it has neither a script nor a golden yet.
    pub fn is_bare(&self) -> bool {
        !self.file("script").exists() && !self.file("golden").exists()
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        self.base.with_added_extension(extension)
    }
}

/// Gives the scenarios in order of name. With `bare`, a program that has none gets one without a script.
pub fn scenarios(paths: &[PathBuf], bare: bool) -> Result<Vec<Scenario>> {
    let mut found = BTreeMap::new();
    for path in paths {
        if path.metadata().with_context(|| path.display().to_string())?.is_dir() {
            let visible = |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
            for entry in WalkDir::new(path).into_iter().filter_entry(visible) {
                let entry = entry?;
                if entry.file_type().is_dir() || entry.depth() == 0 {
                    found.extend(Folder::read(entry.path(), None)?.scenarios(bare));
                }
            }
        } else {
            found.extend(of_file(path, bare)?);
        }
    }
    Ok(found.into_iter().map(|(base, program)| Scenario { base, program }).collect())
}

/// Gives the scenario of a script or golden, or all those of a program.
fn of_file(path: &Path, bare: bool) -> Result<Vec<(PathBuf, Option<PathBuf>)>> {
    let parent = folder::of(path);
    let path = parent.join(path.file_name().unwrap_or_default());
    if is_scenario_file(&path) {
        let base = path.with_extension("");
        return Ok(vec![(base.clone(), Folder::read(parent, None)?.owner(&base))]);
    }
    let mut own = Folder::read(parent, Some(&path))?.scenarios(false);
    own.retain(|(_, program)| program.as_ref() == Some(&path));
    if own.is_empty() {
        ensure!(bare, "{0} has no golden file; record one with `sinclair test --update {0}`", path.display());
        own.push((path.with_extension(""), Some(path)));
    }
    Ok(own)
}

struct Folder {
    /// By path less extension.
    programs: BTreeMap<PathBuf, PathBuf>,
    scenario_files: Vec<PathBuf>,
}

impl Folder {
    /// `named` is a program whatever its extension, and wins over others with its stem.
    fn read(folder: &Path, named: Option<&Path>) -> Result<Self> {
        let entries = folder.read_dir().with_context(|| folder.display().to_string())?;
        let mut files: Vec<PathBuf> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        files.retain(|file| file.is_file() && !is_hidden(file));
        files.sort();
        let ranked = PROGRAMS.iter().chain(&DOCUMENTS).rev();
        let programs = ranked.flat_map(|extension| files.iter().filter(|file| has_extension(file, extension)));
        let programs = programs.map(PathBuf::as_path).chain(named);
        let programs = programs.map(|program| (program.with_extension(""), program.to_owned())).collect();
        files.retain(|file| is_scenario_file(file));
        Ok(Self { programs, scenario_files: files })
    }

    /// Gives the program with the longest stem that fits.
    fn owner(&self, base: &Path) -> Option<PathBuf> {
        let shorter = |stem: &PathBuf| stem.extension().map(|_| stem.with_extension(""));
        std::iter::successors(Some(base.to_owned()), shorter).find_map(|stem| self.programs.get(&stem).cloned())
    }

    fn scenarios(&self, bare: bool) -> Vec<(PathBuf, Option<PathBuf>)> {
        let scenario = |file: &PathBuf| {
            let base = file.with_extension("");
            let program = self.owner(&base);
            // A script with neither a program nor a golden is some other tool's, unless it has steps of ours.
            (program.is_some() || has_extension(file, "golden") || has_steps(file)).then_some((base, program))
        };
        let mut scenarios: Vec<_> = self.scenario_files.iter().filter_map(scenario).collect();
        for (stem, program) in self.programs.iter().filter(|_| bare) {
            let is_program = PROGRAMS.iter().any(|extension| has_extension(program, extension));
            let is_tested = scenarios.iter().any(|(_, owner)| owner.as_ref() == Some(program));
            if is_program && !is_tested && !has_extension(stem, "patch") {
                scenarios.push((stem.clone(), Some(program.clone())));
            }
        }
        scenarios
    }
}

fn has_steps(script: &Path) -> bool {
    let script = source::read_text(script).ok().and_then(|text| Script::parse(&text).ok());
    script.is_some_and(|script| script.next_line().is_some())
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn is_scenario_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "script" || extension == "golden")
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each scenario as `base program`.
    fn found(files: &str, path: &str, bare: bool) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        files.split(' ').for_each(|file| std::fs::write(folder.path().join(file), "").unwrap());
        let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
        let scenarios = scenarios(&[folder.path().join(path)], bare).unwrap();
        scenarios
            .iter()
            .map(|s| format!("{} {}", name(&s.base), s.program.as_deref().map_or("?".into(), name)))
            .collect()
    }

    #[test]
    fn a_scenario_belongs_to_the_longest_stem() {
        let files = "a.bas a.v2.bas a.golden a.script a.win.script a.v2.win.golden lost.golden other.script";
        assert_eq!(found(files, "", false), ["a a.bas", "a.v2.win a.v2.bas", "a.win a.bas", "lost ?"]);
        assert_eq!(found(files, "a.bas", false), ["a a.bas", "a.win a.bas"]);
        assert_eq!(found(files, "a.win.script", false), ["a.win a.bas"]);
    }

    #[test]
    fn a_listing_wins_over_its_tape_unless_the_tape_is_named() {
        assert_eq!(found("a.TAP a.bas a.md a.golden", "", false), ["a a.bas"]);
        assert_eq!(found("a.TAP a.bas a.md a.golden", "a.TAP", false), ["a a.TAP"]);
    }

    #[test]
    fn bare_programs_are_taken_but_not_documents_or_patches() {
        assert_eq!(found("a.bas b.P README.md a.patch.bas", "", true), ["a a.bas", "b b.P"]);
        assert_eq!(found("page.md", "page.md", true), ["page page.md"]);
        assert!(found("a.bas", "", false).is_empty());
    }
}
