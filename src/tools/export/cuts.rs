//! Cuts the other engines out of the source, so that nothing that only they need gets into an export.
//!
//! The calls are found by the places that they noted when they ran.

use std::path::Path;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;

use crate::plugin::Plugin;
use crate::plugin::engine::EngineInfo;
use crate::plugin::site::Site;

#[derive(Default)]
pub(super) struct Cuts {
    /// The calls that the engine can do without.
    unwanted: Vec<Site>,
    /// The exported engine; `None` keeps all that a plan can offer.
    pub(super) engine: Option<EngineInfo>,
    pub(super) drops_witnesses: bool,
}

/// A name with its arguments, such as `.table(key)` or `Engine::new(..)`.
struct Call<'a> {
    name: &'a Ident,
    is_method: bool,
    /// Its number of tokens, from the name on.
    len: usize,
}

fn is_mark(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(mark)) if mark.as_char() == wanted)
}

fn call_at(tokens: &[TokenTree], at: usize) -> Option<Call<'_>> {
    let TokenTree::Ident(name) = &tokens[at] else { return None };
    let has_turbofish = is_mark(tokens.get(at + 1), ':') && is_mark(tokens.get(at + 3), '<');
    let last = (at + 1..tokens.len()).find(|&last| {
        !has_turbofish || is_mark(tokens.get(last - 1), '>') && matches!(tokens[last], TokenTree::Group(_))
    })?;
    let TokenTree::Group(arguments) = &tokens[last] else { return None };
    let is_method = is_mark(tokens.get(at.wrapping_sub(1)), '.');
    (arguments.delimiter() == Delimiter::Parenthesis).then_some(Call { name, is_method, len: last + 1 - at })
}

/// Drops each unwanted method call, and puts an engine without a body in the place of each unwanted one.
fn without(code: TokenStream, is_unwanted: &dyn Fn(&Call, &[TokenTree]) -> bool) -> TokenStream {
    let tokens = Vec::from_iter(code);
    let mut kept: Vec<TokenTree> = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let call = call_at(&tokens, at).filter(|call| is_unwanted(call, &tokens[..at]));
        at += call.as_ref().map_or(1, |call| call.len);
        match (call, token) {
            (Some(call), _) if call.is_method => drop(kept.pop()),
            (Some(_), _) => kept.extend(quote!(omitted())),
            (None, TokenTree::Group(group)) => {
                kept.push(Group::new(group.delimiter(), without(group.stream(), is_unwanted)).into())
            }
            (None, _) => kept.push(token.clone()),
        }
    }
    drop_unused_closures(&mut kept);
    kept.into_iter().collect()
}

/// A closure whose only use has been cut may no longer compile, since its types were inferred from that.
fn drop_unused_closures(tokens: &mut Vec<TokenTree>) {
    for at in (0..tokens.len()).rev() {
        let [TokenTree::Ident(keyword), TokenTree::Ident(name), equals, first, rest @ ..] = &tokens[at..] else {
            continue;
        };
        let is_closure = is_mark(Some(first), '|') || matches!(first, TokenTree::Ident(word) if word == "move");
        if keyword == "let"
            && is_mark(Some(equals), '=')
            && is_closure
            && let Some(end) = rest.iter().position(|token| is_mark(Some(token), ';'))
            && !rest[end..].iter().any(|token| mentions(token, name))
        {
            tokens.drain(at..=at + 4 + end);
        }
    }
}

fn mentions(token: &TokenTree, name: &Ident) -> bool {
    match token {
        TokenTree::Group(group) => group.stream().into_iter().any(|inner| mentions(&inner, name)),
        TokenTree::Ident(word) => word == name,
        _ => false,
    }
}

/// The first token of the path that these tokens end in, such as the `Engine` of `Engine::<Self>::`.
fn path_start(before: &[TokenTree]) -> Option<&TokenTree> {
    let mut depth = 0;
    let is_in_path = |token: &&TokenTree| {
        depth += i32::from(is_mark(Some(token), '>')) - i32::from(is_mark(Some(token), '<'));
        depth > 0 || matches!(token, TokenTree::Ident(_)) || is_mark(Some(token), ':') || is_mark(Some(token), '<')
    };
    before.iter().rev().take_while(is_in_path).last()
}

impl Cuts {
    pub(super) fn leaving(engine: &EngineInfo, plugins: &[Plugin]) -> Cuts {
        let all = plugins.iter().flat_map(Plugin::engine_infos);
        let of_engines = all.flat_map(|other| other.origin.needed.iter().chain(&other.origin.spare));
        let sites = of_engines.chain(plugins.iter().flat_map(|plugin| &plugin.blueprint.words));
        let unwanted = sites.filter(|site| !engine.origin.needed.contains(site)).copied().collect();
        Cuts { unwanted, engine: Some(engine.clone()), drops_witnesses: false }
    }

    /// A plugin's file, whose path is that below its crate's root.
    pub(super) fn in_plugin(&self, code: TokenStream, file: &Path) -> TokenStream {
        let sites = Vec::from_iter(self.unwanted.iter().filter(|site| Path::new(site.location.file()).ends_with(file)));
        without(code, &|call, before| {
            // The compiler gives the place of a method's name, and of the start of a function's path.
            let start = if call.is_method { Some(call.name.span()) } else { path_start(before).map(TokenTree::span) };
            let is_here = |site: &Site| {
                let place = (site.location.line() as usize, site.location.column() as usize);
                start.is_some_and(|start| (start.start().line, start.start().column + 1) == place)
            };
            // A word that is called by its path, as in `SearchPlan::shaped(plan)`, stays. The export's plan passes it over.
            let can_go = call.is_method || call.name == "new" || call.name == "shared";
            can_go && sites.iter().any(|site| call.name == site.word && is_here(site))
        })
    }
}
