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

/// The file with the module declared, and its `Puzzle` first in the list. `None` if it has no list.
pub(super) fn with_plugin(text: &str, module: &str) -> Option<String> {
    let first_item = syn::parse_str::<syn::File>(text).ok()?.items.first()?.span().byte_range().start;
    let first_entry = list_in(text.parse().ok()?)?.stream().into_iter().next()?.span().byte_range().start;
    let before_entry = &text[..first_entry];
    let gap = &before_entry[before_entry.trim_end().len()..];
    let gap = if gap.is_empty() { " " } else { gap };
    let (head, middle) = before_entry.split_at(first_item);
    Some(format!("{head}mod {module};\n{middle}statewalk::plugin!({module}::Puzzle),{gap}{}", &text[first_entry..]))
}
