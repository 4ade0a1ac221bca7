//! Reading files of a bounded size, and writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::Error;
use crate::input::MAX_INPUT_BYTES;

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

/// A file without a name, of which not even a kill leaves a part behind, and the function that names it.
/// `None` where the system cannot.
#[cfg(target_os = "linux")]
fn unnamed_file(folder: &Path) -> Option<(File, impl Fn(&Path) -> io::Result<()>)> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    let flags = OFlags::WRONLY | OFlags::TMPFILE | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
    let source = Some(format!("/proc/self/fd/{}", file.as_raw_fd())).filter(|link| Path::new(link).is_symlink())?;
    let name_it = move |name: &Path| Ok(rustix::fs::linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Some((file, name_it))
}

/// Writes a file elsewhere and moves it into place, so that no reader and no crash ever sees half of it.
pub(crate) fn write_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Error> {
    let attempt = || {
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        if fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return write(&mut File::options().write(true).open(path)?);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        #[cfg(target_os = "linux")]
        if let Some((mut file, name_it)) = unnamed_file(folder) {
            write(&mut file)?;
            let replace = |_| {
                tempfile::Builder::new()
                    .prefix(".statewalk-")
                    .make_in(folder, &name_it)?
                    .persist(path)
                    .map_err(|failure| failure.error)
            };
            return name_it(path).or_else(replace);
        }
        let create = |name: &Path| File::options().write(true).create_new(true).open(name);
        let mut draft = tempfile::Builder::new().prefix(".statewalk-").make_in(folder, create)?;
        write(draft.as_file_mut())?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(Error::on("write", path))
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with(path, |file| file.write_all(bytes))
}
