//! What a file's path says: whether it is an input or an answer, and which other files it can pair with.
//!
//! Two paths pair if they are equal but for input words against answer words, in the name, the extension or a folder.
//! Letter case and a final `.txt` do not count, and a missing extension matches any such word: `01` and `01.a`.

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::base::ShortVec;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];

/// The most trusted first: beside `1.ans`, a `1.out` is usually the output of the user's own program.
const ANSWER_WORDS: [&str; 15] = [
    "ans", "answer", "answers", "expected", "expect", "exp", "correct", "ok", "sol", "solution", "out", "output",
    "outputs", "outp", "res",
];

/// Source code, documents, pictures and backups, which are no tests whatever their names say.
const OTHER_EXTENSIONS: &str = "bak bat c cc class cmake cpp cs css cxx d desc dll exe gif go h hint hpp hs htm html ini \
    interaction ipynb jar java journal jpeg jpg js kt lock log md ml o obj old orig pas pdf php pl png py pyc rb rs rst \
    scala sh so svg swift swp tex toml ts xml yaml yml";

const ARCHIVE_EXTENSIONS: &str = "7z bz2 cab gz kpp lz lz4 lzma rar tar tbz tbz2 tgz txz tzst xz zip zst";

/// A word of a path that marks an input or an answer, by its place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    Input(u8),
    Answer(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    Answer,
    /// An input's name in an answer's folder, such as `out/1.in` or `out/01`. Its partners decide.
    Either,
}

/// A file whose path makes it an input or an answer.
#[derive(Clone, Debug)]
pub(crate) struct TestFile {
    pub(crate) role: Role,
    /// Whether it is a test even without a partner. `input1.dat` and `check-in/notes.txt` are not.
    pub(crate) is_certain: bool,
    /// A hash of the path in lower case, without its words. Only files with the same key can pair.
    pub(crate) key: u128,
    /// The same hash with the letter case kept.
    spelling: u64,
    /// The words of the folders and of the name, in order.
    words: ShortVec<Word, 4>,
    extension: Option<Word>,
}

/// What a file's path makes it.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Test(TestFile),
    /// A numbered file that has no input word and no answer word, such as `1.txt`.
    Lookalike,
    Archive,
    Other,
}

/// How well an answer fits an input. The least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    differs_in_case: bool,
    distrust: u8,
    changed_words: usize,
}

impl TestFile {
    /// How well `answer`, which has this input's key, fits it; `None` if they are no pair.
    pub(crate) fn fit(&self, answer: &TestFile) -> Option<Fit> {
        let words = self.words.iter().zip(&answer.words).map(|(&ours, &theirs)| (Some(ours), Some(theirs)));
        let mut distrust = None;
        let mut changed_words = 0;
        for pair in words.chain([(self.extension, answer.extension)]) {
            match pair {
                (None | Some(Word::Input(_)), Some(Word::Answer(place))) => {
                    distrust = Some(place);
                    changed_words += 1;
                }
                (Some(Word::Input(_)), None) => {}
                (ours, theirs) if ours == theirs => {}
                _ => return None,
            }
        }
        Some(Fit { differs_in_case: self.spelling != answer.spelling, distrust: distrust?, changed_words })
    }
}

fn word_of(letters: &[u8]) -> Option<Word> {
    let place = |list: &[&str]| list.iter().position(|word| letters.eq_ignore_ascii_case(word.as_bytes()));
    match place(&INPUT_WORDS) {
        Some(place) => Some(Word::Input(place as u8)),
        None => place(&ANSWER_WORDS).map(|place| Word::Answer(place as u8)),
    }
}

fn is_listed(list: &str, extension: &[u8]) -> bool {
    list.split(' ').any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
}

/// Cuts text into words and what lies between them. A capital after a small letter starts a word: `sampleInput`.
fn pieces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|before, after| {
        let starts_word = before.is_ascii_lowercase() && after.is_ascii_uppercase();
        before.is_ascii_alphabetic() == after.is_ascii_alphabetic() && !starts_word
    })
}

/// Appends the text to `key` with a NUL for each word, and the words to `words`.
fn mask(text: &[u8], key: &mut ShortVec<u8, 128>, words: &mut ShortVec<Word, 4>) {
    for piece in pieces(text) {
        match word_of(piece) {
            Some(word) => {
                key.push(0);
                words.push(word);
            }
            None => key.extend_from_slice(piece),
        }
    }
}

/// What comes before the last `separator` and what comes after it.
fn split_last(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    text.iter().rposition(|&byte| byte == separator).map(|at| (&text[..at], &text[at + 1..]))
}

fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// Hidden files and editors' leftovers.
pub(crate) fn is_ignored(name: &[u8]) -> bool {
    name.starts_with(b".")
        || name.starts_with(b"#")
        || name.starts_with(b"~$")
        || name.ends_with(b"~")
        || name == b"__MACOSX"
}

/// Whether a folder's name holds an input word, so that its answers may lie in a folder beside it.
pub(crate) fn has_input_word(name: &[u8]) -> bool {
    pieces(name).any(|piece| matches!(word_of(piece), Some(Word::Input(_))))
}

/// Whether two folders' names are equal but for their words.
pub(crate) fn are_twins(first: &[u8], second: &[u8]) -> bool {
    let [first, second] = [first, second].map(|name| {
        let mut key = ShortVec::new();
        mask(name, &mut key, &mut ShortVec::new());
        key
    });
    first.eq_ignore_ascii_case(&second)
}

/// Reads a path whose parts are joined by `/`. `is_input` is asked about a file whose extension means nothing here;
/// if it says yes, that extension counts as an input word.
pub(crate) fn classify(path: &[u8], is_input: &dyn Fn() -> bool) -> Kind {
    let (folders, name) = split_last(path, b'/').unwrap_or((b"", path));
    let without_txt = split_last(name, b'.').filter(|(_, ending)| ending.eq_ignore_ascii_case(b"txt"));
    let bare = without_txt.map_or(name, |(stem, _)| stem);
    let (stem, extension, is_foreign) = match split_last(bare, b'.') {
        Some((stem, ending)) => match word_of(ending) {
            Some(word) => (stem, Some(word), false),
            None if ending.eq_ignore_ascii_case(b"a") && is_number(stem) => (stem, Some(Word::Answer(0)), false),
            None if without_txt.is_some() || is_number(ending) => (bare, None, false),
            None if is_listed(ARCHIVE_EXTENSIONS, ending) => return Kind::Archive,
            None if is_input() => (stem, Some(Word::Input(0)), false),
            None if is_listed(OTHER_EXTENSIONS, ending) => return Kind::Other,
            None => (bare, None, true),
        },
        None => (bare, None, false),
    };

    let mut key = ShortVec::new();
    let mut words = ShortVec::new();
    mask(folders, &mut key, &mut words);
    let folder_words = words.len();
    key.push(b'/');
    mask(stem, &mut key, &mut words);

    let has_digit = name.iter().any(u8::is_ascii_digit);
    let in_name = words[folder_words..].last().copied();
    let in_folder = words[..folder_words].last().copied();
    let parent = word_of(split_last(folders, b'/').map_or(folders, |(_, parent)| parent));
    let as_input = if matches!(in_folder, Some(Word::Answer(_))) { Role::Either } else { Role::Input };
    let role_of = |word: Word| if matches!(word, Word::Input(_)) { as_input } else { Role::Answer };
    let (role, is_certain) = match (extension, in_name, in_folder) {
        (Some(word), _, _) => (role_of(word), true),
        // A short word also turns up in prose, as in `built-in.txt`.
        (None, Some(word), _) => (role_of(word), has_digit || word_of(stem).is_some() || word == Word::Input(2)),
        _ if is_number(name) && !matches!(parent, Some(Word::Answer(_))) => (as_input, true),
        (None, None, Some(word)) if !is_input() => (role_of(word), parent.is_some()),
        _ if is_input() => (Role::Input, true),
        _ if has_digit => return Kind::Lookalike,
        _ => return Kind::Other,
    };
    let spelling = xxh3_64(&key);
    key.make_ascii_lowercase();
    Kind::Test(TestFile {
        role,
        is_certain: is_certain && !is_foreign,
        key: xxh3_128(&key),
        spelling,
        words,
        extension,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test_file(path: &str) -> TestFile {
        match classify(path.as_bytes(), &|| path.ends_with(".tsp")) {
            Kind::Test(file) => file,
            other => panic!("{path} is {other:?}"),
        }
    }

    #[test]
    fn each_input_pairs_with_its_own_answer_only() {
        let pairs = [
            ("a/1.in", "a/1.ans"),
            ("b/1.IN", "b/1.out"),
            ("a/2.in.txt", "a/2.out.txt"),
            ("tests/01", "tests/01.a"),
            ("input1.txt", "output1.txt"),
            ("ts1/ts1_input.txt", "ts1/ts1_output.txt"),
            ("a/in/x.txt", "a/out/x.txt"),
            ("a/in/y", "a/out/y"),
            ("a/in/z.in", "a/in/z.ans"),
            ("input/input00.txt", "output/output00.txt"),
            ("c/input.txt", "c/EXPECTED.TXT"),
            ("in2.txt", "ans2.txt"),
            ("sum.in.4", "sum.out.4"),
            ("input3.in", "output3.out"),
            ("inputs/group/2.in", "outputs/group/2.out"),
            ("Test01/sum.inp", "Test01/SUM.OK"),
            ("sampleInput5.dat", "sampleOutput5.dat"),
            ("d/input/input7.txt", "d/output/input7.txt"),
            ("berlin.tsp", "berlin.sol"),
        ];
        for (input, answer) in pairs {
            let file = test_file(input);
            assert_eq!(file.role, Role::Input, "{input}");
            for (_, other) in pairs {
                let is_pair = file.key == test_file(other).key && file.fit(&test_file(other)).is_some();
                assert_eq!(is_pair, other == answer, "{input} and {other}");
            }
        }
    }

    #[test]
    fn other_files_are_told_apart() {
        let kind = |path: &str| classify(path.as_bytes(), &|| false);
        for other in ["SOURCE.txt", "1.in.bak", "in/notes.md", "input.cpp", "libm.a", "Makefile", "throughput.txt"] {
            assert!(matches!(kind(other), Kind::Other), "{other}");
        }
        for doubtful in ["built-in.txt", "plug-in/README.txt", "input1.dat"] {
            assert!(!test_file(doubtful).is_certain, "{doubtful}");
        }
        assert!(matches!((kind("1.txt"), kind("1.in.gz")), (Kind::Lookalike, Kind::Archive)));
    }
}
