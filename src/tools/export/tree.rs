//! The source of the library and of a plugin, as one tree of modules in which paths can be resolved.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;
use syn::{Item, TraitItem, UseTree};

use super::conditions::{DeadCode, Features, settled};
use super::cuts::Cuts;
use super::macros::without_reuse;
use super::package::default_features;
use super::sources::{COMMANDS_ONLY, has_feature, library_file};
use super::witnesses::WithoutWitnesses;

/// The module that an outside crate becomes.
pub(super) const EXTERNAL: &str = "own";

/// The files of one crate. Paths begin in the folder of its root.
struct Files<'a> {
    read: &'a dyn Fn(&Path) -> Option<String>,
    features: Features<'a>,
    cut: &'a dyn Fn(TokenStream, &Path) -> TokenStream,
}

impl Files<'_> {
    /// The items of the first of these files that is there.
    fn items(&self, files: &[PathBuf]) -> Result<Vec<Item>, String> {
        let found = files.iter().find_map(|file| Some(((self.read)(file)?, file)));
        let (text, file) = found.ok_or_else(|| format!("cannot find {}", files[0].display()))?;
        let blame = |error: syn::Error| format!("{}:{}: {error}", file.display(), error.span().start().line);
        let code = syn::parse_str::<TokenStream>(&text).map_err(blame)?;
        let mut parsed = syn::parse2(settled((self.cut)(code, file), self.features)).map_err(blame)?;
        DeadCode.visit_file_mut(&mut parsed);
        Ok(parsed.items)
    }
}

/// One name that a `use` brings in, or `*`.
#[derive(Clone)]
pub(super) struct Import {
    pub(super) name: String,
    pub(super) path: Vec<String>,
    pub(super) is_public: bool,
}

#[derive(Clone, Default)]
pub(super) struct Module {
    pub(super) name: String,
    pub(super) parent: usize,
    /// Whether it is part of a plugin rather than of the library.
    pub(super) is_plugin: bool,
    pub(super) is_external: bool,
    pub(super) children: Vec<usize>,
    pub(super) imports: Vec<Import>,
    pub(super) items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Module(usize),
    Item(usize, usize),
}

impl Target {
    /// An item's module, and its place there.
    pub(super) fn item(self) -> Option<(usize, usize)> {
        if let Target::Item(module, item) = self { Some((module, item)) } else { None }
    }
}

/// Module 0 is the library's root.
#[derive(Clone)]
pub(super) struct Tree(pub(super) Vec<Module>);

pub(super) fn name_of(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

fn flatten(tree: &UseTree, mut path: Vec<String>, emit: &mut impl FnMut(String, Vec<String>)) {
    let (last, name) = match tree {
        UseTree::Path(step) => return flatten(&step.tree, [path, vec![step.ident.to_string()]].concat(), emit),
        UseTree::Group(group) => return group.items.iter().for_each(|tree| flatten(tree, path.clone(), emit)),
        UseTree::Glob(_) => return emit("*".to_string(), path),
        UseTree::Name(leaf) => (&leaf.ident, None),
        UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
    };
    path.extend((last != "self").then(|| last.to_string()));
    emit(name.or(path.last().cloned()).unwrap_or_default(), path);
}

impl Tree {
    pub(super) fn of_library(cuts: &Cuts) -> Result<Tree, String> {
        let cut = |code: TokenStream, file: &Path| {
            if file.starts_with("problems") {
                cuts.in_plugin(code, file)
            } else if file == Path::new("macros.rs") {
                without_reuse(code)
            } else {
                code
            }
        };
        let engine = cuts.engine.as_ref();
        let files = Files {
            read: &|file| library_file(file, engine),
            features: &|feature| has_feature(feature, engine),
            cut: &cut,
        };
        let mut tree = Tree(vec![Module::default()]);
        tree.fill(0, files.items(&["lib.rs".into()])?, Path::new(""), &files)?;
        for module in tree.0.iter_mut().filter(|module| !module.is_plugin) {
            for item in &mut module.items {
                match item {
                    Item::Trait(declared) if module.name == "problem" => declared.items.retain(|member| {
                        !matches!(member, TraitItem::Fn(method) if COMMANDS_ONLY.iter().any(|name| method.sig.ident == name))
                    }),
                    _ if cuts.drops_witnesses => WithoutWitnesses.visit_item_mut(item),
                    _ => {}
                }
            }
        }
        Ok(tree)
    }

    /// Adds an outside crate, from its root file, as the module [`EXTERNAL`].
    pub(super) fn add_external(&mut self, root: &Path, cuts: &Cuts) -> Result<(), String> {
        let features = OnceCell::new();
        let files = Files {
            read: &|file| std::fs::read_to_string(root.with_file_name(file)).ok(),
            features: &|feature| features.get_or_init(|| default_features(root)).iter().any(|on| on == feature),
            cut: &|code, file| cuts.in_plugin(code, file),
        };
        let module = self.add_module(0, EXTERNAL);
        self.fill(module, files.items(&[root.file_name().unwrap_or_default().into()])?, Path::new(""), &files)
    }

    fn add_module(&mut self, parent: usize, name: &str) -> usize {
        let is_external = self.0[parent].is_external || (parent, name) == (0, EXTERNAL);
        let is_plugin = is_external || self.0[parent].is_plugin || (parent, name) == (0, "problems");
        self.0.push(Module { name: name.to_string(), parent, is_plugin, is_external, ..Module::default() });
        let module = self.0.len() - 1;
        self.0[parent].children.push(module);
        module
    }

    fn fill(&mut self, module: usize, items: Vec<Item>, folder: &Path, files: &Files) -> Result<(), String> {
        for item in items {
            match item {
                Item::Mod(inner) => {
                    let name = inner.ident.to_string();
                    let folder = folder.join(&name);
                    let items = match inner.content {
                        Some((_, items)) => items,
                        None => files.items(&[folder.with_extension("rs"), folder.join("mod.rs")])?,
                    };
                    let child = self.add_module(module, &name);
                    self.fill(child, items, &folder, files)?;
                }
                Item::Use(import) => {
                    let is_public = !matches!(import.vis, syn::Visibility::Inherited);
                    flatten(&import.tree, Vec::new(), &mut |name, path| {
                        self.0[module].imports.push(Import { name, path, is_public })
                    });
                }
                Item::ExternCrate(_) => {}
                // Such a macro of the library belongs to its root.
                Item::Macro(ref definition)
                    if !self.0[module].is_plugin
                        && definition.attrs.iter().any(|mark| mark.path().is_ident("macro_export")) =>
                {
                    self.0[0].items.push(item)
                }
                item => self.0[module].items.push(item),
            }
        }
        Ok(())
    }

    /// What a name means in a module. Each import on the way is shown to `used`.
    fn lookup(&self, module: usize, name: &str, depth: usize, used: &mut dyn FnMut(usize, usize)) -> Vec<Target> {
        let here = &self.0[module];
        let children =
            here.children.iter().filter(|&&child| self.0[child].name == name).map(|&child| Target::Module(child));
        let items = (0..here.items.len()).filter(|&item| name_of(&here.items[item]).is_some_and(|own| own == name));
        let mut found: Vec<Target> = children.chain(items.map(|item| Target::Item(module, item))).collect();
        for (index, import) in here
            .imports
            .iter()
            .enumerate()
            .filter(|(_, import)| depth < 8 && (import.name == name || import.name == "*"))
        {
            let mut path = import.path.clone();
            if import.name == "*" {
                path.push(name.to_string());
            }
            if path[0] != name || (path.len() > 1 && !found.is_empty()) {
                let targets = self.resolve_at(module, &path, depth + 1 + usize::from(path[0] == name) * 6, used);
                if import.name == name || !targets.is_empty() {
                    used(module, index);
                }
                found.extend(targets);
            } else {
                used(module, index);
            }
        }
        found
    }

    fn resolve_at(
        &self,
        module: usize,
        path: &[String],
        depth: usize,
        used: &mut dyn FnMut(usize, usize),
    ) -> Vec<Target> {
        let mut targets = vec![Target::Module(module)];
        for (position, segment) in path.iter().enumerate() {
            // What follows an item is a member of it.
            let Some(&Target::Module(module)) = targets.iter().find(|target| matches!(target, Target::Module(_)))
            else {
                break;
            };
            targets = match segment.as_str() {
                "crate" if self.0[module].is_external => self.lookup(0, EXTERNAL, depth, used),
                "crate" | "statewalk" if position == 0 => vec![Target::Module(0)],
                "self" => targets,
                "super" => vec![Target::Module(self.0[module].parent)],
                // Before `::`, a module's name hides a function's: `hash_bfs::Edges`.
                name => match self.0[module]
                    .children
                    .iter()
                    .find(|&&child| self.0[child].name == name && position + 1 < path.len())
                {
                    Some(&child) => vec![Target::Module(child)],
                    None => self.lookup(module, name, depth, used),
                },
            };
        }
        targets
    }

    /// What a path leads to, as far as it leads through modules.
    pub(super) fn resolve(&self, module: usize, path: &[String], used: &mut dyn FnMut(usize, usize)) -> Vec<Target> {
        self.resolve_at(module, path, 0, used)
    }

    /// The items that a path leads to.
    pub(super) fn items(&self, module: usize, path: &[String]) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.resolve(module, path, &mut |_, _| {}).into_iter().filter_map(Target::item)
    }

    /// The traits that a module declares or imports. Glob imports are followed to this depth.
    pub(super) fn traits_in(&self, module: usize, depth: usize) -> Vec<((usize, usize), &syn::ItemTrait)> {
        let declared = |(owner, item): (usize, usize)| match &self.0[owner].items[item] {
            Item::Trait(declared) => Some(((owner, item), declared)),
            _ => None,
        };
        let mut traits = Vec::from_iter((0..self.0[module].items.len()).filter_map(|item| declared((module, item))));
        for import in &self.0[module].imports {
            for target in self.resolve(module, &import.path, &mut |_, _| {}) {
                match target {
                    Target::Module(inner) if import.name == "*" && depth > 0 => {
                        traits.extend(self.traits_in(inner, depth - 1))
                    }
                    target => traits.extend(target.item().and_then(declared)),
                }
            }
        }
        traits
    }
}
