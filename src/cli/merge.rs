//! `merge`: the journals of a batch's shards.

use std::path::PathBuf;

use super::Exit;
use super::options::protect;
use super::verdicts::{Listing, ReportArgs};
use crate::base::files::Error;
use crate::tools::judge::journal;

/// Join the journals of a batch's shards; fail if a shard or a case is missing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  statewalk merge 1.journal 2.journal 3.journal --junit report.xml")]
pub(super) struct Args {
    /// The journal of each shard
    #[arg(required = true, value_name = "JOURNAL")]
    journals: Vec<PathBuf>,
    #[command(flatten)]
    reports: ReportArgs,
}

pub(super) fn show(journals: &[PathBuf], subject: String, args: &ReportArgs) -> Result<Exit, Error> {
    let reports = journal::merge(journals)?;
    let mut listing = Listing::new(args, subject, reports.len());
    reports.into_iter().try_for_each(|report| listing.add(PathBuf::from(&report.case).as_path(), report))?;
    listing.finish(&[], "")
}

pub(super) fn run(args: Args) -> Result<Exit, Error> {
    args.journals.iter().try_for_each(|journal| protect(Some(journal), args.reports.files()))?;
    show(&args.journals, String::new(), &args.reports)
}
