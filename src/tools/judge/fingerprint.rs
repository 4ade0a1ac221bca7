//! Hashes that tell whether a case, or a whole run, is the same as before.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::job::Batch;
use super::process::Program;
use crate::base::Budget;
use crate::base::files::{hash_of_file, hash_of_this_program};

/// A file's contents, or why it cannot be read.
fn of_file(path: &Path) -> u64 {
    hash_of_file(path).unwrap_or_else(|error| xxh3_64(error.to_string().as_bytes()))
}

/// A command's words, and the files that they name: the program, scripts, and a JVM's classes.
fn of_program(program: &Program) -> String {
    let mut files: Vec<PathBuf> = program.executable().into_iter().collect();
    // The words of `sh -c '...'` name files too.
    for word in
        program.words.iter().flat_map(|word| [word.as_str()].into_iter().chain(word.split([' ', ':']))).chain(["."])
    {
        let classes = std::fs::read_dir(word).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut classes: Vec<PathBuf> =
            classes.filter(|file| file.extension().is_some_and(|end| end == "class")).collect();
        classes.sort();
        files.extend(classes.into_iter().chain([word.into()]));
    }
    // Through /dev/stdin and its kin, a word can name whatever this process has open.
    let is_own = |file: &&PathBuf| {
        file.is_file()
            && !file.starts_with("/dev/fd")
            && !file.starts_with("/proc")
            && file.parent() != Some(Path::new("/dev"))
    };
    format!("{:?} {:?}", program.words, Vec::from_iter(files.iter().filter(is_own).map(|file| of_file(file))))
}

/// The fingerprint of each case, and of the run. The run's does not depend on where the cases lie.
pub(crate) fn of_batch(batch: &Batch) -> (Vec<u64>, u64) {
    // A verdict that only a sample has tested does not do for a run that tests every state.
    let own_code =
        (!batch.setups.is_empty()).then(|| hash_of_this_program() ^ u64::from(Budget::unlimited().verifies_all()));
    let checker =
        batch.checker.as_ref().map(|checker| (of_program(&checker.program), checker.convention, &checker.flags));
    let settings = xxh3_64(
        format!(
            "{own_code:?} {:?} {checker:?} {:?} {:?} {}",
            batch.program.as_ref().map(of_program),
            batch.comparison,
            batch.limits,
            batch.requires_answers
        )
        .as_bytes(),
    );
    let mut run = Xxh3::new();
    let cases = batch.cases.iter().map(|(case, setup)| {
        let solver = setup
            .map(|setup| &batch.setups[setup])
            .map(|setup| (setup.plugin.name(), setup.solver.selection, &setup.params));
        // The messages of a package's rules name its place.
        let rules = case.rules.as_deref().map(|rules| {
            let is_refused = [&rules.refusal, &rules.named_files, &rules.own_checker].map(Option::is_some);
            (rules.limits, rules.comparison, &rules.validator_flags, &rules.arguments, is_refused)
        });
        let files = (of_file(&case.input), case.answer.as_deref().map(of_file));
        let given = case.rules.iter().flat_map(|rules| &rules.given_files);
        let given = given.flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
        let given = String::from_iter(given.map(|file| format!(" {:?} {}", file.file_name(), of_file(file.path()))));
        let contents = format!("{settings} {solver:?} {rules:?} {files:?}{given}");
        run.update(format!("{contents} {:?}\n", case.output_name()).as_bytes());
        xxh3_64(format!("{contents} {:?} {:?}", case.place(), batch.out).as_bytes())
    });
    (cases.collect(), run.digest())
}
