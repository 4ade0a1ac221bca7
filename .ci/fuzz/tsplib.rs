//! The bytes follow a first TSPLIB line.
#![no_main]

use std::sync::LazyLock;

use statewalk::Plugin;

static SALESMAN: LazyLock<Plugin> = LazyLock::new(Plugin::of::<statewalk::problems::salesman::Roads>);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| statewalk::fuzz::reader(&SALESMAN, &[b"NAME: any\n", bytes].concat()));
