#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| statewalk::fuzz::census_folder(bytes));
