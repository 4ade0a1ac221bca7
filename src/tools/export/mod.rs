//! A plugin and one of its engines as a single Rust file that uses `std` alone, for an online judge.

mod conditions;
mod cuts;
mod lines;
mod macros;
mod names;
mod package;
mod print;
mod probes;
mod shake;
mod sources;
mod terse;
mod tree;
mod trial;
mod witnesses;

use std::path::Path;

use cuts::Cuts;
use print::Layout;
use probes::Probe;
use shake::Needs;
use tree::{EXTERNAL, Tree};
use trial::Trial;

use super::generate::Generator;
use crate::base::files::Error;
use crate::base::printable;
use crate::plugin::Plugin;
use crate::plugin::engine::EngineInfo;
use crate::plugin::solver::Selection;

/// Whether some judges would refuse the file for its size. A web form sends each line end as two bytes.
fn is_too_long(code: &str) -> bool {
    code.len() + code.lines().count() >= 64 << 10
}

pub(crate) struct Export<'a> {
    pub(crate) generator: Generator<'a>,
    /// All plugins of the program. The others' plans are cut too, in case the plugin uses their types.
    pub(crate) plugins: &'a [Plugin],
    /// The root file of the plugin's crate, where it is not found by itself.
    pub(crate) root: Option<&'a Path>,
}

pub(crate) struct File {
    pub(crate) code: String,
    pub(crate) engine: &'static str,
    pub(crate) trial: Trial,
}

/// The name of a plugin's type, such as `statewalk::plugin::plan::search::problem::Search<games::Queens<8>>`, in its parts.
struct TypeName {
    /// `Search`, for a type that has a plan.
    wrapper: Option<&'static str>,
    /// `games::Queens`
    path: &'static str,
    /// `<8>`
    arguments: &'static str,
}

impl TypeName {
    fn new(name: &'static str) -> TypeName {
        let wrapped =
            name.strip_prefix("statewalk::plugin::plan::").and_then(|rest| rest.strip_suffix('>')?.split_once('<'));
        let name = wrapped.map_or(name, |(_, inner)| inner);
        let (path, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
        TypeName { wrapper: wrapped.and_then(|(wrapper, _)| wrapper.rsplit("::").next()), path, arguments }
    }

    /// The name as the type's own module writes it.
    fn at_home(&self) -> String {
        let own = [self.path.rsplit("::").next().unwrap_or_default(), self.arguments].concat();
        self.wrapper.map_or(own.clone(), |wrapper| format!("statewalk::plan::{wrapper}<{own}>"))
    }
}

/// The source that holds a plugin's type.
struct Located {
    tree: Tree,
    /// The type's module, and that module's path.
    home: usize,
    path: String,
}

enum Refusal {
    /// No engine of the plugin can be exported.
    Plugin(String),
    Engine(String),
}

impl Export<'_> {
    /// Finds the plugin's type, in the library or in its own crate.
    fn locate(&self, name: &TypeName, cuts: &Cuts) -> Result<Located, String> {
        let library = Tree::of_library(cuts)?;
        let mut path = Vec::from_iter(name.path.split("::").map(String::from));
        let within = |tree: Tree, path: &[String]| {
            let (home, _) = tree.items(0, path).next()?;
            Some(Located { tree, home, path: path[..path.len() - 1].join("::") })
        };
        let missing = format!("cannot find the source of `{}`", name.path);
        if path[0] == "statewalk" {
            return within(library, &path).ok_or(missing);
        }
        let roots = self.root.map_or_else(|| package::likely_roots(&path[0]), |root| vec![root.to_path_buf()]);
        path.splice(..1, ["crate", EXTERNAL].map(String::from));
        for root in roots {
            let mut tree = library.clone();
            tree.add_external(&root, cuts)?;
            if let Some(name) = macros::defining(&tree, &path) {
                return Err(format!(
                    "the macro `{name}!` defines this plugin, and an export cannot cut a macro's plan down to one engine: write the problem's `impl` out"
                ));
            } else if let Some(located) = within(tree, &path) {
                return Ok(located);
            }
        }
        Err(format!("{missing}; run this in its crate, or pass --source with the crate's root file"))
    }

    /// The source with its entry point, and what that needs of it.
    fn shake(&self, name: &TypeName, cuts: &Cuts) -> Result<(Located, Needs), Refusal> {
        let mut located = self.locate(name, cuts).map_err(Refusal::Plugin)?;
        let params = self.generator.params;
        // The plugin's type may be private, so the entry point goes beside it.
        let entry = format!(
            "pub fn exported_main() {{ statewalk::program::answer_standard_input::<{}>(&{params:?}); }}",
            name.at_home()
        );
        let items = &mut located.tree.0[located.home].items;
        items.push(syn::parse_str(&entry).map_err(|error| Refusal::Plugin(error.to_string()))?);
        let entry = items.len() - 1;
        let needs = Needs::of(&located.tree, located.home, entry);
        Ok((located, needs))
    }

    fn bundle(&self, engine: &EngineInfo) -> Result<String, Refusal> {
        let Generator { plugin, params } = self.generator;
        if engine.origin.is_added {
            return Err(Refusal::Engine("it was added from outside the problem's own list".to_string()));
        }
        let name = TypeName::new(plugin.type_name);
        let mut cuts = Cuts::leaving(engine, self.plugins);
        cuts.drops_witnesses = true;
        let mut shaken = self.shake(&name, &cuts)?;
        if shaken.1.plugin_calls.contains("with_witness") {
            cuts.drops_witnesses = false;
            shaken = self.shake(&name, &cuts)?;
        }
        let (Located { tree, path, .. }, needs) = shaken;
        if let Some(other) = needs.crates.first() {
            return Err(Refusal::Engine(format!("it needs the crate `{other}`, and a judge has only `std`")));
        }
        let settings: String = params.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        let [problem, engine] = [plugin.name(), engine.name].map(printable);
        let heading =
            format!("// {problem}{settings}, by {engine}. Edition 2018+. From statewalk (MIT OR Apache-2.0).\n");
        let main = format!("fn main() {{ {path}::exported_main() }}");
        let mut file = String::new();
        for layout in [Layout::Readable, Layout::DenseLibrary, Layout::Dense] {
            file = heading.clone() + &print::program(&tree, &needs, &main, layout).map_err(Refusal::Engine)?;
            if !is_too_long(&file) {
                break;
            }
        }
        Ok(file)
    }

    /// The engine's file, with what became of its trial.
    fn attempt(&self, engine: usize, code: String, probes: &[Probe]) -> File {
        let mut trial = Trial::of(&code, engine, probes);
        let name = self.generator.plugin.engine_infos()[engine].name;
        if let Some(why) = &trial.refusal {
            trial.warnings.push(format!("`{name}` does not take every input within the judge's limits: {why}"));
        }
        if is_too_long(&code) {
            trial.warnings.push("some judges take no more than 64 KiB, and count two bytes for each line end".into());
        }
        File { code, engine: name, trial }
    }

    /// The file of the first engine that works, takes every input and is short enough; or else the nearest to that.
    fn best_file(&self, candidates: &[usize], probes: &[Probe]) -> Result<File, Refusal> {
        let engines = self.generator.plugin.engine_infos();
        let mut files = Vec::new();
        let mut too_long: Vec<(usize, String)> = Vec::new();
        let mut refusal = None;
        for &engine in candidates {
            match self.bundle(engines[engine]) {
                Ok(code) if is_too_long(&code) => too_long.push((engine, code)),
                Ok(code) => files.push(self.attempt(engine, code, probes)),
                Err(Refusal::Engine(why)) => {
                    _ = refusal.get_or_insert(format!("`{}` cannot be exported: {why}", engines[engine].name))
                }
                Err(refusal) => return Err(refusal),
            }
            if let Some(mut file) = files.pop_if(|file| file.trial.fault.is_none() && file.trial.refusal.is_none()) {
                file.trial.warnings.extend(too_long.first().map(|&(faster, _)| {
                    format!(
                        "--engine {} should be faster, but some judges would refuse its file of over 64 KiB",
                        engines[faster].name
                    )
                }));
                return Ok(file);
            }
        }
        files.extend(too_long.into_iter().map(|(engine, code)| self.attempt(engine, code, probes)));
        let nearest = files.into_iter().min_by_key(|file| (file.trial.fault.is_some(), file.trial.refusal.is_some()));
        nearest.ok_or_else(|| Refusal::Engine(refusal.unwrap_or("the problem has no engine".to_string())))
    }

    pub(crate) fn file(&self, selection: Selection) -> Result<File, Error> {
        let probes = probes::probes(self.generator);
        let by_auto = || self.best_file(&probes::candidates(self.generator, &probes), &probes);
        let advice = || {
            let other = by_auto().ok().filter(|file| file.trial.fault.is_none());
            other.map_or(String::new(), |file| format!("; --engine {} can be", file.engine))
        };
        let file = match selection {
            Selection::Auto => by_auto(),
            Selection::Engine(engine) => self.best_file(&[engine], &probes),
        };
        file.map_err(|refusal| match refusal {
            Refusal::Engine(why) if selection != Selection::Auto => Error::Usage(printable(&why) + &advice()),
            Refusal::Engine(why) | Refusal::Plugin(why) => Error::Usage(printable(&why)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whatever a plugin calls must be there, and the twins must have all that the real modules ask of them.
    #[test]
    fn the_whole_library_compiles_with_its_twins() {
        let tree = Tree::of_library(&Cuts::default()).unwrap();
        let needs = Needs::whole_library(&tree);
        for (edition, layout) in [("2018", Layout::Readable), ("2021", Layout::Dense), ("2024", Layout::Readable)] {
            let code = print::program(&tree, &needs, "fn main() {}", layout).unwrap();
            let error = trial::first_error(
                &code,
                tempfile::tempdir().unwrap().path(),
                &["--edition", edition, "--emit=metadata"],
            );
            assert_eq!(error.unwrap(), None, "in edition {edition}");
        }
    }

    #[test]
    fn line_ends_count_twice() {
        assert!(is_too_long(&"a\n".repeat(22_000)));
        assert!(!is_too_long(&"a\n".repeat(21_000)));
    }
}
