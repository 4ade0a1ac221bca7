//! Score positions of Connect Four under perfect play.
//!
//! A win is worth one more than the stones that the winner has left. Input: one position on each line, as the columns that
//! were played, from 1, or `-` for the empty board. A score after it is the answer that `batch` expects.

mod board;

use board::{Board, Frame};
use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Position {
    frame: Frame,
    board: Board,
    /// The score that the input gives.
    score: Option<i64>,
}

fn read_frame(input: &mut impl Source) -> Result<Frame, InputError> {
    let columns = input.param("columns")? as usize;
    let rows = input.param("rows")? as usize;
    input.require(columns * rows <= 64, "expected a board of at most 64 cells")?;
    Ok(Frame::new(columns, rows))
}

/// The next word, or where the moves are spaced, the whole line.
fn read_moves(input: &mut impl Source, frame: &Frame, is_spaced: bool) -> Result<Board, InputError> {
    let mut board = Board::default();
    let count = if is_spaced { input.count_symbols("moves", 1..=64)? } else { input.count_word("moves", 1..=64)? };
    let symbols = &"-123456789"[usize::from(count.get() > 1)..=frame.columns];
    input.each("move", count, |input, _| {
        let Some(column) = input.symbol("a column", symbols)?.checked_sub(b'1') else { return Ok(()) };
        let cell = board.open(frame) & frame.column(column.into());
        input.require(!board.is_lost(frame), "expected no more moves, since the last one has won the game")?;
        input.require(cell != 0, "expected a column that has room, but this one is full")?;
        board = board.after(cell);
        Ok(())
    })?;
    Ok(board)
}

/// The second of two words. After a single move, a column's number could as well be the next move.
fn read_score(input: &mut impl Source, frame: &Frame, board: Board) -> Result<i64, InputError> {
    let is_one_digit =
        input.peek().is_some_and(|first| first.is_ascii_digit()) && input.count_word("digits", 1..=20)?.get() == 1;
    let score = input.int("score", -32..=32)?;
    let may_be_move = is_one_digit && board.taken.count_ones() == 1 && (1..=frame.columns as i64).contains(&score);
    input.require(
        !may_be_move,
        "this is a second move or a score: write two moves without a space, or a score with its sign",
    )?;
    Ok(score)
}

fn draw(Position { frame, .. }: &Position, board: &Board) -> Picture {
    let first_players = if board.taken.count_ones() % 2 == 0 { board.own } else { board.own ^ board.taken };
    Picture::new(frame.rows, frame.columns, |at| match 1 << (at.col * frame.height + frame.rows - 1 - at.row) {
        cell if first_players & cell != 0 => Paint::Red.cell('X'),
        cell if board.taken & cell != 0 => Paint::Yellow.cell('O'),
        _ => Cell::default(),
    })
}

impl GameProblem for Position {
    type Case = Position;
    type State = Board;

    fn about() -> About {
        About::new("connect-four", "The score of Connect Four positions under perfect play")
            .format(
                "one position on each line: the columns played, from 1, or `-`; perhaps then its expected score",
                "for the player to move: 0 for a draw, else one more than the winner's stones left, negative for a loss",
            )
            .param_with_default("columns", 1..=9, 7, "the board's width")
            .param_with_default("rows", 1..=15, 6, "the board's height")
            .samples(samples!["at-once", "late"])
    }

    fn read(input: &mut impl Source) -> Result<Position, InputError> {
        let frame = read_frame(input)?;
        let words = input.count_items("words on a line", 1..=64)?.get();
        let board = read_moves(input, &frame, words > 2)?;
        let score = if words == 2 { Some(read_score(input, &frame, board)?) } else { None };
        input.end_line()?;
        Ok(Position { frame, board, score })
    }

    fn read_all(input: &mut impl Source) -> Result<Vec<Position>, InputError> {
        let count = input.count_lines("positions", 1..=1_000_000)?;
        input.each("position", count, |input, _| Self::read(input))
    }

    /// Random games in which no one takes a win, far enough on to be solved at once.
    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        let frame = read_frame(dice)?;
        let cells = frame.columns * frame.rows;
        let count = dice.len("positions", 1..=20)?;
        let free = dice.len("pairs of free cells", 4..=12)?.get() * 2;
        let lines = dice.each("position", count, |dice, _| {
            let mut board = Board::default();
            let mut line = String::new();
            dice.each("move", cells.saturating_sub(free), |dice, _| {
                let mut moves = Vec::new();
                board.moves(&frame, |column, next, _| {
                    if !next.is_lost(&frame) {
                        moves.push((column, next));
                    }
                });
                if let Some(&(column, next)) = moves.get(dice.int("column", 0..=62)? % moves.len().max(1)) {
                    board = next;
                    line += &column.to_string();
                }
                Ok(())
            })?;
            Ok(if line.is_empty() { "-\n".to_string() } else { line + "\n" })
        })?;
        Ok(Some(lines.concat()))
    }

    fn stated_answer(position: &Position) -> Option<String> {
        position.score.map(|score| score.to_string())
    }

    fn start(position: &Position) -> (Board, &Frame) {
        (position.board, &position.frame)
    }

    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        let is_small = |Position { frame, board, .. }: &Position| {
            frame.columns * frame.rows <= 20 + board.taken.count_ones() as usize
        };
        plan.scored()
            .pruned(|position| (position.frame.columns, position.frame.rows))
            .shaped()
            .capacity(&["minimax", "shaped-minimax"], "up to 20 free cells", is_small)
            .draw(draw)
            .players(|position| if position.board.taken.count_ones() % 2 == 0 { ["X", "O"] } else { ["O", "X"] })
    }
}
