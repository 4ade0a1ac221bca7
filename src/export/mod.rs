//! A plugin and one of its engines as a single Rust file that uses `std` alone, for an online judge.

mod lines;
mod print;
mod shake;
mod tree;

use std::path::{Path, PathBuf};

use quote::{ToTokens, quote};
use shake::Needs;
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Expr, Token};
use tree::{EXTERNAL, Tree};

use crate::generate::Generator;
use crate::host::Error;
use crate::input::chooser::{Recipe, Scale};
use crate::input::printable;

/// What some judges allow a source file.
pub(crate) const JUDGE_BYTES: usize = 64 << 10;

/// Cuts every `vec![Engine::new("name", ...), ...]` down to one engine, without what only `auto` needs.
struct OnlyEngine<'a>(&'a str);

/// The engine's name, and the expression without its hints for `auto`.
fn engine_of(expression: &Expr) -> Option<(String, Expr)> {
    match expression {
        Expr::MethodCall(call) => engine_of(&call.receiver).map(|(name, inner)| match call.method == "holds" {
            true => (name, Expr::MethodCall(syn::ExprMethodCall { receiver: Box::new(inner), ..call.clone() })),
            false => (name, inner),
        }),
        Expr::Call(call) if call.func.to_token_stream().to_string().contains("Engine") => {
            Some((syn::parse2::<syn::LitStr>(call.args.first()?.to_token_stream()).ok()?.value(), expression.clone()))
        }
        _ => None,
    }
}

impl VisitMut for OnlyEngine<'_> {
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let list = call
            .parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
            .ok()
            .filter(|_| call.path.is_ident("vec"));
        if let Some(engines) = list.and_then(|list| list.iter().map(engine_of).collect::<Option<Vec<_>>>()) {
            let chosen = engines.into_iter().filter(|engine| engine.0 == self.0).map(|engine| engine.1);
            call.tokens = quote!(#(#chosen),*);
        }
    }
}

pub(crate) struct Export<'a> {
    pub(crate) generator: Generator<'a>,
    /// The root file of the plugin's crate, where it is not found by itself.
    pub(crate) root: Option<&'a Path>,
}

/// The source that holds a plugin's type.
#[derive(Clone)]
struct Located<'a> {
    tree: Tree,
    /// The type's module, its path, and its generic arguments as text.
    home: usize,
    path: Vec<String>,
    arguments: &'a str,
}

/// The files that may be the root of the crate `name`, near the current folder or this program.
fn likely_roots(name: &str) -> Vec<PathBuf> {
    let starts = [std::env::current_dir(), std::env::current_exe()].into_iter().flatten();
    let packages = starts.flat_map(|start| {
        Vec::from_iter(start.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()).map(PathBuf::from))
    });
    let roots = packages.flat_map(|package| {
        let manifest = std::fs::read_to_string(package.join("Cargo.toml")).unwrap_or_default().replace('-', "_");
        let named = [name.to_string(), name.replace('_', "-")].map(|name| {
            [format!("src/bin/{name}.rs"), format!("src/bin/{name}/main.rs"), format!("examples/{name}.rs")]
        });
        let plain = ["src/main.rs", "src/lib.rs"]
            .into_iter()
            .filter(move |_| manifest.contains(&format!("name = \"{name}\"")))
            .map(String::from);
        named.concat().into_iter().chain(plain).map(move |file| package.join(file))
    });
    roots.filter(|file| file.is_file()).collect()
}

impl Export<'_> {
    /// The engines that take every input within the judge's limits; first the one that `auto` takes for the largest.
    pub(crate) fn candidates(&self) -> Vec<usize> {
        let Generator { plugin, params } = self.generator;
        let recipes = (0..24).map(|seed| Recipe {
            seed,
            scale: if seed < 8 { Scale::Largest } else { Scale::Any },
            below_limits: false,
        });
        let inputs: Vec<_> = recipes
            .filter_map(|recipe| plugin.parse(self.generator.draw(recipe).ok()?.text.as_bytes(), false, params).ok())
            .collect();
        let mut engines: Vec<usize> = (0..plugin.engines.len()).collect();
        engines.sort_by_key(|&engine| {
            (
                !inputs.iter().all(|input| input.fits(engine)),
                plugin.engines[engine].trial_states.is_some(),
                !inputs.iter().take(8).all(|input| input.suits(engine)),
            )
        });
        engines
    }

    /// Finds the plugin's type, in the library or in its own crate.
    fn locate(&self) -> Result<Located<'_>, String> {
        let name = self.generator.plugin.type_name;
        let (plain, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
        let (library, mut path) = (Tree::of_library()?, Vec::from_iter(plain.split("::").map(String::from)));
        let within = |tree: Tree, path: &[String]| {
            let (home, _) = tree.items(0, path).next()?;
            Some(Located { tree, home, path: path.to_vec(), arguments })
        };
        if path[0] == "statewalk" {
            return within(library, &path).ok_or_else(|| format!("cannot find the source of `{plain}`"));
        }
        let roots = self.root.map_or_else(|| likely_roots(&path[0]), |root| vec![root.to_path_buf()]);
        path.splice(..1, ["crate", EXTERNAL].map(String::from));
        for root in roots {
            let mut tree = library.clone();
            tree.add_external(&root)?;
            if let Some(located) = within(tree, &path) {
                return Ok(located);
            }
        }
        Err(format!(
            "cannot find the source of `{plain}`; run this in its crate, or pass --source with the crate's root file"
        ))
    }

    fn bundle(&self, located: Located, engine: &str) -> Result<String, String> {
        let (Generator { plugin, params }, Located { mut tree, home, mut path, arguments }) = (self.generator, located);
        for module in tree.0.iter_mut().filter(|module| module.is_plugin) {
            module.items.iter_mut().for_each(|item| OnlyEngine(engine).visit_item_mut(item));
        }
        // The plugin's type may be private, so the entry point goes beside it.
        let name = path.pop().unwrap_or_default();
        let entry = format!(
            "pub fn exported_main() {{ statewalk::problem::answer_standard_input::<{name}{arguments}>({engine:?}, &{params:?}); }}"
        );
        tree.0[home].items.push(syn::parse_str(&entry).map_err(|error| error.to_string())?);
        let needs = Needs::of(&tree, home, tree.0[home].items.len() - 1);
        if let Some(other) = needs.crates.first() {
            return Err(format!("it needs the crate `{other}`, and a judge has only `std`"));
        }
        let code = print::program(&tree, &needs, &format!("fn main() {{ {}::exported_main() }}", path.join("::")))?;
        let settings: String = params.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        Ok(format!(
            "// {}{settings}, solved by {}. Exported by statewalk (MIT OR Apache-2.0).\n{code}",
            printable(plugin.name()),
            printable(engine)
        ))
    }

    /// The file for this engine, or for the first that can be exported; and that engine's name.
    pub(crate) fn file(&self, engine: Option<usize>) -> Result<(String, &'static str), Error> {
        let (plugin, candidates) = (self.generator.plugin, self.candidates());
        let located = self.locate().map_err(|why| Error::Usage(printable(&why)))?;
        let attempt = |engine: usize| {
            let name = plugin.engines[engine].name;
            if plugin.engines[engine].is_added {
                Err("it was added from outside the problem's own list".to_string())
            } else {
                self.bundle(located.clone(), name).map(|text| (text, name))
            }
        };
        let wanted = engine
            .or(candidates.first().copied())
            .ok_or_else(|| Error::Usage(format!("{} has no engine", plugin.name())))?;
        attempt(wanted).or_else(|why| {
            match (candidates.iter().filter(|&&other| other != wanted).find_map(|&other| attempt(other).ok()), engine) {
                (Some(other), None) => Ok(other),
                (other, _) => {
                    let advice = other.map_or(String::new(), |other| format!("; --engine {} can be", other.1));
                    Err(Error::Usage(format!(
                        "`{}` cannot be exported: {}{advice}",
                        plugin.engines[wanted].name,
                        printable(&why)
                    )))
                }
            }
        })
    }
}
