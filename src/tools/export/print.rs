//! The needed parts of a [`Tree`] as one file.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Item, ItemEnum, ItemStruct, ItemTrait, TraitItem};

use super::conditions::holds;
use super::lines::{compact, write_densely};
use super::names::shortened;
use super::shake::{Needs, is_built_in};
use super::terse::terse;
use super::tree::{EXTERNAL, Import, Module, Target, Tree};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Readable,
    /// Only the plugin is laid out for reading.
    DenseLibrary,
    /// Nothing is, and names are short.
    Dense,
}

/// Before edition 2021, `.into_iter()` on an array borrows it. A method of another name does the same in all.
const BY_VALUE: &str =
    "pub trait ByValue: IntoIterator + Sized { fn by_value(self) -> Self::IntoIter { self.into_iter() } }
    impl<T: IntoIterator> ByValue for T {}";

/// The traits that a module may use without an import in edition 2021, but not in 2018, each with a sign of its use.
const PRELUDE: [(&str, &str); 6] = [
    ("by_value", "crate::ByValue"),
    ("from_iter", "std::iter::FromIterator"),
    ("FromIterator", "std::iter::FromIterator"),
    ("try_from", "std::convert::TryFrom"),
    ("TryFrom", "std::convert::TryFrom"),
    ("try_into", "std::convert::TryInto"),
];

fn prelude_for(code: &TokenStream) -> Result<TokenStream, String> {
    let text = code.to_string();
    let is_wanted = |&(sign, path): &(&str, &str)| text.contains(sign) && !text.contains(&path.replace("::", " :: "));
    let paths = BTreeSet::from_iter(PRELUDE.into_iter().filter(is_wanted).map(|(_, path)| path));
    tokens_of(&paths.into_iter().map(|path| format!("use {path};")).collect::<String>())
}

pub(super) fn tokens_of(code: &str) -> Result<TokenStream, String> {
    code.parse().map_err(|error: proc_macro2::LexError| error.to_string())
}

/// The code without doc comments and the attributes that an old compiler or a bare `rustc` does not know.
/// In an outside crate's code, `crate` becomes the module that it now is.
fn cleaned(code: TokenStream, is_external: bool) -> TokenStream {
    let is_dropped = |attribute: &Group| {
        let text = attribute.stream().to_string().replace(' ', "");
        ["doc", "diagnostic", "clippy", "allow", "expect", "must_use", "non_exhaustive", "track_caller", "cold"]
            .iter()
            .any(|start| text.starts_with(start))
            || text == "inline"
            || syn::parse2(attribute.stream()).is_ok_and(|condition| holds(&condition) == Some(true))
    };
    let mut kept = Vec::new();
    let mut tokens = code.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match (token, tokens.peek()) {
            (TokenTree::Punct(mark), Some(TokenTree::Group(next)))
                if mark.as_char() == '#' && next.delimiter() == Delimiter::Bracket && is_dropped(next) =>
            {
                drop(tokens.next())
            }
            (TokenTree::Ident(word), Some(TokenTree::Punct(next)))
                if is_external && word == "crate" && next.as_char() == ':' =>
            {
                let external = format_ident!("{EXTERNAL}");
                kept.extend(quote!(crate::#external));
            }
            (TokenTree::Ident(word), Some(TokenTree::Group(scope)))
                if word == "pub" && ["crate", "super"].contains(&scope.stream().to_string().as_str()) =>
            {
                tokens.next();
                kept.push(word.into());
            }
            (TokenTree::Punct(mark), Some(TokenTree::Ident(method)))
                if mark.as_char() == '.' && method == "into_iter" =>
            {
                tokens.next();
                kept.extend(quote!(.by_value));
            }
            (TokenTree::Group(group), _) => {
                kept.push(Group::new(group.delimiter(), cleaned(group.stream(), is_external)).into())
            }
            (token, _) => kept.push(token),
        }
    }
    kept.into_iter().collect()
}

fn is_filled(tree: &Tree, needs: &Needs, module: usize) -> bool {
    let is_public = |import: usize| tree.0[module].imports[import].is_public;
    let passes_on = |&(owner, import): &(usize, usize)| {
        owner == module && is_public(import) && tree.0[module].items.is_empty() && tree.0[module].children.is_empty()
    };
    needs.items.iter().any(|item| item.0 == module)
        || needs.imports.iter().any(passes_on)
        || tree.0[module].children.iter().any(|&child| is_filled(tree, needs, child))
}

/// Whether an import stays. A trait's may be needed without its name ever being written.
fn keeps(tree: &Tree, needs: &Needs, module: usize, index: usize, import: &Import) -> bool {
    let is_named = needs.imports.contains(&(module, index));
    let has_code = needs.items.iter().any(|item| item.0 == module);
    let targets = tree.resolve(module, &import.path, &mut |_, _| {});
    let may_be_trait = match import.name.as_str() {
        "*" | "_" | "Hash" | "Hasher" | "Read" | "Write" => true,
        name => tree.0[module].is_plugin && name.starts_with(char::is_uppercase),
    };
    targets.iter().any(|&target| match target {
        Target::Item(owner, item) => {
            needs.items.contains(&(owner, item)) && (is_named || matches!(tree.0[owner].items[item], Item::Trait(_)))
        }
        Target::Module(inner) => is_filled(tree, needs, inner) && (is_named || import.name == "*"),
    }) || (targets.is_empty()
        && is_built_in(&import.path[0])
        && ["std", "core"].contains(&import.path[0].as_str())
        && (is_named || (has_code && may_be_trait)))
}

fn imports(tree: &Tree, needs: &Needs, module: usize) -> Result<TokenStream, String> {
    let mut paths: BTreeMap<bool, Vec<Vec<String>>> = BTreeMap::new();
    for (_, import) in
        tree.0[module].imports.iter().enumerate().filter(|(index, import)| keeps(tree, needs, module, *index, import))
    {
        let mut path = import.path.clone();
        match path.last_mut() {
            Some(last) if *last == import.name => {}
            Some(last) if import.name != "*" => *last += &format!(" as {}", import.name),
            _ => path.push(import.name.clone()),
        }
        paths.entry(import.is_public).or_default().push(path);
    }
    let statement = |(is_public, paths): (bool, Vec<Vec<String>>)| {
        format!("{} use {};", if is_public { "pub" } else { "" }, folded(paths.iter().map(Vec::as_slice).collect()))
    };
    tokens_of(&String::from_iter(paths.into_iter().map(statement)))
}

/// The paths as one tree of imports, in which what they begin with stands once.
fn folded(paths: Vec<&[String]>) -> String {
    let mut names = Vec::new();
    let mut folders: BTreeMap<&String, Vec<&[String]>> = BTreeMap::new();
    for (first, rest) in paths.into_iter().filter_map(<[String]>::split_first) {
        if rest.is_empty() {
            names.push(first.clone());
        } else {
            folders.entry(first).or_default().push(rest);
        }
    }
    names.extend(folders.into_iter().map(|(folder, paths)| format!("{folder}::{}", folded(paths))));
    if names.len() == 1 { names.concat() } else { format!("{{{}}}", names.join(", ")) }
}

/// A module's own items, without the modules in it.
fn own_code(tree: &Tree, needs: &Needs, module: usize) -> Result<TokenStream, String> {
    let content = &tree.0[module];
    let mut code = imports(tree, needs, module)?;
    for (_, item) in content.items.iter().enumerate().filter(|item| needs.items.contains(&(module, item.0))) {
        let mut copy = item.clone();
        match (&mut copy, item) {
            (Item::Impl(copy), Item::Impl(block)) => {
                copy.items.retain(|member| needs.keeps(tree, module, block, member))
            }
            (Item::Trait(copy), _) => {
                copy.items.retain(|member| !matches!(member, TraitItem::Fn(method) if !needs.calls(&method.sig)))
            }
            _ => {}
        }
        // Whatever was visible in the crate becomes `pub`, and Rust 1.70 allows no private type in its signature.
        if let Item::Struct(ItemStruct { vis, .. })
        | Item::Enum(ItemEnum { vis, .. })
        | Item::Trait(ItemTrait { vis, .. }) = &mut copy
        {
            *vis = syn::parse_quote!(pub);
        }
        copy.to_tokens(&mut code);
    }
    let code = cleaned(code, content.is_external);
    let prelude = prelude_for(&code)?;
    Ok(quote!(#prelude #code))
}

/// Those modules in `parent` that have something to show, and that `is_wanted` takes.
fn modules_in(
    tree: &Tree,
    needs: &Needs,
    parent: usize,
    is_wanted: fn(&Module) -> bool,
) -> Result<TokenStream, String> {
    let mut code = TokenStream::new();
    for &child in
        tree.0[parent].children.iter().filter(|&&child| is_wanted(&tree.0[child]) && is_filled(tree, needs, child))
    {
        let name = format_ident!("{}", tree.0[child].name);
        let mut inner = own_code(tree, needs, child)?;
        inner.extend(modules_in(tree, needs, child, |_| true)?);
        let macros =
            (tree.0[child].is_external && inner.to_string().contains("macro_rules")).then(|| quote!(#[macro_use]));
        code.extend(quote!(#macros pub mod #name { #inner }));
    }
    Ok(code)
}

fn readable(code: TokenStream) -> Result<String, String> {
    Ok(compact(&prettyplease::unparse(&syn::parse2(code).map_err(|error| error.to_string())?)))
}

/// The plugin goes first: it is what a reader came for.
pub(super) fn program(tree: &Tree, needs: &Needs, main: &str, layout: Layout) -> Result<String, String> {
    let main = tokens_of(main)?;
    let plugin = modules_in(tree, needs, 0, |module| module.is_plugin)?;
    let head = quote!(#![allow(warnings)] extern crate self as statewalk; #main #plugin);
    let mut library = own_code(tree, needs, 0)?;
    library.extend([tokens_of(BY_VALUE)?, modules_in(tree, needs, 0, |module| !module.is_plugin)?]);
    let dense = |code: TokenStream| {
        let mut text = String::new();
        write_densely(code, &mut text);
        text + "\n"
    };
    Ok(match layout {
        Layout::Readable => readable(head)? + "\n" + &readable(library)?,
        Layout::DenseLibrary => readable(head)? + "\n" + &dense(library),
        // `Debug` text shows names, and a plugin's answer may be made of it.
        Layout::Dense if head.to_string().contains("?}") => dense(quote!(#head #library)),
        Layout::Dense => dense(shortened(head, terse(library)?)),
    })
}
