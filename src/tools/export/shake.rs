//! Which parts of a [`Tree`] a program needs.
//!
//! Items are followed by their paths. Without types, a method is followed by its name alone: it stays if its type
//! stays and some kept code calls a method of that name with enough arguments.

use std::collections::{BTreeSet, HashMap, HashSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{ImplItem, Item, TraitItem};

use super::macros;
use super::tree::{Target, Tree};

/// The library's macros that implement a trait for types of `std`. Nothing tells whether a plugin has such a type, so a call
/// stays wherever its trait does.
const IMPLEMENTING_MACROS: [(&str, &str); 3] =
    [("tuples", "Shape"), ("amounts", "Amount"), ("resource_tuples", "Resources")];

/// Paths that begin with these lead to no other crate.
const BUILT_IN: &str = "std core alloc crate statewalk self super clippy rustfmt diagnostic bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

#[derive(Default)]
pub(super) struct Needs {
    pub(super) items: HashSet<(usize, usize)>,
    pub(super) imports: HashSet<(usize, usize)>,
    /// The most arguments that a method of each name may have been given.
    methods: HashMap<String, usize>,
    /// The traits in scope that have a method of a name that is called.
    suspects: HashSet<(usize, usize)>,
    /// The other crates that kept code names.
    pub(super) crates: BTreeSet<String>,
    /// The first part of every path that a plugin's kept code has.
    plugin_names: HashSet<String>,
    /// The methods that a plugin's kept code calls.
    pub(super) plugin_calls: HashSet<String>,
    scanned: HashSet<(usize, usize, String)>,
}

/// Shows each path in some code to `see`, with whether it follows a dot or a `>::`, and the most arguments that it
/// may be given.
fn paths(code: TokenStream, see: &mut dyn FnMut(&[String], bool, usize)) {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    let is = |at: usize, mark: char| matches!(tokens.get(at), Some(TokenTree::Punct(found)) if found.as_char() == mark);
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket && is(at.wrapping_sub(1), '#') => {}
            TokenTree::Group(group) => paths(group.stream(), see),
            // A format string may name a constant.
            TokenTree::Literal(text) => {
                let text = text.to_string();
                let names = text.split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
                names
                    .filter(|name| name.starts_with(|first: char| first.is_ascii_uppercase()))
                    .for_each(|name| see(&[name.to_string()], false, 0));
            }
            TokenTree::Ident(first) => {
                let [before, earlier] = [1, 2].map(|back| at.wrapping_sub(back));
                let after_dot = is(before, '.') && !is(earlier, '.');
                let after_colons = is(before, ':') && is(earlier, ':');
                let is_definition = matches!(tokens.get(before), Some(TokenTree::Ident(word)) if word == "fn" || word == "let" || word == "mut" && !is(earlier, '&'));
                // A variable of a macro names nothing here either.
                let is_definition = is_definition || is(before, '$') && first != "crate";
                let mut path = vec![first.to_string()];
                while let (true, Some(TokenTree::Ident(next))) =
                    (is(at + 1, ':') && is(at + 2, ':'), tokens.get(at + 3))
                {
                    path.push(next.to_string());
                    at += 3;
                }
                let is_called = is(at + 1, ':')
                    || matches!(tokens.get(at + 1), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis);
                if (!after_dot || is_called) && (!is_definition || path[0].starts_with(char::is_uppercase)) {
                    let arguments = match tokens.get(at + 1) {
                        Some(TokenTree::Group(list)) if list.delimiter() == Delimiter::Parenthesis => {
                            1 + list
                                .stream()
                                .into_iter()
                                .filter(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ','))
                                .count()
                        }
                        _ => usize::MAX,
                    };
                    // A comma may end the list, or lie between a closure's parameters, so this is an upper bound.
                    see(&path, after_dot || after_colons, arguments);
                }
            }
            TokenTree::Punct(_) => {}
        }
        at += 1;
    }
}

/// Whether an item defines the macro of this name, or is a `thread_local!` that declares it.
fn is_macro_for(item: &Item, name: &str) -> bool {
    let Item::Macro(item) = item else { return false };
    item.ident
        .as_ref()
        .map_or_else(|| item.mac.tokens.to_string().contains(&format!("static {name} :")), |own| own == name)
}

pub(super) fn is_built_in(root: &str) -> bool {
    BUILT_IN.split(' ').any(|known| known == root)
}

impl Needs {
    /// All that this item needs.
    pub(super) fn of(tree: &Tree, module: usize, item: usize) -> Needs {
        Needs { items: HashSet::from([(module, item)]), ..Needs::default() }.completed(tree)
    }

    /// Every item and method of the library that needs no other crate.
    #[cfg(test)]
    pub(super) fn whole_library(tree: &Tree) -> Needs {
        let mut needs = Needs::default();
        for (module, content) in tree.0.iter().enumerate().filter(|(_, content)| !content.is_plugin) {
            for (index, item) in content.items.iter().enumerate() {
                let code = item.to_token_stream().to_string();
                let names = code.split("fn ").skip(1).filter_map(|rest| rest.split(' ').next());
                needs.methods.extend(names.map(|name| (name.to_string(), usize::MAX)));
                if !["BigUint", "CountExact"].iter().any(|name| code.contains(&format!(" {name} "))) {
                    needs.items.insert((module, index));
                }
            }
        }
        needs.completed(tree)
    }

    fn completed(self, tree: &Tree) -> Needs {
        let mut needs = self;
        loop {
            let before = (needs.scanned.len(), needs.items.len());
            for (module, content) in tree.0.iter().enumerate() {
                content.items.iter().enumerate().for_each(|(index, item)| needs.visit(tree, (module, index), item));
            }
            if (needs.scanned.len(), needs.items.len()) == before {
                return needs;
            }
        }
    }

    fn scan(&mut self, tree: &Tree, (module, index): (usize, usize), part: String, code: &dyn ToTokens) {
        if !self.scanned.insert((module, index, part)) {
            return;
        }
        // A trait that is in scope may be used through its methods alone.
        let traits = tree.traits_in(module, 4);
        let text = code.to_token_stream().to_string();
        paths(code.to_token_stream(), &mut |path, is_member, arguments| {
            for name in &path[usize::from(!is_member)..] {
                let most = self.methods.entry(name.clone()).or_default();
                *most = arguments.max(*most);
                if tree.0[module].is_plugin {
                    self.plugin_calls.insert(name.clone());
                }
                let has_it = |member: &TraitItem| matches!(member, TraitItem::Fn(method) if method.sig.ident == name);
                self.suspects
                    .extend(traits.iter().filter(|entry| entry.1.items.iter().any(has_it)).map(|entry| entry.0));
            }
            if is_member {
                return;
            }
            if tree.0[module].is_plugin {
                self.plugin_names.insert(path[0].clone());
            }
            let mut imports = Vec::new();
            let mut targets = tree.resolve(module, path, &mut |module, import| imports.push((module, import)));
            // A macro is in scope wherever its text came before.
            let macros =
                tree.0.iter().enumerate().filter(|other| other.1.is_external && tree.0[module].is_external).flat_map(
                    |(other, content)| {
                        content
                            .items
                            .iter()
                            .position(|item| is_macro_for(item, &path[0]))
                            .map(|item| Target::Item(other, item))
                    },
                );
            targets.extend(macros);
            // A variable may have the name of one of the library's macros.
            targets.retain(|target| match *target {
                Target::Item(owner, item) if !tree.0[owner].is_plugin => match &tree.0[owner].items[item] {
                    Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => text.contains(&format!("{name} !")),
                    _ => true,
                },
                _ => true,
            });
            let root = imports.first().map_or(&path[0], |&(module, import)| &tree.0[module].imports[import].path[0]);
            let is_foreign = targets.is_empty()
                && (path.len() > 1 || !imports.is_empty())
                && root.starts_with(char::is_lowercase)
                && !is_built_in(root);
            if is_foreign && tree.resolve(module, std::slice::from_ref(root), &mut |_, _| {}).is_empty() {
                self.crates.insert(root.clone());
            }
            self.imports.extend(imports);
            self.items.extend(targets.into_iter().filter_map(Target::item));
        });
    }

    /// The items of the tree that some code names.
    pub(super) fn subjects(tree: &Tree, module: usize, code: &dyn ToTokens) -> Vec<(usize, usize)> {
        let mut subjects = Vec::new();
        paths(code.to_token_stream(), &mut |path, _, _| subjects.extend(tree.items(module, path)));
        subjects
    }

    pub(super) fn calls(&self, method: &syn::Signature) -> bool {
        self.methods.get(&method.ident.to_string()).is_some_and(|&most| method.inputs.len() <= most.saturating_add(1))
    }

    /// Whether a member of an `impl` stays.
    pub(super) fn keeps(&self, tree: &Tree, module: usize, block: &syn::ItemImpl, member: &ImplItem) -> bool {
        let own_trait = block.trait_.as_ref().and_then(|name| {
            Self::subjects(
                tree,
                module,
                &name
                    .0
                    .segments
                    .iter()
                    .map(|segment| &segment.ident)
                    .collect::<syn::punctuated::Punctuated<_, syn::Token![::]>>(),
            )
            .pop()
        });
        match (member, own_trait.map(|(module, item)| &tree.0[module].items[item])) {
            (ImplItem::Fn(method), Some(Item::Trait(declared))) => {
                self.calls(&method.sig)
                    && declared
                        .items
                        .iter()
                        .any(|other| matches!(other, TraitItem::Fn(other) if other.sig.ident == method.sig.ident))
            }
            _ if block.trait_.is_some() => true,
            (ImplItem::Fn(method), _) => self.calls(&method.sig),
            (ImplItem::Const(constant), _) => self.methods.contains_key(&constant.ident.to_string()),
            _ => true,
        }
    }

    /// For an `impl` over any type: whether each trait that it asks for is needed, or is had by a type that is.
    fn meets_bounds(&self, tree: &Tree, module: usize, block: &syn::ItemImpl) -> bool {
        let is_had = |bound: &(usize, usize), module: usize, item: &Item| {
            let Item::Impl(syn::ItemImpl { trait_: Some((name, _)), self_ty, .. }) = item else { return false };
            Self::subjects(tree, module, name).contains(bound)
                && Self::subjects(tree, module, self_ty).iter().all(|subject| self.items.contains(subject))
        };
        let bounds = block.generics.type_params().flat_map(|parameter| Self::subjects(tree, module, &parameter.bounds));
        bounds.filter(|bound| !self.items.contains(bound)).all(|bound| {
            let mut modules = tree.0.iter().enumerate();
            modules.any(|(module, content)| content.items.iter().any(|item| is_had(&bound, module, item)))
        })
    }

    fn visit(&mut self, tree: &Tree, place: (usize, usize), item: &Item) {
        let is_called = |member: &TraitItem| matches!(member, TraitItem::Fn(method) if self.calls(&method.sig));
        match item {
            Item::Impl(block) => {
                if !self.items.contains(&place) {
                    let subjects = [
                        Self::subjects(tree, place.0, &block.self_ty),
                        block.trait_.as_ref().map_or(Vec::new(), |name| Self::subjects(tree, place.0, &name.0)),
                    ];
                    // A suspect is only needed if a type that is needed has it.
                    let [types, traits] = &subjects;
                    if types.iter().all(|subject| self.items.contains(subject)) {
                        self.items.extend(traits.iter().filter(|subject| self.suspects.contains(subject)));
                    }
                    if !subjects.concat().iter().all(|subject| self.items.contains(subject))
                        || subjects.concat().is_empty()
                        || types.is_empty() && !self.meets_bounds(tree, place.0, block)
                    {
                        return;
                    }
                }
                let members: Vec<(usize, &ImplItem)> = block
                    .items
                    .iter()
                    .enumerate()
                    .filter(|member| self.keeps(tree, place.0, block, member.1))
                    .collect();
                if block.trait_.is_some() || !members.is_empty() {
                    self.items.insert(place);
                    self.scan(tree, place, String::new(), &syn::ItemImpl { items: Vec::new(), ..block.clone() });
                    members.into_iter().for_each(|(index, member)| self.scan(tree, place, index.to_string(), member));
                }
            }
            Item::Trait(declared) if self.items.contains(&place) => {
                let members: Vec<_> = declared
                    .items
                    .iter()
                    .enumerate()
                    .filter(|member| !matches!(member.1, TraitItem::Fn(_)) || is_called(member.1))
                    .collect();
                self.scan(tree, place, String::new(), &syn::ItemTrait { items: Vec::new(), ..declared.clone() });
                members.into_iter().for_each(|(index, member)| self.scan(tree, place, index.to_string(), member));
            }
            Item::Macro(call)
                if IMPLEMENTING_MACROS.iter().any(|(name, implemented)| {
                    call.mac.path.is_ident(name)
                        && tree
                            .items(place.0, &[implemented.to_string()])
                            .all(|declared| self.items.contains(&declared))
                }) && !self.items.contains(&place) =>
            {
                self.items.insert(place);
            }
            // A call of a macro may define or implement any type that it is given.
            Item::Macro(call) if call.ident.is_none() && tree.0[place.0].is_plugin && !self.items.contains(&place) => {
                let is_needed = |word: &String| {
                    let is_foreign =
                        tree.items(place.0, std::slice::from_ref(word)).any(|(module, _)| !tree.0[module].is_plugin);
                    word.starts_with(char::is_uppercase) && self.plugin_names.contains(word) && !is_foreign
                };
                let subject = macros::words(call.mac.tokens.clone())
                    .into_iter()
                    .find(|word| word.starts_with(char::is_uppercase));
                if subject.is_some_and(|subject| is_needed(&subject))
                    && !macros::make_a_problem(&macros::words_of_call(tree, call))
                {
                    self.items.insert(place);
                }
            }
            // What the library's macro implements must stay in its traits.
            Item::Macro(definition) if self.items.contains(&place) && !tree.0[place.0].is_plugin => {
                for pair in macros::words(definition.mac.tokens.clone()).windows(2).filter(|pair| pair[0] == "fn") {
                    self.methods.insert(pair[1].clone(), usize::MAX);
                }
                self.scan(tree, place, String::new(), item);
            }
            _ if self.items.contains(&place) => self.scan(tree, place, String::new(), item),
            _ => {}
        }
    }
}
