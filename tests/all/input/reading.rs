use statewalk::input::{parse, parse_strictly};
use statewalk::{Budget, InputError, Source, limit};

fn table(input: &mut impl Source) -> Result<(Vec<i64>, Vec<u8>), InputError> {
    let count = input.len("N", limit(1..=3).capacity(0..=9))?;
    input.end_line()?;
    Ok((
        input.line("value", count, -99..=i64::MAX)?,
        input.grid(1, count, |input, _| input.symbol("mark", ".x"))?.cells().to_vec(),
    ))
}

#[test]
fn the_strict_reader_refuses_what_the_other_forgives() {
    let clean = parse_strictly(b"2\n-5 70\n.x\n", |input| table(input)).unwrap();
    assert_eq!(clean, (vec![-5, 70], b".x".to_vec()));
    for (text, cause) in [
        ("2\r\n-5 70\r\n.x\r\n", "CRLF"),
        ("\u{feff}2\n-5 70\n.x\n", "byte order mark"),
        ("2\n-5  70\n.x\n", "extra space"),
        ("2\n-5 70 \n.x\n", "extra space"),
        ("2\n-5,70\n.x\n", "one space"),
        ("2\n\n-5 70\n.x\n", "blank line"),
        ("2\n-5 070\n.x\n", "leading zero"),
        ("2\n-5 70\n. x\n", "extra space"),
        ("2\n-5 70\n.X\n", "`X`"),
        ("2\n-5 70\n.x", "end of the input"),
        ("2\n-5 70\n.x\n\n", "left over"),
    ] {
        assert_eq!(parse(text.as_bytes(), |input| table(input)).unwrap(), clean, "{text:?}");
        let error = parse_strictly(text.as_bytes(), |input| table(input)).unwrap_err();
        assert!(error.cause().contains(cause), "{text:?}: {error}");
    }
    assert!(parse_strictly(b"4\n1 1 1 1\n....\n", |input| table(input)).unwrap_err().cause().contains("from 1 to 3"));
}

#[test]
fn malformed_input_is_refused_at_its_place() {
    for (text, place, cause) in [
        ("", (1, 1), "empty"),
        ("My test\n1\n1\n.", (1, 1), "found `My`"),
        ("2\n1.5 2\n..", (2, 1), "whole number, found `1.5`"),
        ("2\n1 2e3\n..", (2, 3), "found `2e3`"),
        ("2\n1 99999999999999999999\n..", (2, 3), "99999999999999999999"),
        ("2\n1\n2\n..", (2, 2), "too short"),
        ("2\n1 2\n...", (3, 3), "too long"),
        ("2\n1 2\n.\u{1b}", (3, 2), "\\u{1b}"),
        ("2\n1 2\n.가", (3, 2), "가"),
        ("2\n1 2\n..\nmore", (4, 1), "left over"),
        ("2\0\n", (1, 2), "NUL"),
    ] {
        let error = parse(text.as_bytes(), |input| table(input)).unwrap_err();
        assert!((error.line(), error.column()) == place && error.cause().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn sections_words_and_fixed_text_are_read() {
    fn rules(input: &mut impl Source) -> Result<(Vec<(u8, usize)>, u8), InputError> {
        let count = input.count_section("rules", 1..=5)?;
        let rules = input.each("rule", count, |input, _| {
            let rule =
                (input.int("from", 0..=9)?, input.literal(" -> ").and_then(|()| input.word("to", &["on", "only"]))?);
            input.end_line().map(|()| rule)
        })?;
        input.blank_line()?;
        Ok((rules, input.int("start", 0..=9)?))
    }
    assert_eq!(parse_strictly(b"1 -> only\n2 -> on\n\n3\n", |input| rules(input)), Ok((vec![(1, 1), (2, 0)], 3)));
    assert_eq!(parse(b"1->only\n2 ->  on\n\n\n3", |input| rules(input)), Ok((vec![(1, 1), (2, 0)], 3)));
}

#[test]
fn files_as_people_save_them_give_the_clean_answer() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    for plugin in statewalk::problems::all() {
        for seed in 0..3 {
            let clean = plugin.small_input(seed, 2).unwrap();
            let answer =
                |bytes: &[u8]| plugin.solve(bytes, "auto", &Budget::unlimited()).map_err(|error| error.to_string());
            let wanted = Ok(answer(clean.as_bytes()).unwrap());
            let changes =
                [("\n", "\r\n"), ("\n", "\r"), ("\n", " \n\n"), (" ", "\t"), (" ", "\u{a0}"), (" ", ", "), (" ", ";")];
            let mut saved: Vec<Vec<u8>> = changes.iter().map(|(from, to)| clean.replace(from, to).into()).collect();
            // On these boards, a blank before one row may be a cell.
            let indent = if ["peg-solitaire", "sokoban"].contains(&plugin.name()) { "" } else { " " };
            saved.extend(
                [format!("\u{feff}{clean}"), format!("\n{indent}{clean}\u{1a}"), clean.trim_end().to_string()]
                    .map(Vec::from),
            );
            saved.extend([utf16(&clean, u16::to_le_bytes), utf16(&clean, u16::to_be_bytes)]);
            // A solved cube is one empty line, and is refused without its line end.
            for bytes in saved.into_iter().filter(|bytes| !bytes.is_empty()) {
                assert_eq!(answer(&bytes), wanted, "{}: {}", plugin.name(), bytes.escape_ascii());
            }
        }
    }
}

#[test]
fn a_title_above_the_data_is_pointed_at() {
    for (plugin, title) in statewalk::problems::all()
        .iter()
        .flat_map(|plugin| ["Sample input 1", "# my test case"].map(|title| (plugin, title)))
    {
        let text = format!("{title}\n{}", plugin.small_input(1, 2).unwrap());
        match plugin.solve(text.as_bytes(), "auto", &Budget::unlimited()) {
            // Titles are a part of this format.
            Ok(_) => assert_eq!(plugin.name(), "sokoban"),
            Err(error) => assert!(error.to_string().contains("title"), "{}: {error}", plugin.name()),
        }
    }
}

#[test]
fn a_value_with_something_glued_to_it_is_not_blamed_on_the_next() {
    let error = parse(b"2\n1.5 2\n..", |input| table(input)).unwrap_err();
    assert_eq!(error.cause(), "expected value, a whole number, found `1.5`");
}

#[test]
fn a_strict_raw_line_forgives_no_way_of_saving() {
    let line = |text: &str| statewalk::input::parse_strictly(text.as_bytes(), |input| input.raw_line());
    assert_eq!(line("Grötschel 자\n").unwrap().unwrap(), "Grötschel 자");
    for (text, column) in [("ab\0\n", 3), ("ab\r\n", 3), ("a\u{a0}b\n", 2), ("\u{feff}ab\n", 1), ("ab\x1a", 3)] {
        assert_eq!(line(text).unwrap_err().column(), column, "{text:?}");
    }
}

#[test]
fn a_space_that_is_a_symbol_is_read_as_one() {
    use statewalk::input::{Legend, parse, parse_strictly};
    let legend = Legend::new(" #@");
    let text = b" @ #\n#   \n";
    for grid in [parse(text, |input| input.map(2, 4, &legend)), parse_strictly(text, |input| input.map(2, 4, &legend))]
    {
        assert_eq!(grid.unwrap().cells(), b" @ ##   ");
    }
}
