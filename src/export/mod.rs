//! A plugin and one of its engines as a single Rust file that uses `std` alone, for an online judge.

mod conditions;
mod cuts;
mod lines;
mod package;
mod print;
mod shake;
mod sources;
mod tree;
mod trial;

use std::path::Path;

use cuts::Cuts;
use print::Layout;
use shake::Needs;
use tree::{EXTERNAL, Tree};
pub(crate) use trial::Trial;

use crate::Plugin;
use crate::generate::Generator;
use crate::host::Error;
use crate::input::chooser::{Recipe, Scale};
use crate::input::printable;
use crate::judge::limits::Limits;
use crate::problem::cases::Input;
use crate::problem::engine::EngineInfo;
use crate::problem::solver::Selection;
use crate::stress::oracle::Oracle;

/// Whether some judges would refuse the file for its size. A web form sends each line end as two bytes.
pub(crate) fn is_too_long(code: &str) -> bool {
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
    /// A faster engine that was passed over for the size of its file.
    pub(crate) too_long: Option<&'static str>,
}

/// The name of a plugin's type, such as `statewalk::plan::search::Search<games::Queens<8>>`, in its parts.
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
        let wrapped = name.strip_prefix("statewalk::plan::").and_then(|rest| rest.strip_suffix('>')?.split_once('<'));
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

/// A bundled problem's public type hands everything on to the type that has its plan, so that one is exported.
fn type_name_of(plugin: &Plugin) -> &'static str {
    #[cfg(feature = "problems")]
    if plugin.type_name.starts_with("statewalk::problems::")
        && let Some(planned) = crate::problems::all().iter().find(|other| other.name() == plugin.name())
    {
        return planned.type_name;
    }
    plugin.type_name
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
    /// The engines that take every input within the judge's limits; first the one that `auto` takes for the largest.
    fn candidates(&self) -> Vec<usize> {
        const LARGEST: usize = 8;
        let Generator { plugin, params } = self.generator;
        let recipes = (0..3 * LARGEST).map(|seed| {
            let scale = if seed < LARGEST { Scale::Largest } else { Scale::Any };
            Recipe { seed: seed as u64, scale, below_limits: false }
        });
        let inputs: Vec<_> = recipes
            .filter_map(|recipe| plugin.parse(self.generator.draw(recipe).ok()?.text.as_bytes(), false, params).ok())
            .collect();
        // Only a run shows that a game has cycles or gains, which some of its engines refuse.
        let oracle = Oracle::new(Some(self.generator), Limits { states: Some(20_000), ..Limits::default() });
        let takes = |engine: usize, input: &dyn Input| {
            let is_game = input.case_count() > 0 && input.is_game(0);
            input.fits(engine) && !(is_game && oracle.refusal(input, Selection::Engine(engine)).is_some())
        };
        let mut engines: Vec<usize> = (0..plugin.engines.len()).collect();
        engines.sort_by_cached_key(|&engine| {
            let distances = inputs.iter().map(|input| input.distance_from_choice(engine) as u128);
            (!inputs.iter().all(|input| takes(engine, &**input)), distances.max())
        });
        engines
    }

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
            if let Some(located) = within(tree, &path) {
                return Ok(located);
            }
        }
        Err(format!("{missing}; run this in its crate, or pass --source with the crate's root file"))
    }

    fn bundle(&self, engine: &EngineInfo) -> Result<String, Refusal> {
        let Generator { plugin, params } = self.generator;
        if engine.origin.is_added {
            return Err(Refusal::Engine("it was added from outside the problem's own list".to_string()));
        }
        let name = TypeName::new(type_name_of(plugin));
        let Located { mut tree, home, path } =
            self.locate(&name, &Cuts::leaving(engine, self.plugins)).map_err(Refusal::Plugin)?;
        // The plugin's type may be private, so the entry point goes beside it.
        let arguments = format!("{:?}, {:?}, &{params:?}", engine.name, engine.origin.kind);
        let entry = format!(
            "pub fn exported_main() {{ statewalk::program::answer_standard_input::<{}>({arguments}); }}",
            name.at_home()
        );
        tree.0[home].items.push(syn::parse_str(&entry).map_err(|error| Refusal::Plugin(error.to_string()))?);
        let needs = Needs::of(&tree, home, tree.0[home].items.len() - 1);
        if let Some(other) = needs.crates.first() {
            return Err(Refusal::Engine(format!("it needs the crate `{other}`, and a judge has only `std`")));
        }
        let settings: String = params.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        let [problem, engine] = [plugin.name(), engine.name].map(printable);
        let heading =
            format!("// {problem}{settings}, solved by {engine}. Exported by statewalk (MIT OR Apache-2.0).\n");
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

    /// The file for this engine. For `auto`, it is that of the first engine that can be exported and that judges take.
    pub(crate) fn file(&self, selection: Selection) -> Result<File, Error> {
        let plugin = self.generator.plugin;
        let candidates = self.candidates();
        let attempt = |engine: usize| {
            self.bundle(&plugin.engines[engine]).map(|code| File {
                code,
                engine: plugin.engines[engine].name,
                too_long: None,
            })
        };
        let wanted = match selection {
            Selection::Engine(engine) => engine,
            Selection::Auto => {
                *candidates.first().ok_or_else(|| Error::Usage(format!("{} has no engine", plugin.name())))?
            }
        };
        let why = match attempt(wanted) {
            Ok(file) if selection == Selection::Auto && is_too_long(&file.code) => {
                let shorter = candidates[1..]
                    .iter()
                    .filter_map(|&other| attempt(other).ok())
                    .find(|other| !is_too_long(&other.code));
                let too_long = Some(file.engine);
                return Ok(shorter.map_or(file, |shorter| File { too_long, ..shorter }));
            }
            Ok(file) => return Ok(file),
            Err(Refusal::Plugin(why)) => return Err(Error::Usage(printable(&why))),
            Err(Refusal::Engine(why)) => printable(&why),
        };
        let other = candidates.iter().filter(|&&other| other != wanted).find_map(|&other| attempt(other).ok());
        let advice = match (other, selection) {
            (Some(file), Selection::Auto) => return Ok(file),
            (Some(file), _) => format!("; --engine {} can be", file.engine),
            (None, _) => String::new(),
        };
        Err(Error::Usage(format!("`{}` cannot be exported: {why}{advice}", plugin.engines[wanted].name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whatever a plugin calls must be there, and the twins must have all that the real modules ask of them.
    #[test]
    fn the_whole_library_compiles_with_its_twins() {
        let tree = Tree::of_library(&Cuts::default()).unwrap();
        let code = print::program(&tree, &Needs::whole_library(&tree), "fn main() {}", Layout::Readable).unwrap();
        for edition in ["2018", "2021", "2024"] {
            assert_eq!(trial::first_error(&code, edition).unwrap(), None, "in edition {edition}");
        }
    }

    #[test]
    fn line_ends_count_twice() {
        assert!(is_too_long(&"a\n".repeat(22_000)));
        assert!(!is_too_long(&"a\n".repeat(21_000)));
    }
}
