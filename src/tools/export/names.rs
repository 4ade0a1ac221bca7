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
    BITS MAX MIN Box Err Error Hasher IntoIter Item Iterator Option Output Result Self String Target Vec";

/// What the library both declares as a function, and takes from `std`. A test compiles all of it with short names.
const SHARED_WITH_STD: &str = "add and any bitor bitxor borrow bytes capacity clear clone contains count cycle default deref \
    deref_mut drain elapsed entries entry expect extend field fill find finish first fmt from from_fn get hash index index_mut insert \
    iter keys len load lock map new next not nth parse partition peek pop product push range read reduce remainder replace reserve \
    retain reverse set skip sort split store sum swap take values write";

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
    /// Those among them that need no `.` or `::` before them, and so cannot be told from variables.
    free: HashSet<String>,
    /// Those that keep their names as functions. A variable or a field of the same name may still get a short one.
    pinned: HashSet<String>,
}

/// Some tokens, with what stands around each.
struct Tokens(Vec<TokenTree>);

impl Tokens {
    fn text(&self, at: usize, offset: isize) -> String {
        match self.0.get(at.wrapping_add_signed(offset)) {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis => "(".to_string(),
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => "{".to_string(),
            Some(TokenTree::Group(_)) | None => String::new(),
            Some(token) => token.to_string(),
        }
    }

    fn follows_colons(&self, at: usize) -> bool {
        self.text(at, -1) == ":" && self.text(at, -2) == ":"
    }

    fn is_function(&self, at: usize) -> bool {
        let is_called = self.text(at, 1) == "(" || (self.text(at, 1) == ":" && self.text(at, 3) == "<");
        let is_method = self.text(at, -1) == "." && self.text(at, -2) != "." && is_called;
        self.text(at, 0).starts_with(char::is_lowercase)
            && (self.text(at, -1) == "fn" || self.follows_colons(at) || is_method)
    }

    /// Whether the group at this place is the body of an `impl` or a trait.
    fn holds_methods(&self, at: usize) -> bool {
        let head = (0..at).rev().map(|place| self.text(place, 0)).take_while(|word| word != ";" && word != "{");
        head.filter(|word| ["fn", "impl", "trait"].contains(&word.as_str())).last().is_some_and(|first| first != "fn")
    }
}

impl Census {
    fn take(&mut self, code: TokenStream, holds_methods: bool) {
        let tokens = Tokens(Vec::from_iter(code));
        let mut is_in_built_in_path = false;
        for (at, token) in tokens.0.iter().enumerate() {
            let before = tokens.text(at, -1);
            match token {
                TokenTree::Group(group) => {
                    let is_attribute = before == "#" || (before == "!" && tokens.text(at, -2) == "#");
                    if is_attribute || (tokens.follows_colons(at) && is_in_built_in_path) {
                        self.fixed.extend(words(group.stream()));
                    }
                    self.take(group.stream(), group.delimiter() == Delimiter::Brace && tokens.holds_methods(at));
                }
                // A format string may name a variable, and a symmetry's whole text a field.
                TokenTree::Literal(literal) => {
                    let literal = literal.to_string();
                    let names = literal.split('{').skip(1).filter_map(|rest| rest.split('}').next());
                    let names =
                        names.flat_map(|field| field.split(|mark: char| !mark.is_alphanumeric() && mark != '_'));
                    self.fixed.extend(names.map(|name| name.trim_start_matches('0').to_string()));
                    self.fixed.insert(literal.trim_matches('"').to_string());
                }
                TokenTree::Ident(name) => {
                    let name = name.to_string();
                    if !tokens.follows_colons(at) {
                        is_in_built_in_path =
                            is_built_in(&name) && !["crate", "statewalk", "self", "super"].contains(&name.as_str());
                    }
                    if before == "fn" || before == "mod" {
                        self.defined.insert(name.clone());
                        self.free.extend((before == "mod" || !holds_methods).then(|| name.clone()));
                    }
                    if tokens.is_function(at) {
                        self.called.insert(name.clone());
                    }
                    let is_macro = tokens.text(at, 1) == "!" && tokens.text(at, 2) != "=";
                    if is_in_built_in_path || is_macro || name.starts_with("r#") {
                        self.fixed.insert(name.clone());
                    } else if name.starts_with(|first: char| first.is_lowercase() || first == '_')
                        || (DECLARING.contains(&before.as_str()) && tokens.text(at, -2) != "'")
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
        let may_change = |name: &&String| {
            self.declared.contains(*name)
                && self.is_free(name)
                && !(self.pinned.contains(*name) && self.free.contains(*name))
        };
        let mut names = Vec::from_iter(self.uses.keys().filter(|name| name.len() > 2).filter(may_change));
        names.sort_by_key(|name| std::cmp::Reverse(self.uses[*name]));
        names.into_iter().cloned().zip(unused).collect()
    }

    fn renamed(&self, code: TokenStream, names: &HashMap<String, String>) -> TokenStream {
        let tokens = Tokens(Vec::from_iter(code));
        let rename = |(at, token): (usize, &TokenTree)| match token {
            TokenTree::Group(group) => Group::new(group.delimiter(), self.renamed(group.stream(), names)).into(),
            TokenTree::Ident(name) if !(tokens.is_function(at) && self.pinned.contains(&name.to_string())) => {
                names.get(&name.to_string()).map_or(token.clone(), |short| Ident::new(short, name.span()).into())
            }
            _ => token.clone(),
        };
        tokens.0.iter().enumerate().map(rename).collect()
    }
}

/// A whole program with short names.
pub(super) fn shortened(plugin: TokenStream, library: TokenStream) -> TokenStream {
    let mut census = Census::default();
    census.take(plugin.clone(), false);
    census.pinned = census.called.clone();
    census.take(library.clone(), false);
    census.pinned.extend(census.called.difference(&census.defined).cloned());
    census.pinned.extend(SHARED_WITH_STD.split_whitespace().map(String::from));
    census.renamed(TokenStream::from_iter([plugin, library]), &census.short_names())
}
