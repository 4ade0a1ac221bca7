//! The needed parts of a [`Tree`] as one file.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Item, TraitItem};

use super::lines::compact;
use super::shake::{Needs, is_built_in};
use super::tree::{EXTERNAL, Import, Target, Tree};

/// The code without doc comments and the attributes that an old compiler or a bare `rustc` does not know.
/// In an outside crate's code, `crate` becomes the module that it now is.
fn cleaned(code: TokenStream, is_external: bool) -> TokenStream {
    let is_dropped = |attribute: &Group| {
        let text = attribute.stream().to_string().replace(' ', "");
        ["doc", "diagnostic", "clippy", "allow", "expect", "must_use", "non_exhaustive", "cfg(feature"]
            .iter()
            .any(|start| text.starts_with(start))
    };
    let (mut kept, mut tokens) = (Vec::new(), code.into_iter().peekable());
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
            (TokenTree::Group(group), _) => {
                kept.push(Group::new(group.delimiter(), cleaned(group.stream(), is_external)).into())
            }
            (token, _) => kept.push(token),
        }
    }
    kept.into_iter().collect()
}

fn is_filled(tree: &Tree, needs: &Needs, module: usize) -> bool {
    needs.items.iter().any(|item| item.0 == module)
        || tree.0[module].children.iter().any(|&child| is_filled(tree, needs, child))
}

/// Whether an import stays. A trait's may be needed without its name ever being written.
fn keeps(tree: &Tree, needs: &Needs, module: usize, index: usize, import: &Import) -> bool {
    let (is_named, has_code) =
        (needs.imports.contains(&(module, index)), needs.items.iter().any(|item| item.0 == module));
    let targets = tree.resolve(module, &import.path, &mut |_, _| {});
    let may_be_trait = import.name == "*" || import.name == "_" || import.name.starts_with(char::is_uppercase);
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
    let mut groups: BTreeMap<(bool, &[String]), Vec<String>> = BTreeMap::new();
    for (_, import) in
        tree.0[module].imports.iter().enumerate().filter(|(index, import)| keeps(tree, needs, module, *index, import))
    {
        let (last, folder) = if import.name == "*" {
            (&import.name, &import.path[..])
        } else {
            import.path.split_last().unwrap_or((&import.name, &[]))
        };
        groups.entry((import.is_public, folder)).or_default().push(if *last == import.name {
            last.clone()
        } else {
            format!("{last} as {}", import.name)
        });
    }
    let line = |((is_public, folder), names): ((bool, &[String]), Vec<String>)| {
        let list = if names.len() == 1 { names.concat() } else { format!("{{{}}}", names.join(", ")) };
        format!("{} use {};", if is_public { "pub" } else { "" }, [folder, &[list]].concat().join("::"))
    };
    groups.into_iter().map(line).collect::<String>().parse().map_err(|error: proc_macro2::LexError| error.to_string())
}

fn module_code(tree: &Tree, needs: &Needs, module: usize) -> Result<TokenStream, String> {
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
        copy.to_tokens(&mut code);
    }
    let mut code = cleaned(code, content.is_external);
    // The plugin goes first: it is what a reader came for.
    let mut children: Vec<usize> =
        content.children.iter().copied().filter(|&child| is_filled(tree, needs, child)).collect();
    children.sort_by_key(|&child| !tree.0[child].is_plugin);
    for child in children {
        let (name, inner) = (format_ident!("{}", tree.0[child].name), module_code(tree, needs, child)?);
        let macros =
            (tree.0[child].is_external && inner.to_string().contains("macro_rules")).then(|| quote!(#[macro_use]));
        code.extend(quote!(#macros pub mod #name { #inner }));
    }
    Ok(code)
}

pub(super) fn program(tree: &Tree, needs: &Needs, main: &str) -> Result<String, String> {
    let (main, modules) =
        (main.parse::<TokenStream>().map_err(|error| error.to_string())?, module_code(tree, needs, 0)?);
    let file = syn::parse2(quote!(#![allow(warnings)] extern crate self as statewalk; #main #modules))
        .map_err(|error| error.to_string())?;
    Ok(compact(&prettyplease::unparse(&file)))
}
