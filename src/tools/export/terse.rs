//! The library in fewer words, for a file that is too long. Nothing that it does changes, but for some messages.

use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::print::tokens_of;

/// Common names of `std`. Each gets an alias, which is then shortened like any name of our own.
const ALIASED: [&str; 12] = [
    "primitive::usize",
    "primitive::bool",
    "primitive::u32",
    "primitive::u64",
    "vec::Vec",
    "marker::PhantomData",
    "option::Option",
    "option::Option::Some",
    "result::Result",
    "marker::Sized",
    "iter::Iterator",
    "ops::FnMut",
];

/// Every module of the library has these, so that none needs to import them.
const SHARED: [&str; 3] = ["iter::FromIterator", "convert::TryFrom", "convert::TryInto"];

/// The names of the variables that hold the text of a stop.
const MESSAGES: [&str; 2] = ["why", "remedy"];

/// Any compiler inlines a function whose body has fewer bytes, unless that has a loop or a closure.
const SHORT_BODY: usize = 200;

fn alias_of(name: &str) -> Option<String> {
    ALIASED.iter().any(|path| path.rsplit("::").next() == Some(name)).then(|| format!("std_{name}"))
}

fn is_trivial(body: &Group) -> bool {
    let body = body.to_string();
    body.len() < SHORT_BODY && !body.contains('|') && !body.contains("for ")
}

/// The arguments of an assertion, or of a stop, without their texts.
fn without_texts(arguments: TokenStream) -> TokenStream {
    let is_text = |token: &TokenTree| matches!(token, TokenTree::Literal(text) if text.to_string().starts_with('"'));
    arguments.into_iter().map(|token| if is_text(&token) { Literal::string("").into() } else { token }).collect()
}

fn shorter(code: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(code);
    let word = |at: usize| match tokens.get(at) {
        Some(TokenTree::Group(_)) | None => String::new(),
        Some(token) => token.to_string(),
    };
    let body_from = |at: usize| {
        tokens[at..].iter().find_map(|token| match token {
            TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => Some(body),
            _ => None,
        })
    };
    let is_import = |at: usize| (0..at).rev().map(word).take_while(|word| word != ";").any(|word| word == "use");
    let mut kept = Vec::new();
    let mut end_of_import = 0;
    for (at, token) in tokens.iter().enumerate() {
        let [before, earlier] = [1, 2].map(|back| word(at.wrapping_sub(back)));
        if word(at) == "use"
            && SHARED.iter().any(|path| String::from_iter((at + 1..at + 9).map(word)) == format!("std::{path};"))
        {
            end_of_import = at + 9;
        }
        match token {
            _ if at < end_of_import => {}
            // A macro is expanded in the plugin, which has no aliases, and an import names what they stand for.
            TokenTree::Group(_)
                if word(at.wrapping_sub(3)) == "macro_rules" || (word(at + 1) == ";" && is_import(at)) =>
            {
                kept.push(token.clone())
            }
            TokenTree::Group(group) => {
                let mut inner = shorter(group.stream());
                if before == "#"
                    && ["fn", "pub"].contains(&word(at + 1).as_str())
                    && inner.to_string() == "inline (always)"
                    && body_from(at).is_some_and(is_trivial)
                {
                    kept.pop();
                    continue;
                } else if earlier == "mod" {
                    inner = quote!(use library_root::aliases::*; #inner);
                } else if ["model", "broken", "capacity", "expect"].contains(&before.as_str()) || earlier == "assert" {
                    inner = without_texts(inner);
                }
                kept.push(Group::new(group.delimiter(), inner).into());
            }
            TokenTree::Literal(_) if before == "=" && MESSAGES.contains(&earlier.as_str()) => {
                kept.extend(without_texts(token.clone().into()))
            }
            TokenTree::Ident(name) if before != ":" || earlier != ":" => {
                kept.push(alias_of(&name.to_string()).map_or(token.clone(), |alias| format_ident!("{alias}").into()));
            }
            _ => kept.push(token.clone()),
        }
    }
    kept.into_iter().collect()
}

/// Begins every path from the root with `library_root`, which gets a shorter name than `crate`.
fn from_named_root(code: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(code);
    let is_mark =
        |at: usize, wanted: char| matches!(tokens.get(at), Some(TokenTree::Punct(mark)) if mark.as_char() == wanted);
    let renamed = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => Group::new(group.delimiter(), from_named_root(group.stream())).into(),
        TokenTree::Ident(name) if name == "crate" && is_mark(at + 1, ':') && !is_mark(at.wrapping_sub(1), '$') => {
            format_ident!("library_root").into()
        }
        _ => token.clone(),
    };
    tokens.iter().enumerate().map(renamed).collect::<TokenStream>()
}

pub(super) fn terse(library: TokenStream) -> Result<TokenStream, String> {
    let alias = |path: &&str| Some(format!("pub use std::{path} as {};", alias_of(path.rsplit("::").next()?)?));
    let shared = SHARED.iter().map(|path| format!("pub use std::{path};"));
    let aliases = tokens_of(&String::from_iter(ALIASED.iter().filter_map(alias).chain(shared)))?;
    let library = from_named_root(shorter(library));
    Ok(quote!(extern crate self as library_root; use self::aliases::*; mod aliases { #aliases } #library))
}
