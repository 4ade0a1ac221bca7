//! The fuzz targets' checks, on a few seeded edits of valid files.

use statewalk::fuzz;

use crate::support::{ROOT, plugin};

/// Runs a parser on seeded edits of a valid text.
fn edited(text: &[u8], parser: impl Fn(&[u8])) {
    let mut random = oorandom::Rand32::new(text.len() as u64);
    let scraps: [&[u8]; 13] =
        [b"", b"0", b"-", b"9", b" ", b"\n", b"\r", b",", b"\xff", b"\0", b"\x1b", b"x", b"99999999999999999999"];
    for _ in 0..300 {
        let mut bytes = text.to_vec();
        for _ in 0..random.rand_range(1..4) {
            let at = random.rand_range(0..bytes.len() as u32 + 1) as usize;
            bytes.splice(
                at..bytes.len().min(at + random.rand_range(0..3) as usize),
                scraps[random.rand_range(0..scraps.len() as u32) as usize].to_vec(),
            );
        }
        parser(&bytes);
    }
}

#[test]
fn no_reader_panics_on_edited_samples() {
    for plugin in statewalk::problems::all() {
        let samples =
            std::fs::read_dir(format!("{ROOT}/problems/{}/samples", plugin.name().replace('-', "_"))).unwrap();
        for input in samples.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "in") {
            edited(&std::fs::read(input).unwrap(), |text| fuzz::reader(&plugin, text));
        }
    }
    let (salesman, places) = (
        plugin("salesman"),
        b"COMMENT: free text\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 1.5 2\n2 3 4\nEOF\n",
    );
    edited(places, |text| fuzz::reader(&salesman, text));
}

#[test]
fn no_other_parser_panics_on_edited_files() {
    edited(include_bytes!("../../stored/batch.journal"), fuzz::journal);
    edited(&include_bytes!("../../stored/sliding-2x6-by-65-1.table")[..200], fuzz::table_header);
    let record = include_str!("../../stored/census/statewalk-census.jsonl");
    edited(record.lines().last().unwrap().as_bytes(), fuzz::census_folder);
    edited(&include_bytes!("../../stored/census/statewalk-census-layer-12-0-1.keys")[12..], fuzz::census_folder);
    edited(b"a/in/ts1_input.in.txt", fuzz::layout);
}
