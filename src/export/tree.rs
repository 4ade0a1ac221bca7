//! The source of the library and of a plugin, as one tree of modules in which paths can be resolved.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use quote::ToTokens;
use syn::{Attribute, Item, UseTree};

/// What an export may draw on. The rest of the library never goes into one.
static LIBRARY: [(&str, Dir); 5] = [
    ("dp", include_dir!("$CARGO_MANIFEST_DIR/src/dp")),
    ("input", include_dir!("$CARGO_MANIFEST_DIR/src/input")),
    ("kit", include_dir!("$CARGO_MANIFEST_DIR/src/kit")),
    ("search", include_dir!("$CARGO_MANIFEST_DIR/src/search")),
    ("sim", include_dir!("$CARGO_MANIFEST_DIR/src/sim")),
];
static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

/// The module that an outside crate becomes.
pub(super) const EXTERNAL: &str = "plugin";

/// A file of the library, or its small twin that needs only `std`.
fn library_file(path: &Path) -> Option<String> {
    let mut parts = path.iter();
    let text = match (parts.next()?.to_str()?, parts.as_path()) {
        ("platform", file) if file == Path::new("cpu.rs") => include_str!("../platform/cpu.rs"),
        ("input", file) if file == Path::new("error.rs") => include_str!("error.rs.txt"),
        ("input", file) if file == Path::new("reader.rs") => include_str!("reader.rs.txt"),
        ("budget.rs", _) => include_str!("budget.rs.txt"),
        ("platform.rs", _) => include_str!("platform.rs.txt"),
        ("problem.rs", _) => include_str!("problem.rs.txt"),
        ("cli.rs" | "bench.rs" | "disk_cache.rs" | "export.rs" | "fuzz.rs" | "generate.rs" | "host.rs", _) => "",
        ("judge.rs" | "report.rs" | "scaffold.rs" | "stress.rs", _) => "",
        ("problems", file) => PROBLEMS.get_file(file)?.contents_utf8()?,
        (folder, file) => LIBRARY.iter().find(|known| known.0 == folder)?.1.get_file(file)?.contents_utf8()?,
    };
    Some(text.to_string())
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

fn is_for_tests(item: &Item) -> bool {
    let attributes = syn::parse::Parser::parse2(
        |input: syn::parse::ParseStream| {
            (input.call(Attribute::parse_outer), input.parse::<proc_macro2::TokenStream>()).0
        },
        item.to_token_stream(),
    );
    let says_so = |attribute: &Attribute| {
        matches!(
            attribute.meta.to_token_stream().to_string().replace(' ', "").as_str(),
            "test" | "cfg(test)" | "cfg(doctest)" | "cfg(any(doc,test))"
        )
    };
    attributes.is_ok_and(|attributes| attributes.iter().any(says_so))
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
    pub(super) fn of_library() -> Result<Tree, String> {
        let mut tree = Tree(vec![Module::default()]);
        tree.fill(0, parse(include_str!("../lib.rs"), Path::new("lib.rs"))?, Path::new(""), &library_file)?;
        Ok(tree)
    }

    /// Adds an outside crate, from its root file, as the module [`EXTERNAL`].
    pub(super) fn add_external(&mut self, root: &Path) -> Result<(), String> {
        let read = |path: &Path| std::fs::read_to_string(path).ok();
        let module = self.add_module(0, EXTERNAL);
        self.fill(module, parse(&read(root).unwrap_or_default(), root)?, root.parent().unwrap_or(root), &read)
    }

    fn add_module(&mut self, parent: usize, name: &str) -> usize {
        let is_external = self.0[parent].is_external || (parent, name) == (0, EXTERNAL);
        let is_plugin = is_external || self.0[parent].is_plugin || (parent, name) == (0, "problems");
        self.0.push(Module { name: name.to_string(), parent, is_plugin, is_external, ..Module::default() });
        let module = self.0.len() - 1;
        self.0[parent].children.push(module);
        module
    }

    fn fill(
        &mut self,
        module: usize,
        items: Vec<Item>,
        folder: &Path,
        read: &dyn Fn(&Path) -> Option<String>,
    ) -> Result<(), String> {
        for item in items.into_iter().filter(|item| !is_for_tests(item)) {
            match item {
                Item::Mod(inner) => {
                    let (name, folder) = (inner.ident.to_string(), folder.join(inner.ident.to_string()));
                    let files: [PathBuf; 2] = [folder.with_extension("rs"), folder.join("mod.rs")];
                    let items = match (inner.content, files.iter().find_map(|file| Some((read(file)?, file)))) {
                        (Some((_, items)), _) => items,
                        (None, Some((text, file))) => parse(&text, file)?,
                        (None, None) => return Err(format!("cannot find {}", files[0].display())),
                    };
                    let child = self.add_module(module, &name);
                    self.fill(child, items, &folder, read)?;
                }
                Item::Use(import) => {
                    let is_public = !matches!(import.vis, syn::Visibility::Inherited);
                    flatten(&import.tree, Vec::new(), &mut |name, path| {
                        self.0[module].imports.push(Import { name, path, is_public })
                    });
                }
                Item::ExternCrate(_) => {}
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
            let path = [&import.path[..], &[name.to_string()][..usize::from(import.name == "*")]].concat();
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

fn parse(text: &str, file: &Path) -> Result<Vec<Item>, String> {
    syn::parse_file(text).map(|file| file.items).map_err(|error| format!("{}: {error}", file.display()))
}
