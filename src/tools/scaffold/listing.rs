//! Adds a plugin to the source file that lists a crate's plugins.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::spanned::Spanned;

/// The first `[...]` that begins with `plugin!(..)` or `Plugin::`.
fn list_in(code: TokenStream) -> Option<Group> {
    code.into_iter().find_map(|token| {
        let TokenTree::Group(group) = token else { return None };
        let text = group.stream().to_string().replace(' ', "");
        let begins_well =
            ["plugin!", "Plugin::"].iter().any(|start| text.trim_start_matches("statewalk::").starts_with(start));
        if group.delimiter() == Delimiter::Bracket && begins_well { Some(group) } else { list_in(group.stream()) }
    })
}

/// Where the module's line goes: among the other `mod` lines in their order, or else before the first item.
fn place_for(module: &str, file: &syn::File) -> Option<usize> {
    let is_earlier = |item: &&syn::Item| matches!(item, syn::Item::Mod(other) if other.content.is_none() && other.ident.to_string().as_str() < module);
    match file.items.iter().rfind(is_earlier) {
        Some(earlier) => Some(earlier.span().byte_range().end),
        None => Some(file.items.first()?.span().byte_range().start),
    }
}

/// The file with the module declared, and its `Puzzle` first in the list. `None` if it has no list.
pub(super) fn with_plugin(text: &str, module: &str) -> Option<String> {
    let line_place = place_for(module, &syn::parse_str(text).ok()?)?;
    let entry_place = list_in(text.parse().ok()?)?.stream().into_iter().next()?.span().byte_range().start;
    let (before, list) = text.split_at(entry_place);
    let gap = Some(&before[before.trim_end().len()..]).filter(|gap| !gap.is_empty()).unwrap_or(" ");
    let path = if list.starts_with("plugin!") { "" } else { "statewalk::" };
    let entry = format!("{path}plugin!({module}::Puzzle),{gap}");
    let line = if text[..line_place].ends_with(';') { format!("\nmod {module};") } else { format!("mod {module};\n") };
    let mut insertions = [(line_place, line), (entry_place, entry)];
    insertions.sort();
    let mut text = text.to_string();
    insertions.iter().rev().for_each(|(place, addition)| text.insert_str(*place, addition));
    Some(text)
}
