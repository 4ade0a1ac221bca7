use std::collections::HashMap;

use super::{agrees, numbers, or_minus_one};

fn stacking(text: &str, any_piece: bool) -> Option<usize> {
    let values = numbers(text);
    let side = values[0];
    let (colours, pieces) = values[2..].split_at((side * side) as usize);
    let colour = |(r, c): (i64, i64)| {
        if r.min(c) < 1 || r.max(c) > side { 2 } else { colours[((r - 1) * side + c - 1) as usize] }
    };
    let mut pieces: Vec<_> =
        pieces.chunks(3).map(|p| ((p[0], p[1]), [(0, 1), (0, -1), (-1, 0), (1, 0)][p[2] as usize - 1])).collect();
    let mut stacks: HashMap<_, _> = pieces.iter().enumerate().map(|(index, piece)| (piece.0, vec![index])).collect();
    for (turn, piece) in (1..=1000).flat_map(|turn| (0..values[1] as usize).map(move |piece| (turn, piece))) {
        let (at, mut way) = pieces[piece];
        let level = stacks[&at].iter().position(|&other| other == piece).unwrap();
        if level > 0 && !any_piece {
            continue;
        }
        if colour((at.0 + way.0, at.1 + way.1)) == 2 {
            way = (-way.0, -way.1);
            pieces[piece].1 = way;
        }
        let to = (at.0 + way.0, at.1 + way.1);
        if colour(to) != 2 {
            let mut moving = stacks.get_mut(&at).unwrap().split_off(level);
            if colour(to) == 1 {
                moving.reverse();
            }
            moving.iter().for_each(|&moved| pieces[moved].0 = to);
            stacks.entry(to).or_default().extend(moving);
            if stacks[&to].len() >= 4 {
                return Some(turn);
            }
        }
    }
    None
}

#[test]
fn stacking_games() {
    agrees("stacking-game", 600, 9, |text| or_minus_one(stacking(text, false)));
    agrees("stacking-game-2", 600, 9, |text| or_minus_one(stacking(text, true)));
}

const CLOCKWISE: [(i64, i64); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

#[test]
fn snake() {
    agrees("snake", 400, 8, |text| {
        let values = numbers(text);
        let mut apples: Vec<_> =
            values[2..].chunks(2).take(values[1] as usize).map(|apple| (apple[0], apple[1])).collect();
        let (mut body, mut way) = (vec![(1, 1)], 1);
        let crash = (1..).find(|second| {
            let head = (body[0].0 + CLOCKWISE[way].0, body[0].1 + CLOCKWISE[way].1);
            let crashes = head.0.min(head.1) < 1 || head.0.max(head.1) > values[0] || body.contains(&head);
            body.insert(0, head);
            body.truncate(body.len() - usize::from(!apples.contains(&head)));
            apples.retain(|&apple| apple != head);
            way = (way
                + usize::from(text.contains(&format!("\n{second} D")))
                + 3 * usize::from(text.contains(&format!("\n{second} L"))))
                % 4;
            crashes
        });
        or_minus_one(crash)
    });
}

#[test]
fn robot_vacuum() {
    agrees("robot-vacuum", 200, 8, |text| {
        let values = numbers(text);
        let (mut room, mut at, mut way) =
            (values[5..].to_vec(), (values[2] * values[1] + values[3]) as usize, values[4] as usize);
        let ahead =
            |at: usize, way: usize| (at as i64 + CLOCKWISE[way % 4].0 * values[1] + CLOCKWISE[way % 4].1) as usize;
        while room[at] != 1 {
            room[at] = 2;
            let turns = (1..=4).find(|turns| room[ahead(at, way + 3 * turns)] == 0);
            way += 3 * turns.unwrap_or(0);
            at = ahead(at, if turns.is_some() { way } else { way + 2 });
        }
        room.iter().filter(|&&cell| cell == 2).count().to_string()
    });
}

#[test]
fn dust() {
    agrees("dust", 40, 3, |text| {
        let values = numbers(text);
        let (rows, cols) = (values[0], values[1]);
        let mut room: HashMap<_, _> = (0..)
            .zip(&values[3..])
            .map(|(at, &dust)| ((at / cols, at % cols), dust))
            .filter(|cell| cell.1 >= 0)
            .collect();
        let upper = (0..).find(|&row| !room.contains_key(&(row, 0))).unwrap();
        for _ in 0..values[2] {
            for ((row, col), dust) in room.clone() {
                for near in CLOCKWISE.map(|way| (row + way.0, col + way.1)) {
                    let given = room.get_mut(&near).map_or(0, |other| (*other += dust / 5, dust / 5).1);
                    *room.get_mut(&(row, col)).unwrap() -= given;
                }
            }
            for (row, turn) in [(upper, 3), (upper + 1, 1)] {
                let (mut at, mut way, mut carried) = ((row, 1), 1, 0);
                while let Some(dust) = room.get_mut(&at) {
                    std::mem::swap(dust, &mut carried);
                    if !(0..rows).contains(&(at.0 + CLOCKWISE[way].0))
                        || !(0..cols).contains(&(at.1 + CLOCKWISE[way].1))
                    {
                        way = (way + turn) % 4;
                    }
                    at = (at.0 + CLOCKWISE[way].0, at.1 + CLOCKWISE[way].1);
                }
            }
        }
        room.values().sum::<i64>().to_string()
    });
}

#[test]
fn life() {
    agrees("life", 150, 6, |text| {
        let (rows, cols, generations) =
            (numbers(text)[0] as usize, numbers(text)[1] as usize, numbers(text)[2] as usize);
        let mut history = vec![Vec::from_iter(text.chars().filter(|c| ".#".contains(*c)).map(|c| c == '#'))];
        loop {
            let board = &history[history.len() - 1];
            let block = |at: usize| {
                (0..9)
                    .filter(|n| {
                        board[(at / cols + rows - 1 + n / 3) % rows * cols + (at % cols + cols - 1 + n % 3) % cols]
                    })
                    .count()
            };
            let next = Vec::from_iter((0..rows * cols).map(|at| block(at) == 3 || (block(at) == 4 && board[at])));
            if let Some(first) = history.iter().position(|earlier| *earlier == next) {
                let index = if generations < first {
                    generations
                } else {
                    first + (generations - first) % (history.len() - first)
                };
                return history[index].iter().filter(|&&alive| alive).count().to_string();
            }
            history.push(next);
        }
    });
}
