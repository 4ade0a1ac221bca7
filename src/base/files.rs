//! Reading files of a bounded size, and writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::{MAX_INPUT_BYTES, printable};

/// Why a command cannot go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("cannot {action} {path}: {source}")]
    File { action: &'static str, path: String, source: io::Error },
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Error {
    /// For `map_err`: says what failed on which file.
    pub(crate) fn on<'a>(action: &'static str, path: &'a Path) -> impl FnOnce(io::Error) -> Error + 'a {
        move |source| Error::File { action, path: shown(path), source }
    }
}

/// A path as text. Bytes that are not UTF-8 become `\xNN`, so that different names stay different.
pub(crate) fn spelled(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    path.to_str().map_or_else(
        || chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect(),
        String::from,
    )
}

/// A path as text that is safe for a terminal.
pub(crate) fn shown(path: &Path) -> String {
    printable(&spelled(path))
}

fn too_large() -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20))
}

/// Reads a whole file. Most are tiny, so it asks for the size only when the first read fills the buffer.
pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut start = [0; 2048];
    let mut filled = 0;
    while filled < start.len() {
        match file.read(&mut start[filled..]) {
            Ok(0) => return Ok(start[..filled].to_vec()),
            Ok(more) => filled += more,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    match file.metadata()?.len() {
        size if size > MAX_INPUT_BYTES => Err(too_large()),
        size => read_stream(start.chain(file), size as usize),
    }
}

/// Reads to the end of a stream that may never end.
pub(crate) fn read_stream(mut stream: impl Read, expected_size: usize) -> io::Result<Vec<u8>> {
    let limit = MAX_INPUT_BYTES as usize;
    let mut bytes = Vec::new();
    loop {
        // Plain doubling could reserve twice the limit.
        let room = bytes.len().max(expected_size + 1).max(4096).min(limit + 1 - bytes.len());
        bytes.try_reserve_exact(room).map_err(|_| io::Error::from(ErrorKind::OutOfMemory))?;
        match stream.by_ref().take(room as u64).read_to_end(&mut bytes)? {
            _ if bytes.len() > limit => return Err(too_large()),
            read if read < room => return Ok(bytes),
            _ => {}
        }
    }
}

/// Closes a file, and reports what dropping it would not: a network file system may refuse the data only now.
pub(crate) fn close(file: File) -> io::Result<()> {
    #[cfg(unix)]
    // SAFETY: the descriptor is open, and nothing else owns it.
    if unsafe { libc::close(std::os::fd::IntoRawFd::into_raw_fd(file)) } != 0 {
        return Err(io::Error::last_os_error());
    }
    #[cfg(not(unix))]
    drop(file);
    Ok(())
}

/// Waits until the disk has a file's data, and closes it. After an error the data is lost, whatever a later sync says.
pub(crate) fn sync_and_close(file: File) -> io::Result<()> {
    file.sync_all()?;
    close(file)
}

/// Waits until the disk has the names in a folder.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// When a write waits for the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Always,
    /// For the files that a command writes by the thousand, where a wait for each would take longer than the work.
    WhenReplacing,
}

/// Begins the name of every file that is not yet in its place. A kill may leave one behind.
pub(crate) const DRAFT_MARK: &str = ".statewalk-draft-";

/// Begins the name of each draft of this file.
pub(crate) fn draft_prefix(path: &Path) -> String {
    format!("{DRAFT_MARK}{:.50}-", path.file_name().unwrap_or_default().to_string_lossy())
}

/// The file that a path leads to, whether it exists or not; `None` for a device, a pipe or an open descriptor.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() && !found.is_dir() => return Ok(None),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut path = std::path::absolute(path)?;
    while let Ok(target) = fs::read_link(&path) {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return Ok(None);
        }
        path.pop();
        path.push(target);
    }
    Ok(Some(path))
}

/// Writes a file elsewhere and moves it into place, so that no reader and no crash ever sees half of it.
/// A link is written through, and a file that is replaced keeps its permissions.
pub(crate) fn replace(path: &Path, wait: Wait, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let Some(path) = destination(path)? else {
        let mut stream = File::options().append(true).open(path)?;
        return write(&mut stream).and_then(|()| close(stream));
    };
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().prefix(&draft_prefix(&path)).make_in(folder, |name| File::create_new(name))?;
    let (mut file, draft) = draft.into_parts();
    let replaced = fs::metadata(&path).ok();
    if let Some(replaced) = &replaced {
        file.set_permissions(replaced.permissions())?;
    }
    write(&mut file)?;
    if wait == Wait::Always || replaced.is_some() {
        file.sync_all()?;
    }
    close(file)?;
    fs::rename(&draft, path)?;
    Ok(draft.keep().map(drop)?)
}

pub(crate) fn write_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Error> {
    replace(path, Wait::Always, write).map_err(Error::on("write", path))
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with(path, |file| file.write_all(bytes))
}

/// Writes a case's input or output: see [`Wait::WhenReplacing`].
pub(crate) fn write_case(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, Wait::WhenReplacing, |file| file.write_all(bytes)).map_err(Error::on("write", path))
}

/// Writes a file that only this run reads.
pub(crate) fn write_scratch(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes).and_then(|()| close(file))
}

/// A hash of a file's contents.
pub(crate) fn hash_of_file(path: &Path) -> io::Result<u64> {
    let mut file = File::open(path)?;
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    let mut block = [0; 1 << 14];
    loop {
        match io::Read::read(&mut file, &mut block)? {
            0 => return Ok(hash.digest()),
            count => hash.update(&block[..count]),
        }
    }
}

/// What tells this build from every other. A program that cannot read itself is another in each run.
pub(crate) fn hash_of_this_program() -> u64 {
    static HASH: std::sync::OnceLock<u64> = std::sync::OnceLock::new();
    // On Linux this is the running program, even when a later build has taken its path.
    let path = || if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() };
    let unique = |_| std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    *HASH.get_or_init(|| path().and_then(|path| hash_of_file(&path)).unwrap_or_else(unique))
}
