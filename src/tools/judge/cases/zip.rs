//! Tests that come in a zip file. They go to a temporary folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::base::files::{Error, close};
use crate::base::printable;

const MAX_ZIP_BYTES: u64 = 2 << 30;
const MAX_ZIP_ENTRIES: usize = 250_000;

/// The path with `.` and `..` resolved, unless it leads outside the archive.
fn inside(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut inner, part| {
        match part {
            Component::Normal(name) => inner.push(name),
            Component::CurDir => {}
            Component::ParentDir if inner.pop() => {}
            _ => return None,
        }
        Some(inner)
    })
}

pub(super) fn unpack(path: &Path) -> Result<TempDir, Error> {
    extract(path).map_err(Error::on("unpack", path))
}

/// The number of entries that the end of a Zip64 file declares. No other zip can have more than 65,535.
fn declared_entries(file: &mut File) -> io::Result<Option<u64>> {
    // The file ends with a record of 56 bytes, a pointer to it of 20, the plain zip's record of 22, and a comment.
    let len = file.metadata()?.len();
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(len.saturating_sub(56 + 20 + 22 + 65_535)))?;
    file.take(len).read_to_end(&mut tail)?;
    let plain = tail.windows(4).rposition(|window| window == b"PK\x05\x06");
    let record = plain.and_then(|plain| tail[plain.checked_sub(56 + 20)?..].strip_prefix(b"PK\x06\x06"));
    Ok(record.and_then(|record| record[28..].first_chunk()).map(|count| u64::from_le_bytes(*count)))
}

fn extract(path: &Path) -> io::Result<TempDir> {
    let too_many = || io::Error::other(format!("it has more than the limit of {MAX_ZIP_ENTRIES} entries"));
    let mut file = File::open(path)?;
    // Opening the archive keeps the whole directory in memory, so ask first.
    if declared_entries(&mut file)? > Some(MAX_ZIP_ENTRIES as u64) {
        return Err(too_many());
    }
    let mut archive = zip::ZipArchive::new(BufReader::new(file))?;
    if archive.len() > MAX_ZIP_ENTRIES {
        return Err(too_many());
    }
    let declared = (0..archive.len())
        .try_fold(0u64, |sum, index| archive.by_index_raw(index).map(|entry| sum.saturating_add(entry.size())))?;
    if declared > MAX_ZIP_BYTES {
        return Err(io::Error::other(format!("it expands past the limit of {} GiB", MAX_ZIP_BYTES >> 30)));
    }
    let folder = tempfile::tempdir()?;
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // Many tools write UTF-8 names without saying so, and some on Windows write backslashes.
        let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name()).replace('\\', "/");
        let fault = |what: &dyn std::fmt::Display| io::Error::other(format!("its entry `{}` {what}", printable(&name)));
        let inner = inside(Path::new(&name)).ok_or_else(|| fault(&"points outside its folder"))?;
        if name.ends_with('/') {
            continue;
        }
        let target = folder.path().join(&inner);
        let size = entry.size();
        fs::create_dir_all(target.parent().unwrap_or(folder.path()))?;
        if entry.is_symlink() {
            let link = io::read_to_string(entry.by_ref().take(4096))?;
            match inside(&inner.with_file_name(link)) {
                Some(source) => links.push(Link { source, name: inner }),
                None => leave_broken(&target)?,
            }
        } else {
            let copied = File::create_new(&target).and_then(|mut file| {
                let copied = io::copy(&mut entry.by_ref().take(size + 1), &mut file)?;
                close(file).map(|()| copied)
            });
            if copied.map_err(|error| fault(&format_args!("cannot be unpacked: {error}")))? > size {
                return Err(fault(&"expands past the size that it declares"));
            }
        }
    }
    copy_links(folder.path(), links)?;
    Ok(folder)
}

/// A symbolic link in the archive. Both paths are relative to its top.
#[derive(Clone)]
struct Link {
    source: PathBuf,
    name: PathBuf,
}

/// Stands in for a link that leads nowhere or outside. Only a case that needs the file then fails.
fn leave_broken(name: &Path) -> io::Result<()> {
    // No entry can have a name with a backslash, so this link stays broken.
    #[cfg(unix)]
    return std::os::unix::fs::symlink("broken\\link", name);
    #[cfg(not(unix))]
    Err(io::Error::other(format!("its link `{}` is broken", name.display())))
}

/// Gives each link's name to the files that it points at. No symbolic link to a file is made, so none can lead outside.
fn copy_links(root: &Path, mut links: Vec<Link>) -> io::Result<()> {
    let mut room = MAX_ZIP_ENTRIES;
    while !links.is_empty() {
        // A link waits for the links that it points at, or into.
        let pending: HashSet<&Path> = links.iter().flat_map(|link| link.name.ancestors()).collect();
        let is_ready = |link: &Link| root.join(&link.source).exists() && !pending.contains(link.source.as_path());
        let (ready, waiting): (Vec<Link>, Vec<Link>) = links.iter().cloned().partition(is_ready);
        if ready.is_empty() {
            return waiting.iter().try_for_each(|link| leave_broken(&root.join(&link.name)));
        }
        for link in ready {
            let source = root.join(&link.source);
            for file in WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
                room = room
                    .checked_sub(1)
                    .ok_or_else(|| io::Error::other(format!("its links make more than {MAX_ZIP_ENTRIES} entries")))?;
                let below = file.path().strip_prefix(&source).unwrap_or(file.path());
                let target: PathBuf = root.join(&link.name).components().chain(below.components()).collect();
                fs::create_dir_all(target.parent().unwrap_or(root))?;
                fs::hard_link(file.path(), target)?;
            }
        }
        links = waiting;
    }
    Ok(())
}
