//! Self-contained HTML pages. Each is a fixed script and its data as JSON.
//!
//! No text of a user's is ever part of the markup: the scripts put it on the page as text nodes only, and the
//! content security policy lets the page load nothing.

use std::path::Path;

use serde_json::Value;

use crate::base::files::{Error, write_file};

#[derive(Clone, Copy)]
pub(crate) enum Page {
    Replay,
    Bench,
    Batch,
    Census,
}

pub(crate) fn write(path: &Path, page: Page, data: &Value) -> Result<(), Error> {
    let script = match page {
        Page::Replay => include_str!("replay.js"),
        Page::Bench => concat!(include_str!("charts.js"), include_str!("bench.js")),
        Page::Batch => include_str!("batch.js"),
        Page::Census => concat!(include_str!("charts.js"), include_str!("census.js")),
    };
    // Without a `<`, nothing in the data can end its element or start a comment.
    let data = data.to_string().replace('<', "\\u003c").replace('>', "\\u003e");
    let html = format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        data = data,
        shared = include_str!("page.js"),
        script = script
    );
    write_file(path, html.as_bytes())
}
