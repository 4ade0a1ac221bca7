//! Each parser of ours on arbitrary bytes: for the fuzz targets in `.ci/fuzz`, and for a quick seeded test.
//!
//! This is no part of the public API.

use xxhash_rust::xxh3::xxh3_64;

use super::judge::cases::layout::{self, Kind, Role};
use super::judge::journal;
use crate::plugin::Plugin;
use crate::plugin::handle::ParseFailure;
use crate::store::cache;
use crate::store::key_files::blocks;
use crate::store::work_folder::Record;

/// The bytes are an input, for both text sources.
pub fn reader(plugin: &Plugin, bytes: &[u8]) {
    let [forgiving, strict] =
        [false, true].map(|strict| match plugin.parse(bytes, strict, &plugin.about.default_params()) {
            Ok(_) => true,
            Err(ParseFailure::Panicked(panic)) => panic!("{}: {panic}", plugin.name()),
            Err(ParseFailure::Malformed(error)) => {
                assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'), "a message must stay text");
                false
            }
        });
    assert!(forgiving || !strict, "{}: only the strict reader takes {}", plugin.name(), bytes.escape_ascii());
}

/// The bytes are a journal.
pub fn journal(bytes: &[u8]) {
    if let Ok(contents) = journal::Contents::parse(bytes) {
        assert!(contents.header.is_none() || bytes.contains(&b'\n'), "a torn line must not count");
        contents.header.iter().for_each(|header| _ = contents.completes(header, journal::Reuse::All));
    }
}

/// The bytes are a table's header.
pub fn table_header(bytes: &[u8]) {
    match cache::Header::parse(bytes) {
        Ok(_) => {
            let fields: serde_json::Value = serde_json::from_slice(bytes).unwrap_or_default();
            let is_ours = fields["format"] == "statewalk table" && fields["version"] == 1;
            assert!(is_ours || !fields.is_object(), "a header of another format or version was taken");
        }
        Err(why) => assert!(!why.contains(char::is_control), "a message must stay text"),
    }
}

/// The bytes are the record of a census's folder, the body of such a record, and a block of its keys.
pub fn census_folder(bytes: &[u8]) {
    let header = serde_json::json!({ "format": "statewalk census", "version": 1, "checksum": xxh3_64(bytes) });
    for file in [bytes, &[format!("{header}\n").as_bytes(), bytes].concat()] {
        match Record::parse(file) {
            Ok(record) => assert!(record.sets.iter().all(|set| set.file_names().all(|name| !name.contains('/')))),
            Err(why) => assert!(!why.contains(char::is_control), "a message must stay text"),
        }
    }
    let mut narrow: Vec<u64> = Vec::new();
    let mut wide: Vec<u128> = Vec::new();
    assert_eq!(blocks::decode(bytes, &mut narrow), blocks::decode(bytes, &mut wide));
    assert!(narrow.into_iter().eq(wide.into_iter().map(|key| key as u64)));
}

/// The bytes are a path.
pub fn layout(bytes: &[u8]) {
    layout::is_ignored(bytes);
    super::judge::cases::natural::Ranking::default().push(bytes);
    let [input, answer] =
        [&b".in"[..], b".ANS"].map(|extension| layout::classify(&[bytes, extension].concat(), &|| false));
    let (Kind::Test(input), Kind::Test(answer)) = (input, answer) else { panic!("an extension must make a test file") };
    assert!(answer.role == Role::Answer && input.key == answer.key && input.fit(&answer).is_some());
    if let Kind::Test(file) = layout::classify(bytes, &|| false) {
        assert!(file.fit(&file).is_none(), "no file is its own answer");
    }
}
