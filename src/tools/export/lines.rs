//! Lays out pretty-printed code in few bytes, since judges limit a file's size.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

const WIDTH: usize = 120;

/// Two marks that would be read as one, or as a comment, if nothing came between them.
const JOINED: &str = ":: -> => <- == != <= >= << .. += -= *= /= %= ^= &= |= && // /* .=";

struct Line {
    depth: usize,
    code: String,
    /// Whether it begins or ends inside a string, so that its spaces and its line break are part of the program.
    is_fixed: bool,
}

impl Line {
    fn fits(&self, more: usize) -> bool {
        4 * self.depth + self.code.len() + more <= WIDTH
    }
}

/// The lines with their depths, to which modules do not add.
fn split(text: &str) -> Vec<Line> {
    let mut in_string = false;
    let mut modules = 0;
    let line = |line: &str| {
        let begins_in_string = in_string;
        in_string ^= line.replace("\\\\", "").replace("\\\"", "").replace("'\"'", "").matches('"').count() % 2 == 1;
        if begins_in_string || line.is_empty() {
            return Line { depth: 0, code: line.to_string(), is_fixed: true };
        }
        let depth = (line.len() - line.trim_start_matches(' ').len()) / 4;
        modules = depth.min(modules);
        let line = Line { depth: depth - modules, code: line[4 * depth..].to_string(), is_fixed: in_string };
        modules += usize::from(line.code.starts_with("pub mod "));
        line
    };
    text.lines().map(line).collect()
}

/// Where the last line closes a list that has one item on each line, puts the list on one line if it fits.
fn join_list(lines: &mut Vec<Line>) -> Option<()> {
    let (closer, before) = lines.split_last().filter(|(last, _)| last.code.starts_with([')', ']']))?;
    let first = before.iter().rposition(|line| line.depth <= closer.depth)?;
    let opener = &before[first];
    let items = &before[first + 1..];
    let is_plain = |item: &Line| item.depth == closer.depth + 1 && item.code.ends_with(',');
    let list = Vec::from_iter(items.iter().map(|item| item.code.as_str())).join(" ");
    // A lone item's comma may be what makes it a tuple.
    let is_call = opener.code.strip_suffix(['(', '['])?.ends_with(|last: char| last.is_alphanumeric());
    let rest = [if is_call || items.len() > 1 { list.strip_suffix(',')? } else { &list }, &closer.code].concat();
    if items.iter().all(is_plain) && opener.fits(rest.len()) && !lines[first..].iter().any(|line| line.is_fixed) {
        lines.truncate(first + 1);
        lines[first].code += &rest;
    }
    Some(())
}

/// Where the last line is a whole link of a chain of calls, puts it after the line before if it fits.
fn join_link(lines: &mut Vec<Line>) {
    if let [.., before, link] = &mut lines[..]
        && link.code.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic))
        && !link.code.ends_with(['(', '[', '{'])
        && before.fits(link.code.len())
        && !(before.is_fixed || link.is_fixed)
    {
        before.code += &link.code;
        lines.pop();
    }
}

/// The same program in fewer lines, indented with tabs.
pub(super) fn compact(text: &str) -> String {
    let mut lines = Vec::new();
    for line in split(text) {
        lines.push(line);
        join_list(&mut lines);
        join_link(&mut lines);
    }
    let gap = |line: &Line| if !line.is_fixed && line.code.starts_with("pub mod ") { "\n" } else { "" };
    lines.iter().map(|line| format!("{}{}{}\n", gap(line), "\t".repeat(line.depth), line.code)).collect()
}

/// Adds code to `text` with no more spaces than it needs.
pub(super) fn write_densely(code: TokenStream, text: &mut String) {
    let is_word = |last: char| last.is_alphanumeric() || "_\"'".contains(last);
    let mut spacing = None;
    for token in code {
        let needs_space = match (&token, spacing) {
            (TokenTree::Group(_), _) | (_, Some(Spacing::Joint)) => false,
            (TokenTree::Punct(_), Some(Spacing::Alone)) => {
                text.ends_with(|last| JOINED.contains(&format!("{last}{token}")))
            }
            (TokenTree::Punct(mark), None) if !"'#".contains(mark.as_char()) => false,
            _ => text.ends_with(is_word),
        };
        if text.ends_with([';', '{', '}']) && text.len() - text.rfind('\n').unwrap_or(0) > 8 * WIDTH {
            text.push('\n');
        } else if needs_space {
            text.push(' ');
        }
        spacing = if let TokenTree::Punct(mark) = &token { Some(mark.spacing()) } else { None };
        match token {
            TokenTree::Group(group) => {
                let [open, close] = match group.delimiter() {
                    Delimiter::Brace => ['{', '}'],
                    Delimiter::Bracket => ['[', ']'],
                    Delimiter::Parenthesis | Delimiter::None => ['(', ')'],
                };
                text.push(open);
                write_densely(group.stream(), text);
                // In a macro, the comma may be what parts its tokens from those that follow.
                if close == '}' && text.ends_with(',') && !group.stream().into_iter().any(|token| is_dollar(&token)) {
                    text.pop();
                }
                text.push(close);
            }
            token => *text += &token.to_string(),
        }
    }
}

fn is_dollar(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(mark) if mark.as_char() == '$')
}

#[cfg(test)]
mod tests {
    use super::compact;

    #[test]
    fn lists_and_chains_are_joined_but_tuples_and_strings_stay() {
        assert_eq!(compact("a\n    .b(\n        c,\n        d,\n    )\n    .e();"), "a.b(c, d).e();\n");
        assert_eq!(compact("let a = (\n    b,\n);"), "let a = (b,);\n");
        assert_eq!(compact("f(\n    \"a\n    .b\",\n);"), "f(\n\t\"a\n    .b\",\n);\n");
        assert_eq!(compact("pub mod a {\n    fn b() {\n        c\n    }\n}"), "\npub mod a {\nfn b() {\n\tc\n}\n}\n");
    }
}
