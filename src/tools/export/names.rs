//! Short names, for a file that is too long with the real ones.
//!
//! A name is changed everywhere or nowhere, so all that matters is that it never means something of `std`. Without types
//! that cannot be known of a function. So a plugin's functions keep their names, and the library's are listed.

use std::collections::{BTreeMap, HashMap, HashSet};

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::macros::words;
use super::shake::is_built_in;

/// What the language and its prelude give a meaning to without a path, and the public fields of ranges.
const RESERVED: &str = "as async await box break const continue do dyn else enum extern false fn for gen if impl in let loop \
    macro_rules match mod move mut pub ref return static struct trait true try type union unsafe use where while yield \
    block expr ident item lifetime literal meta pat pat_param path stmt tt ty vis drop main start end \
    Box Err Error Hasher IntoIter Item Iterator Option Output Result Self String Target Vec";

/// What the library both declares as a function, and takes from `std`. A test compiles all of it with short names.
const SHARED_WITH_STD: &str = "add and any bitor bitxor borrow bytes capacity clear clone contains count cycle default deref \
    deref_mut drain elapsed entry expect extend field fill find finish first fmt from from_fn get hash index index_mut insert \
    iter keys len load lock map new next not nth parse partition peek pop product push range read remainder replace reserve \
    reverse set skip sort split store sum swap take values write";

/// The words that begin the declaration of a name with a capital.
const DECLARING: [&str; 6] = ["struct", "enum", "trait", "type", "const", "static"];

#[derive(Default)]
struct Census {
    uses: BTreeMap<String, usize>,
    declared: HashSet<String>,
    fixed: HashSet<String>,
    /// The names that are used as those of functions or modules, and those that are declared as such.
    called: HashSet<String>,
    defined: HashSet<String>,
}

impl Census {
    fn take(&mut self, code: TokenStream) {
        let tokens = Vec::from_iter(code);
        let text = |at: usize| match tokens.get(at) {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis => "(".to_string(),
            Some(TokenTree::Group(_)) | None => String::new(),
            Some(token) => token.to_string(),
        };
        let mut is_in_built_in_path = false;
        for (at, token) in tokens.iter().enumerate() {
            let before = text(at.wrapping_sub(1));
            let follows_colons = before == ":" && text(at.wrapping_sub(2)) == ":";
            match token {
                TokenTree::Group(group) => {
                    let is_attribute = before == "#" || (before == "!" && text(at.wrapping_sub(2)) == "#");
                    if is_attribute || (follows_colons && is_in_built_in_path) {
                        self.fixed.extend(words(group.stream()));
                    }
                    self.take(group.stream());
                }
                // A format string may name a variable.
                TokenTree::Literal(literal) => {
                    let literal = literal.to_string();
                    let names = literal.split('{').skip(1).filter_map(|rest| rest.split('}').next());
                    self.fixed.extend(names.flat_map(|name| name.split([':', '.', '$'])).map(String::from));
                }
                TokenTree::Ident(name) => {
                    let name = name.to_string();
                    if !follows_colons {
                        is_in_built_in_path =
                            is_built_in(&name) && !["crate", "statewalk", "self", "super"].contains(&name.as_str());
                    }
                    let is_called = text(at + 1) == "(" || (text(at + 1) == ":" && text(at + 3) == "<");
                    let is_function = name.starts_with(char::is_lowercase)
                        && (before == "fn" || follows_colons || (before == "." && is_called));
                    let is_macro = text(at + 1) == "!" && text(at + 2) != "=";
                    if before == "fn" || before == "mod" {
                        self.defined.insert(name.clone());
                    }
                    if is_function {
                        self.called.insert(name.clone());
                    }
                    if is_in_built_in_path || is_macro || name.starts_with("r#") {
                        self.fixed.insert(name.clone());
                    } else if name.starts_with(char::is_lowercase)
                        || (DECLARING.contains(&before.as_str()) && text(at.wrapping_sub(2)) != "'")
                    {
                        self.declared.insert(name.clone());
                    }
                    *self.uses.entry(name).or_default() += 1;
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn is_free(&self, name: &str) -> bool {
        !is_built_in(name) && !self.fixed.contains(name) && !RESERVED.split_whitespace().any(|word| word == name)
    }

    /// A short name for each that may have one, the shortest for the commonest.
    fn short_names(&self) -> HashMap<String, String> {
        let letters = || ('a'..='z').chain('A'..='Z');
        let pairs = letters().flat_map(|first| letters().map(move |second| format!("{first}{second}")));
        let unused = letters().map(String::from).chain(pairs).filter(|name| {
            !self.uses.contains_key(name) && self.is_free(name) && name != "Ok" && name != "Fn" && name != "Eq"
        });
        let mut names = Vec::from_iter(
            self.uses.keys().filter(|name| name.len() > 2 && self.declared.contains(*name) && self.is_free(name)),
        );
        names.sort_by_key(|name| std::cmp::Reverse(self.uses[*name]));
        names.into_iter().cloned().zip(unused).collect()
    }
}

fn renamed(code: TokenStream, names: &HashMap<String, String>) -> TokenStream {
    let rename = |token: TokenTree| match &token {
        TokenTree::Group(group) => Group::new(group.delimiter(), renamed(group.stream(), names)).into(),
        TokenTree::Ident(name) => {
            names.get(&name.to_string()).map_or(token.clone(), |short| Ident::new(short, name.span()).into())
        }
        _ => token,
    };
    code.into_iter().map(rename).collect()
}

/// A whole program with short names.
pub(super) fn shortened(plugin: TokenStream, library: TokenStream) -> TokenStream {
    let mut census = Census::default();
    census.take(plugin.clone());
    census.fixed.extend(census.called.iter().cloned());
    census.take(library.clone());
    census.fixed.extend(census.called.difference(&census.defined).cloned());
    census.fixed.extend(SHARED_WITH_STD.split_whitespace().map(String::from));
    let code = TokenStream::from_iter([plugin, library]);
    renamed(code, &census.short_names())
}
