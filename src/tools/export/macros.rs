//! Calls of a plugin's own macros that stand for items. An export cannot expand them, so it goes by their words.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::{Item, ItemMacro};

use super::tree::Tree;

/// The library's own macro without the methods that use a state's room again, which an export does not call. A macro's
/// text stays whole, so they would bring all that they name.
pub(super) fn without_reuse(code: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    let mut tokens = code.into_iter();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => kept.push(Group::new(group.delimiter(), without_reuse(group.stream())).into()),
            TokenTree::Ident(name) if name == "decode_by" || name == "decode_into_as" => {
                // The name follows an attribute and `fn`, and the method ends with its body.
                kept.truncate(kept.len() - 3);
                tokens.find(|token| matches!(token, TokenTree::Group(body) if body.delimiter() == Delimiter::Brace));
            }
            token => kept.push(token),
        }
    }
    kept.into_iter().collect()
}

/// Every identifier in some code.
pub(super) fn words(code: TokenStream) -> Vec<String> {
    let of_token = |token: TokenTree| match token {
        TokenTree::Group(group) => words(group.stream()),
        TokenTree::Ident(word) => vec![word.to_string()],
        _ => Vec::new(),
    };
    code.into_iter().flat_map(of_token).collect()
}

fn macro_items(tree: &Tree) -> impl Iterator<Item = &ItemMacro> {
    let items = tree.0.iter().filter(|module| module.is_plugin).flat_map(|module| &module.items);
    items.filter_map(|item| if let Item::Macro(item) = item { Some(item) } else { None })
}

/// The words of a call, and those of its macro's definition.
pub(super) fn words_of_call(tree: &Tree, call: &ItemMacro) -> Vec<String> {
    let definition = macro_items(tree).filter(|item| {
        item.ident.as_ref().is_some_and(|name| call.mac.path.segments.last().is_some_and(|last| last.ident == *name))
    });
    definition.chain([call]).flat_map(|item| words(item.mac.tokens.clone())).collect()
}

/// Whether these words implement one of the problem traits.
pub(super) fn make_a_problem(words: &[String]) -> bool {
    words.windows(2).any(|pair| pair[0].ends_with("Problem") && pair[1] == "for")
}

/// The name of the macro that makes a problem of the type at this path, if one does.
pub(super) fn defining(tree: &Tree, path: &[String]) -> Option<String> {
    let defines = |call: &&ItemMacro| {
        let words = words_of_call(tree, call);
        call.ident.is_none()
            && make_a_problem(&words)
            && path.last().is_some_and(|name| words.contains(name))
            && !is_written_out(tree, path)
    };
    Some(macro_items(tree).find(defines)?.mac.path.segments.last()?.ident.to_string())
}

/// Whether the source itself has the `impl` of a problem trait for the type at this path.
fn is_written_out(tree: &Tree, path: &[String]) -> bool {
    let implements = |item: &Item| {
        let Item::Impl(syn::ItemImpl { trait_: Some((name, _)), self_ty, .. }) = item else { return false };
        let subject = words(quote::quote!(#self_ty));
        name.segments.last().is_some_and(|name| name.ident.to_string().ends_with("Problem"))
            && path.last().is_some_and(|name| subject.contains(name))
    };
    tree.0.iter().filter(|module| module.is_external).flat_map(|module| &module.items).any(implements)
}
