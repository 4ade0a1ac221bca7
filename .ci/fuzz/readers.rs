//! The first byte chooses the plugin, and both text sources read the rest.
#![no_main]

use std::sync::LazyLock;

use statewalk::Plugin;

static PLUGINS: LazyLock<Vec<Plugin>> = LazyLock::new(statewalk::problems::all);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, rest)) = bytes.split_first() {
        statewalk::fuzz::reader(&PLUGINS[usize::from(choice) % PLUGINS.len()], rest);
    }
});
