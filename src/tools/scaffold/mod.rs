//! A new plugin that already runs: in this repository, in a crate of plugins, or as a crate of its own.

mod listing;
mod source;

use std::fs;
use std::path::{Path, PathBuf};

use source::Source;

use crate::base::files::{Error, shown, write_file};
use crate::base::printable;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum Kind {
    Search,
    Simulation,
    MaskDp,
    Game,
    Recursion,
}

/// What cannot name a module, a crate or the plugin's type.
const RESERVED: &str = "abstract alloc as async await become box break build const continue core crate deps do dyn else enum examples extern false \
    final fn for gen if impl in incremental let loop macro match mod move mut override priv pub ref return self statewalk static std \
    struct super test trait true try type typeof unsafe unsized use virtual where while yield all";

pub(crate) struct Scaffold {
    name: String,
    module: String,
    kind: Kind,
}

impl Scaffold {
    pub(crate) fn new(name: &str, kind: Kind) -> Result<Scaffold, Error> {
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        };
        if !name.split(['-', '_']).all(is_word)
            || !name.starts_with(|first: char| first.is_ascii_lowercase())
            || name.len() > 60
        {
            return Err(Error::Usage(format!(
                "expected a name of lower-case words and dashes, such as knight-moves, found `{}`",
                printable(name)
            )));
        } else if RESERVED.split_whitespace().any(|word| word == name) {
            return Err(Error::Usage(format!("Rust or Cargo reserves the name `{name}`")));
        }
        Ok(Scaffold { name: name.replace('_', "-"), module: name.replace('-', "_"), kind })
    }

    /// Writes `mod.rs` and the sample.
    fn write_plugin(&self, folder: &Path) -> Result<(), Error> {
        macro_rules! template {
            ($kind:literal) => {
                (
                    include_str!(concat!($kind, "/mod.rs")),
                    include_str!(concat!($kind, "/samples/1.in")),
                    include_str!(concat!($kind, "/samples/1.ans")),
                )
            };
        }
        let (code, input, answer) = match self.kind {
            Kind::Search => template!("search"),
            Kind::Simulation => template!("simulation"),
            Kind::MaskDp => template!("mask_dp"),
            Kind::Game => template!("game"),
            Kind::Recursion => template!("recursion"),
        };
        write_file(&folder.join("mod.rs"), code.replace("NAME", &self.name).as_bytes())?;
        write_file(&folder.join("samples/1.in"), input.as_bytes())?;
        write_file(&folder.join("samples/1.ans"), answer.as_bytes())
    }

    /// The root of statewalk's own repository, if the current folder lies in it and in no other crate.
    pub(crate) fn repository() -> Option<PathBuf> {
        let here = std::env::current_dir().ok()?;
        let root = here.ancestors().find(|folder| folder.join("Cargo.toml").is_file())?;
        let is_ours =
            fs::read_to_string(root.join("Cargo.toml")).ok()?.starts_with("[package]\nname = \"statewalk\"\n");
        (is_ours && root.join("problems/mod.rs").is_file()).then(|| root.to_path_buf())
    }

    /// Adds the folder and the list's entry. Returns the plugin's file.
    pub(crate) fn add_to(&self, repository: &Path) -> Result<PathBuf, Error> {
        /// The module that a line names, if it is a line of some list.
        type ModuleOf = fn(&str) -> Option<&str>;

        let folder = repository.join("problems").join(&self.module);
        let list = repository.join("problems/mod.rs");
        let mut lines: Vec<String> =
            fs::read_to_string(&list).map_err(Error::on("read", &list))?.lines().map(String::from).collect();
        let type_name = String::from_iter(self.module.split('_').flat_map(|word| {
            let mut letters = word.chars();
            letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
        }));
        let declared: ModuleOf = |line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';');
        let listed: ModuleOf = |line| Some(line.strip_suffix(',')?.split_once(" = ")?.1.split_once("::")?.0);
        for (module_of, line) in [
            (declared, format!("mod {};", self.module)),
            (listed, format!("    {type_name} = {}::Puzzle,", self.module)),
        ] {
            let first = lines
                .iter()
                .position(|line| module_of(line).is_some())
                .ok_or_else(|| Error::Usage(format!("{} has no list to add to", shown(&list))))?;
            let is_earlier = |line: &&String| module_of(line).is_some_and(|other| other < self.module.as_str());
            let earlier = lines[first..].iter().take_while(is_earlier).count();
            lines.insert(first + earlier, line);
        }
        fs::create_dir(&folder).map_err(Error::on("create", &folder))?;
        self.write_plugin(&folder)?;
        write_file(&list, (lines.join("\n") + "\n").as_bytes())?;
        Ok(folder.join("mod.rs"))
    }

    /// The `src/main.rs` of the crate that the current folder lies in, if that crate depends on statewalk.
    pub(crate) fn plugin_crate() -> Option<PathBuf> {
        let here = std::env::current_dir().ok()?;
        let root = here.ancestors().find(|folder| folder.join("Cargo.toml").is_file())?;
        let manifest = fs::read_to_string(root.join("Cargo.toml")).ok()?;
        let depends =
            manifest.lines().any(|line| line.starts_with("statewalk") || line.starts_with("[dependencies.statewalk]"));
        Some(root.join("src/main.rs")).filter(|main| depends && main.is_file())
    }

    /// Adds a module beside `main`, and its entry to the list there. Returns the plugin's file.
    pub(crate) fn add_beside(&self, main: &Path) -> Result<PathBuf, Error> {
        let folder = main.with_file_name(&self.module);
        if folder.exists() || folder.with_extension("rs").exists() {
            return Err(Error::Usage(format!("this crate has a module `{}` already", self.module)));
        }
        let text = fs::read_to_string(main).map_err(Error::on("read", main))?;
        let text = listing::with_plugin(&text, &self.module)
            .ok_or_else(|| Error::Usage(format!("{} has no list such as `[plugin!(..)]` to add to", shown(main))))?;
        self.write_plugin(&folder)?;
        write_file(main, text.as_bytes())?;
        Ok(folder.join("mod.rs"))
    }

    /// Creates a crate that depends on statewalk at `source`, a folder or a git URL. Returns the plugin's file.
    pub(crate) fn create_crate(&self, folder: &Path, source: Option<&str>) -> Result<PathBuf, Error> {
        let source = Source::new(source)?;
        let Scaffold { name, module, .. } = self;
        let manifest = format!(include_str!("Cargo.toml.txt"), name = name, source = source.keys);
        fs::create_dir(folder).map_err(Error::on("create", folder))?;
        write_file(&folder.join("Cargo.toml"), manifest.as_bytes())?;
        write_file(&folder.join(".gitignore"), b"/target\n")?;
        write_file(&folder.join("src/main.rs"), include_str!("main.rs.txt").replace("MODULE", module).as_bytes())?;
        // The same versions of the same crates are known to build, and are on this machine already.
        if let Some(lock) = source.folder.and_then(|known| fs::read(known.join("Cargo.lock")).ok()) {
            write_file(&folder.join("Cargo.lock"), &lock)?;
        }
        self.write_plugin(&folder.join("src").join(module))?;
        Ok(folder.join("src").join(module).join("mod.rs"))
    }
}
