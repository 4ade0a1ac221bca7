use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use zip::write::SimpleFileOptions;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_statewalk");

pub struct Random(oorandom::Rand64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Random(oorandom::Rand64::new(seed.into()))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.rand_range(0..end as u64) as usize
    }
}

/// Where a mistake is planted on a board: in one place of a small one, or in one in a thousand of a large one, of which
/// none is near the corner that runs start from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Small,
    Large,
}

impl Scale {
    pub const BOTH: [Scale; 2] = [Scale::Small, Scale::Large];

    /// The last row and column. A large board has over ten million places.
    pub fn last(self) -> u32 {
        if self == Scale::Small { 15 } else { 3200 }
    }

    pub fn is_flawed(self, x: u32, y: u32) -> bool {
        let mixed = (u64::from(x) << 32 | u64::from(y)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let is_chosen = ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32).is_multiple_of(1000);
        if self == Scale::Small { (x, y) == (6, 3) } else { is_chosen && x + y > 300 && x.min(y) > 0 }
    }
}

/// Asserts that a run has stopped at a false declaration, with these parts in its message.
#[track_caller]
pub fn is_caught<T, E: std::fmt::Display>(result: Result<T, E>, parts: &str) {
    let message = result.map(drop).expect_err("the mistake was not caught").to_string();
    assert!(
        message.starts_with("the model is wrong: ") && parts.split('*').all(|part| message.contains(part)),
        "{message}"
    );
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn plugin(name: &str) -> statewalk::Plugin {
    statewalk::problems::all().into_iter().find(|plugin| plugin.name() == name).unwrap()
}

/// A zip file of these entries. A text that starts with `-> ` makes a link.
pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        match text.strip_prefix("-> ") {
            Some(target) => archive.add_symlink(*name, target, SimpleFileOptions::default()).unwrap(),
            None => archive
                .start_file(*name, SimpleFileOptions::default())
                .map(|()| archive.write_all(text.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    archive.finish().unwrap().into_inner()
}

/// One of the package's examples, which `cargo test` builds.
pub fn example(name: &str) -> PathBuf {
    Path::new(BINARY).with_file_name("examples").join(name)
}

pub fn wait_until(is_over: impl Fn() -> bool) {
    let has_ended = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        is_over()
    });
    assert!(has_ended, "waited in vain");
}

/// An empty folder to run commands in.
pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn field(&self, name: &str) -> Vec<String> {
        self.json().iter().map(|line| line[name].as_str().unwrap_or_default().to_string()).collect()
    }

    /// Asserts the exit code, and that one of the two streams has the text.
    #[track_caller]
    pub fn expect(self, code: i32, text: &str) -> Ran {
        assert!(
            self.code == code && (self.out.contains(text) || self.err.contains(text)),
            "wanted {code} and {text:?}: {self:#?}"
        );
        self
    }
}

impl Desk {
    pub fn new() -> Self {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Words are split at spaces, except between single quotes.
    pub fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        for (index, part) in words.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        command.current_dir(self.0.path()).env("STATEWALK_CACHE", self.path(".cache")).stdin(Stdio::null());
        command.env_remove("RUST_BACKTRACE").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn finish(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn run(&self, words: &str) -> Ran {
        Self::finish(&mut self.command(BINARY, words))
    }

    pub fn example(&self, name: &str, words: &str) -> Ran {
        Self::finish(&mut self.command(example(name), words))
    }

    /// Runs a line of shell, in which `statewalk` is the binary.
    pub fn shell(&self, line: &str) -> Ran {
        let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        Self::finish(self.command("sh", "-c").arg(line).env("PATH", path))
    }

    pub fn solve(&self, words: &str, input: impl AsRef<[u8]>) -> Ran {
        self.write("case.txt", input).run(&format!("solve {words} case.txt"))
    }
}
