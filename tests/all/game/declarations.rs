//! A false declaration of a game is caught by the run that relies on it.

use std::ops::RangeInclusive;

use statewalk::game::{GameTable, Transpositions};
use statewalk::prelude::*;

use crate::support::{Scale, is_caught};

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    None,
    Bounds,
    /// A move that ends the game at once, which the good moves, the retractions and the mirror know nothing of.
    Escape,
    /// Whoever cannot move has won.
    Misere,
}

struct Board {
    scale: Scale,
    mistake: Mistake,
    is_mirrored: bool,
}

impl Board {
    fn new(scale: Scale, mistake: Mistake) -> Board {
        Board { scale, mistake, is_mirrored: false }
    }

    fn has(&self, mistake: Mistake, token: &Token) -> bool {
        self.mistake == mistake && self.scale.is_flawed(token.0, token.1)
    }
}

/// The players push a token towards the far corner, by one or two squares.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Token(u32, u32);

const START: Token = Token(0, 0);

impl Token {
    fn pushes(&self, board: &Board) -> impl Iterator<Item = Token> {
        let Token(x, y) = *self;
        let last = board.scale.last();
        [Token(x + 1, y), Token(x, y + 1), Token(x + 2, y), Token(x, y + 2)]
            .into_iter()
            .filter(move |to| to.0.max(to.1) <= last)
    }
}

impl GameState for Token {
    type Context = Board;
    type Move = ();

    fn moves(&self, board: &Board, mut emit: impl FnMut((), Token, Turn)) {
        self.pushes(board).for_each(|next| emit((), next, Turn::OTHER));
        if board.has(Mistake::Escape, self) {
            emit((), Token(board.scale.last(), board.scale.last()), Turn::OTHER);
        }
    }

    fn score(&self, board: &Board) -> i64 {
        if board.mistake == Mistake::Misere { 1 } else { -1 }
    }

    fn bounds(&self, board: &Board) -> RangeInclusive<i64> {
        if board.has(Mistake::Bounds, self) { 2..=3 } else { -1..=1 }
    }

    fn good_moves(&self, board: &Board, mut emit: impl FnMut(Token, Turn, u32)) {
        self.pushes(board).for_each(|next| emit(next, Turn::OTHER, 0));
    }
}

impl Retractable for Token {
    fn retractions(&self, _: &Board, mut emit: impl FnMut(Token)) {
        for steps in [1, 2] {
            self.0.checked_sub(steps).into_iter().for_each(|x| emit(Token(x, self.1)));
            self.1.checked_sub(steps).into_iter().for_each(|y| emit(Token(self.0, y)));
        }
    }
}

impl Shaped for Token {
    type Shape = (RangeInclusive<u32>, RangeInclusive<u32>);

    fn shape(board: &Board) -> Self::Shape {
        (0..=board.scale.last(), 0..=board.scale.last())
    }

    fn parts(&self) -> (u32, u32) {
        (self.0, self.1)
    }

    fn from_parts((x, y): (u32, u32)) -> Token {
        Token(x, y)
    }

    fn symmetry(board: &Board) -> Symmetry<Token> {
        if board.is_mirrored {
            Symmetry::images(|token, _, emit| emit(Token(token.1, token.0)))
        } else {
            Symmetry::none()
        }
    }
}

fn alpha_beta(board: &Board, budget: &Budget) -> Result<Play<Token>, Stop> {
    game::alpha_beta(START, board, &Transpositions::new(budget), budget)
}

#[test]
fn true_declarations_raise_no_alarm_even_when_every_position_is_tested() {
    let board = &Board { is_mirrored: true, ..Board::new(Scale::Small, Mistake::None) };
    let budget = &Budget::unlimited().with_verify_all();
    let table = GameTable::build_by_retracting::<Token>("tokens", board, budget).unwrap();
    let plays =
        [alpha_beta(board, budget), game::shaped_minimax(START, board, budget), table.play(START, board, budget)];
    assert_eq!(plays.map(|play| play.unwrap().value.score), [-1; 3]);
}

#[test]
fn false_bounds_and_good_moves_are_caught() {
    for scale in Scale::BOTH {
        is_caught(
            alpha_beta(&Board::new(scale, Mistake::Bounds), &Budget::unlimited()),
            "Token(*its `bounds` are 2..=3",
        );
        is_caught(
            alpha_beta(&Board::new(scale, Mistake::Escape), &Budget::unlimited()),
            "`good_moves` leaves out every best move",
        );
    }
}

#[test]
fn false_retractions_and_symmetries_are_caught() {
    let budget = &Budget::unlimited();
    for scale in Scale::BOTH {
        let board = Board::new(scale, Mistake::Escape);
        is_caught(
            GameTable::build_by_retracting::<Token>("tokens", &board, budget),
            "whose `retractions` leave it out",
        );
        let board = &Board { is_mirrored: true, ..board };
        is_caught(GameTable::build::<Token>("tokens", board, budget), "a symmetry maps");
        is_caught(game::shaped_minimax(START, board, budget), "a symmetry maps");
    }
}

#[test]
fn a_table_of_other_rules_is_caught() {
    let budget = &Budget::unlimited();
    let [normal, misere] = [Mistake::None, Mistake::Misere].map(|mistake| Board::new(Scale::Small, mistake));
    let table = GameTable::build::<Token>("tokens", &normal, budget).unwrap();
    is_caught(table.play(START, &misere, budget), "the table has Token(15, 15) as lost in 0*its key");
    let transpositions = Transpositions::new(budget);
    assert_eq!(game::alpha_beta(START, &normal, &transpositions, budget).unwrap().value.score, -1);
    is_caught(game::alpha_beta(START, &misere, &transpositions, budget), "Token(15, 15)*the key of `pruned`");
}
