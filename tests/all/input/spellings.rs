//! Each community's own spellings of an input.

use statewalk::Budget;

use crate::support::{Desk, plugin};

const CITIES: &str = "DIMENSION: 4\nKEY\nNODE_COORD_SECTION\n1 0 0\n2 3 1\n3 4 5\n4 1 7\nEOF\n";

fn solve(problem: &str, text: &str) -> Result<String, String> {
    plugin(problem).solve(text.as_bytes(), "auto", &Budget::unlimited()).map_err(|error| error.to_string())
}

#[test]
fn solve_forgives_them_and_validate_does_not() {
    let remark = CITIES.replace("KEY", "BEST_KNOWN: 18\nEDGE_WEIGHT_TYPE: EUC_2D");
    for (problem, text, answer) in [
        ("eight-puzzle", "123456708\n", 1),
        ("eight-puzzle", "123\n456\n078\n", 2),
        ("eight-puzzle", "(1, 2, 3, 4, 5, 6, 7, 0, 8)\n", 1),
        ("swap-game", "213456789\n", 1),
        ("sliding-puzzle", "123\n405\n", 1),
        ("sliding-puzzle", "01 02\n00 03\n", 1),
        ("sliding-puzzle", "[[1, 2, 3],\n [4, 5, 6],\n [7, 0, 8]]\n", 1),
        ("sliding-puzzle", "[[1 2 3]\n [4 0 5]]\n", 1),
        ("sliding-puzzle", "[\n [\n  1,\n  2\n ],\n [\n  0,\n  3\n ]\n]\n", 1),
        // As a square of 16 this would be several moves from the goal.
        ("sliding-puzzle", "[[1,2,3,4,5,6,7,0],[9,10,11,12,13,14,15,8]]\n", 1),
        ("pocket-cube", "R U2' F\n", 3),
        ("pocket-cube", "1. (R U R' U') F\n", 5),
        ("pocket-cube", "12) R\n", 1),
        // After each rotation, the second face is where the first was.
        ("pocket-cube", "F x U'\n", 0),
        ("pocket-cube", "R y F'\n", 0),
        ("pocket-cube", "U z R'\n", 0),
        ("pocket-cube", "U x' F' R y2' L'\n", 0),
        ("rush-hour", "02 ooooooooooooAAoBoooooBoooooooooooooo 21\n", 2),
        ("life", "5 5 4\n.O...\n..*..\noOO..\n.....\n.....\n", 5),
        ("salesman", &remark, 18),
    ] {
        assert_eq!(solve(problem, text), Ok(format!("{answer}\n")), "{text}");
        Desk::new().write("1.in", text).run(&format!("validate {problem} 1.in")).expect(1, "1 invalid");
    }
    assert_eq!(solve("salesman", &CITIES.replace("KEY", "EDGE_WEIGHT_TYPE: CEIL_2D")).unwrap(), "21\n");
}

#[test]
fn what_could_mean_something_else_is_refused() {
    let scaled = CITIES.replace("KEY", "SCALE: 10\nEDGE_WEIGHT_TYPE: EUC_2D");
    for (problem, text) in [
        ("eight-puzzle", "1 2 3 4 5 6 7 80"),
        ("eight-puzzle", "[1, 2, 3, 4, 5, 6, 7, 8, 0"),
        ("pocket-cube", "r u"),
        ("pocket-cube", "(R U)2"),
        ("pocket-cube", "(R U)x2"),
        ("pocket-cube", "[R, U]"),
        ("salesman", &scaled),
    ] {
        assert!(solve(problem, text).is_err(), "{text}");
    }
    assert!(solve("eight-puzzle", "[1, 2, 3, 4, 5, 6, 7, 7, 0]").unwrap_err().contains("| [1, 2,"));
}

#[test]
fn removing_the_first_line_is_advised_only_where_that_would_help() {
    let advice = |problem: &str, text: &str| solve(problem, text).unwrap_err().contains("remove it");
    assert!(advice("eight-puzzle", "Puzzle\n1 2 3 4 5 6 7 8 0"));
    assert!(advice("sliding-puzzle", "2 2\n1 2\n3 0") && advice("sliding-puzzle", "2\n1 2\n3 0"));
    assert!(!advice("life", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"));
    assert!(!advice("pocket-cube", "no such turns"));
}

#[test]
fn an_empty_file_that_has_an_answer_gets_a_warning() {
    let desk = Desk::new();
    let ran = desk.write("case.txt", "").example("exported", "solve commas case.txt");
    assert_eq!(ran.expect(0, "warning: case.txt: the input is empty").out, "0\n");
    desk.example("exported", "batch commas case.txt").expect(0, "the input is empty");
}

#[test]
fn a_peg_board_is_read_as_it_looks_or_refused() {
    let desk = Desk::new();
    let cross = "  ...\n  .o.\n..ooo..\n...o...\n...o...\n  ...\n  ...\n";
    let spaced = String::from_iter(cross.chars().flat_map(|c| if c == '\n' { vec![c] } else { vec![c, ' '] }));
    let wiegleb = "###...###\n".repeat(3) + ".........\n..oo.....\n.........\n" + &"###...###\n".repeat(3);
    for (board, ways) in [
        (cross, 4),
        (&cross.replace(' ', "#").replace("#...\n", "#...##\n").replace("#.o.\n", "#.o.##\n"), 4),
        (&spaced, 4),
        (&wiegleb, 2),
        ("  oo.\n  ...\n", 1),
    ] {
        assert_eq!(desk.solve("peg-solitaire", board).expect(0, "").out, format!("{ways}\n"), "{board}");
    }
    for (board, cause) in [
        ("oo.\n  o..\n  ...\n", ":2:3: the blanks before this row are indentation or missing cells"),
        (cross.trim_start(), "indentation or missing cells"),
        ("  .\n o o\no o o\n", "between the columns of a square grid"),
        ("oo.\noo\n", ":2:3: expected cell"),
        (&"ooooooooo\n".repeat(8), "at most 64 pegs and holes"),
    ] {
        desk.solve("peg-solitaire", board).expect(2, cause);
    }
}

#[test]
fn a_missing_size_line_an_empty_file_and_a_code_page_are_named() {
    let desk = Desk::new();
    desk.solve("cart", "19999\n19999\n11111\n").expect(2, "the first line, which gives the sizes, is missing");
    desk.solve("key-maze", "0..\n..1\n").expect(2, "the first line, which gives the sizes, is missing");
    desk.solve("pocket-cube", "").expect(2, "the input is empty");
    desk.solve("pocket-cube", "\n").expect(0, "0\n");
    desk.solve("eight-puzzle", b"1 2 3 4 5 6 7 0\xa08").expect(2, "not UTF-8");
}

#[test]
fn sokoban_levels_are_read_as_their_collections_write_them() {
    let desk = Desk::new();
    for (text, answers) in [
        ("; 1\n\n ####\n##  #\n#@$.#\n#####\nTitle: #1\nAuthor: 자\n", "1\n"),
        ("# A small one\n--####\n###__#   ; a remark\n#@-$.#\n######\nLevel 2\n####\n#+$#\n####\n", "2\n-1\n"),
        ("#####\n\n#@$.#\n\n#####\n\n\n####\n\n#@*#\n\n####\n", "1\n0\n"),
        ("#######\n#@$.#*#\n#######\n\n########\n#@$.#$.#\n########\n", "1\n-1\n"),
    ] {
        assert_eq!(desk.solve("sokoban", text).expect(0, "").out, answers, "{text}");
    }
    for (text, line, cause) in [
        ("One\n#####\n# $.#\n#####\n", 2, "no player"),
        ("#####\n#@$.#\n#####\n\n######\n#@$$.#\n######\n", 5, "as many boxes as targets in this level, found 2 and 1"),
        ("#####\n#@$.#\n#   \n#####\n", 3, "the wall is open"),
        ("#####\n#@$.#\n# ###\n", 3, "the wall is open"),
        ("#####\n#@$.#\n#@###\n#####\n", 3, "a second player"),
        ("#####\n#@$o#\n#####\n", 2, "found `o`"),
        ("#####\n#\t@$.#\n#####\n", 2, "a tab"),
        ("5#|#@$.#|5#\n", 1, "expected a level"),
    ] {
        desk.solve("sokoban", text).expect(2, cause).expect(2, &format!(":{line}:"));
    }
}
