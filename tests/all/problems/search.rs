use std::collections::HashMap;

use super::{agrees, numbers, or_minus_one};

/// The distance from `start` to every state.
fn distances<S: Clone + Eq + std::hash::Hash>(start: S, next: impl Fn(&S) -> Vec<S>) -> HashMap<S, usize> {
    let (mut known, mut queue) = (HashMap::from([(start.clone(), 0)]), std::collections::VecDeque::from([start]));
    while let Some(state) = queue.pop_front() {
        let distance = known[&state] + 1;
        for child in next(&state) {
            known.entry(child.clone()).or_insert_with(|| {
                queue.push_back(child);
                distance
            });
        }
    }
    known
}

/// The boards after each swap of side neighbours that `allowed` passes.
fn swaps(board: &[i64], cols: usize, allowed: fn(i64, i64) -> bool) -> Vec<Vec<i64>> {
    let pairs =
        (0..board.len()).flat_map(|a| [(a, a + cols), (a, if (a + 1) % cols > 0 { a + 1 } else { usize::MAX })]);
    let swapped = pairs.filter(|&(a, b)| b < board.len() && allowed(board[a], board[b])).map(|(a, b)| {
        let mut board = board.to_vec();
        board.swap(a, b);
        board
    });
    swapped.collect()
}

fn slides(cells: usize, cols: usize) -> HashMap<Vec<i64>, usize> {
    distances((1..cells as i64).chain([0]).collect::<Vec<_>>(), |board| swaps(board, cols, |a, b| a * b == 0))
}

#[test]
fn eight_puzzle() {
    let table = slides(9, 3);
    agrees("eight-puzzle", 60, 0, |text| or_minus_one(table.get(&numbers(text))));
}

#[test]
fn sliding_puzzle() {
    let plugin = crate::support::plugin("sliding-puzzle");
    for (cells, cols) in [(4, 2), (6, 2), (6, 3), (8, 2), (8, 4), (9, 3)] {
        let (table, mut random) = (slides(cells, cols), crate::support::Random::new(cells as u64));
        for _ in 0..12 {
            let mut board: Vec<i64> = (0..cells as i64).collect();
            (1..cells).for_each(|at| board.swap(at, random.below(at + 1)));
            let text: String = board.chunks(cols).map(|row| format!("{row:?}\n").replace(['[', ']'], "")).collect();
            for engine in plugin.engines() {
                let found =
                    plugin.solve(text.as_bytes(), engine, &statewalk::Budget::unlimited().with_witness()).unwrap();
                assert_eq!(found.trim(), or_minus_one(table.get(&board)), "{engine} on {text}");
            }
        }
    }
}

#[test]
fn swap_game() {
    let table = distances((1..10).collect::<Vec<i64>>(), |grid| swaps(grid, 3, |_, _| true));
    agrees("swap-game", 10, 0, |text| table[&numbers(text)].to_string());
}

#[test]
fn pancake() {
    let flips = |stack: &Vec<i64>| {
        (1..=stack.len()).map(|top| stack[..top].iter().rev().chain(&stack[top..]).copied().collect()).collect()
    };
    agrees("pancake", 60, 6, |text| {
        distances((1..=numbers(text)[0]).collect(), flips)[&numbers(text)[1..]].to_string()
    });
}

#[test]
fn pocket_cube() {
    // A sticker is its corner's place plus its face's normal, with a colour. All six faces turn.
    type Stickers = Vec<([i32; 3], usize)>;
    let turn = |cube: &Stickers, face: usize, quarters: usize| {
        let (axis, sign) = ([1, 1, 2, 2, 0, 0][face], [1, -1][face % 2]);
        let (b, c, mut cube) = ((axis + 1) % 3, (axis + 2) % 3, cube.clone());
        for (at, _) in cube.iter_mut().filter(|sticker| sticker.0[axis] * sign > 0) {
            (0..quarters).for_each(|_| (at[b], at[c]) = (sign * at[c], -sign * at[b]));
        }
        cube
    };
    let face_of = |at: [i32; 3]| {
        (0..3).find(|&axis| at[axis].abs() == 2).map(|axis| 2 * axis + usize::from(at[axis] < 0)).unwrap()
    };
    let places =
        (0..24).map(|n| std::array::from_fn(|axis| (1 - 2 * (n >> axis & 1)) * (1 + i32::from(axis as i32 == n / 8))));
    let solved: Stickers = places.map(|at| (at, face_of(at))).collect();
    let is_solved =
        |cube: &Stickers| cube.iter().all(|a| cube.iter().all(|b| (face_of(a.0) == face_of(b.0)) == (a.1 == b.1)));
    agrees("pocket-cube", 12, 4, |text| {
        let quarters = |word: &str| 1 + usize::from(word.ends_with('2')) + 2 * usize::from(word.ends_with('\''));
        let mut layer = vec![
            text.split_whitespace()
                .fold(solved.clone(), |cube, word| turn(&cube, "UDFBRL".find(&word[..1]).unwrap(), quarters(word))),
        ];
        let mut moves = 0;
        while !layer.iter().any(is_solved) {
            layer = layer.iter().flat_map(|cube| (0..18).map(|n| turn(cube, n / 3, n % 3 + 1))).collect();
            moves += 1;
        }
        moves.to_string()
    });
}

/// The map's symbols in one line, and its width.
fn map(text: &str) -> (Vec<u8>, isize) {
    (text.lines().skip(1).flat_map(|line| line.replace(' ', "").into_bytes()).collect(), numbers(text)[1] as isize)
}

fn sides(at: usize, cells: usize, cols: isize) -> impl Iterator<Item = usize> {
    (0..cells).filter(move |&near| {
        (near / cols as usize).abs_diff(at / cols as usize) + (near % cols as usize).abs_diff(at % cols as usize) == 1
    })
}

#[test]
fn marble_escape() {
    agrees("marble-escape", 300, 6, |text| {
        let (start, cols) = map(text);
        let tilt = |board: &Vec<u8>, step: isize| {
            let mut board = board.clone();
            while let Some(at) = (0..board.len())
                .find(|&at| b"RB".contains(&board[at]) && b".O".contains(&board[at.wrapping_add_signed(step)]))
            {
                let (marble, to) = (std::mem::replace(&mut board[at], b'.'), at.wrapping_add_signed(step));
                board[to] = if board[to] == b'O' { b'O' } else { marble };
            }
            board
        };
        let reached = distances(start, |board| [1, -1, cols, -cols].map(|step| tilt(board, step)).to_vec());
        let wins = reached.iter().filter(|(board, _)| board.contains(&b'B') && !board.contains(&b'R'));
        or_minus_one(wins.map(|win| *win.1).min().filter(|&tilts| tilts <= 10))
    });
}

#[test]
fn key_maze() {
    agrees("key-maze", 200, 6, |text| {
        let (maze, cols) = map(text);
        let start = (maze.iter().position(|&cell| cell == b'0').unwrap(), std::collections::BTreeSet::new());
        let reached = distances(start, |(at, keys)| {
            let open =
                |&to: &usize| maze[to] != b'#' && (!maze[to].is_ascii_uppercase() || keys.contains(&(maze[to] + 32)));
            sides(*at, maze.len(), cols)
                .filter(open)
                .map(|to| (to, keys.iter().copied().chain(Some(maze[to]).filter(u8::is_ascii_lowercase)).collect()))
                .collect()
        });
        or_minus_one(reached.iter().filter(|(state, _)| maze[state.0] == b'1').map(|exit| exit.1).min())
    });
}

#[test]
fn rush_hour() {
    agrees("rush-hour", 40, 3, |text| {
        let reached = distances(text.replace('\n', "").into_bytes(), |lot| {
            let mut next = Vec::new();
            for (car, way) in (b'A'..=b'Z').filter(|car| lot.contains(car)).flat_map(|car| [(car, 1), (car, -1)]) {
                let mut cells: Vec<i32> = (0..36).filter(|&at| lot[at as usize] == car).collect();
                let (stride, row) = (cells[1] - cells[0], cells[0] / 6);
                let free = |at: &i32| {
                    (0..36).contains(at) && (stride == 6 || at / 6 == row) && [b'.', car].contains(&lot[*at as usize])
                };
                while {
                    cells.iter_mut().for_each(|at| *at += way * stride);
                    cells.iter().all(free)
                } {
                    next.push(
                        (0..36)
                            .map(|at| {
                                if cells.contains(&(at as i32)) {
                                    car
                                } else if lot[at] == car {
                                    b'.'
                                } else {
                                    lot[at]
                                }
                            })
                            .collect(),
                    );
                }
            }
            next
        });
        or_minus_one(reached.iter().filter(|(lot, _)| lot[17] == b'A').map(|out| out.1).min())
    });
}

/// The known rule: the two slowest go together, or each with the fastest.
#[test]
fn bridge() {
    agrees("bridge", 100, 8, |text| {
        let (mut t, mut total) = (numbers(text)[1..].to_vec(), 0);
        t.sort();
        while let [a, b, .., y, z] = t[..] {
            total += (a + 2 * b + z).min(2 * a + y + z);
            t.truncate(t.len() - 2);
        }
        (total + if t.len() == 3 { t.iter().sum() } else { t[t.len() - 1] }).to_string()
    });
}

#[test]
fn lab() {
    agrees("lab", 40, 2, |text| {
        let (lab, cols) = map(text);
        let empty: Vec<usize> = (0..lab.len()).filter(|&at| lab[at] == b'0').collect();
        let clean = |walls: [usize; 3]| {
            let mut lab = lab.clone();
            walls.iter().for_each(|&wall| lab[empty[wall]] = b'1');
            while let Some(at) =
                (0..lab.len()).find(|&at| lab[at] == b'0' && sides(at, lab.len(), cols).any(|near| lab[near] == b'2'))
            {
                lab[at] = b'2';
            }
            lab.iter().filter(|&&cell| cell == b'0').count()
        };
        or_minus_one(
            (0..empty.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c]))).map(clean).max(),
        )
    });
}

#[test]
fn merge_tiles() {
    fn best(mut rows: Vec<Vec<i64>>, moves: u32) -> i64 {
        let (side, mut largest) = (rows.len(), rows.concat().into_iter().max().unwrap());
        for _ in 0..4 * moves.min(1) {
            rows = (0..side).map(|row| (0..side).map(|col| rows[side - 1 - col][row]).collect()).collect();
            let mut slid = rows.clone();
            for row in &mut slid {
                row.retain(|&tile| tile > 0);
                for at in 1..row.len() {
                    if row[at] == row[at - 1] {
                        (row[at - 1], row[at]) = (2 * row[at], 0);
                    }
                }
                row.retain(|&tile| tile > 0);
                row.resize(side, 0);
            }
            largest = largest.max(best(slid, moves - 1));
        }
        largest
    }
    agrees("merge-tiles", 80, 5, |text| best(text.lines().skip(1).map(numbers).collect(), 5).to_string());
}

#[test]
fn hanoi() {
    agrees("hanoi", 25, 4, |input| {
        let moves = |pegs: &Vec<i64>| {
            let is_free = |disc: usize, peg: i64| !pegs[..disc].contains(&peg);
            let pairs = (0..pegs.len()).flat_map(|disc| (1..=4).map(move |peg| (disc, peg)));
            let legal = pairs.filter(|&(disc, peg)| is_free(disc, pegs[disc]) && is_free(disc, peg));
            legal.map(|(disc, peg)| [&pegs[..disc], &[peg], &pegs[disc + 1..]].concat()).collect()
        };
        let start = numbers(input)[1..].to_vec();
        distances(start.clone(), moves)[&vec![4; start.len()]].to_string()
    });
}

#[test]
fn peg_solitaire() {
    fn ways(rows: &mut Vec<Vec<u8>>) -> u64 {
        if rows.concat().iter().filter(|&&cell| cell == b'o').count() == 1 {
            return 1;
        }
        let mut total = 0;
        for (row, col) in Vec::from_iter((0..rows.len()).flat_map(|row| (0..rows[0].len()).map(move |col| (row, col))))
        {
            for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
                let line =
                    [0, 1, 2].map(|far| (row.wrapping_add_signed(down * far), col.wrapping_add_signed(right * far)));
                if line.map(|(row, col)| rows.get(row).and_then(|cells| cells.get(col)).copied()) == b"oo.".map(Some) {
                    line.iter().zip(b"..o").for_each(|(&(row, col), &cell)| rows[row][col] = cell);
                    total += ways(rows);
                    line.iter().zip(b"oo.").for_each(|(&(row, col), &cell)| rows[row][col] = cell);
                }
            }
        }
        total
    }
    agrees("peg-solitaire", 1500, 3, |input| {
        ways(&mut input.lines().map(|line| line.as_bytes().to_vec()).collect()).to_string()
    });
}

#[test]
fn cart() {
    agrees("cart", 300, 8, |input| {
        let [rows, cols, least, most] = numbers(input.lines().next().unwrap())[..] else { panic!() };
        let field = Vec::from_iter(input.lines().skip(1).map(str::as_bytes));
        // The cost of each stop, and whether the stretch to it went along a row. Whole stretches are relaxed in rounds.
        let mut best = HashMap::from([((0, 0, true), 0), ((0, 0, false), 0)]);
        let mut known = HashMap::new();
        while known != best {
            known = best.clone();
            for (&(row, col, was_across), &cost) in &known {
                for sign in [1, -1] {
                    let mut cost = cost;
                    for far in 1..=most {
                        let (row, col) = if was_across { (row + sign * far, col) } else { (row, col + sign * far) };
                        if !(0..rows).contains(&row) || !(0..cols).contains(&col) {
                            break;
                        }
                        cost += i64::from(field[row as usize][col as usize] - b'0');
                        if far >= least {
                            best.entry((row, col, !was_across)).and_modify(|old| *old = cost.min(*old)).or_insert(cost);
                        }
                    }
                }
            }
        }
        or_minus_one([true, false].iter().filter_map(|&across| best.get(&(rows - 1, cols - 1, across))).min())
    });
}

#[test]
fn burnt_pancake() {
    let flips = |stack: &Vec<i64>| {
        let flip =
            |top: usize| stack[..top].iter().rev().map(|size| -size).chain(stack[top..].iter().copied()).collect();
        (1..=stack.len()).map(flip).collect()
    };
    let tables = Vec::from_iter((0..=5).map(|count| distances(Vec::from_iter(1..=count), flips)));
    agrees("burnt-pancake", 60, 4, |text| {
        let stack = &numbers(text)[1..];
        tables[stack.len()][stack].to_string()
    });
}

#[test]
fn sokoban() {
    agrees("sokoban", 100, 3, |text| {
        let width = text.find('\n').unwrap() as isize + 1;
        let holding = |symbols: &str| Vec::from_iter((0..text.len()).filter(|&at| symbols.contains(&text[at..=at])));
        let known = distances((holding("@+")[0], holding("$*")), |(player, boxes)| {
            let step = |by: isize| {
                let [to, beyond] = [by, 2 * by].map(|by| player.wrapping_add_signed(by));
                let mut boxes = Vec::from_iter(boxes.iter().map(|&at| if at == to { beyond } else { at }));
                boxes.sort_unstable();
                let is_free = boxes.iter().chain([&to]).all(|&at| &text[at..=at] != "#");
                (is_free && boxes.is_sorted_by(|a, b| a < b)).then_some((to, boxes))
            };
            [1, -1, width, -width].into_iter().filter_map(step).collect()
        });
        let targets = holding(".*+");
        or_minus_one(known.iter().filter(|((_, boxes), _)| *boxes == targets).map(|(_, steps)| steps).min())
    });
}

#[test]
fn water_sort() {
    agrees("water-sort", 100, 2, |text| {
        let height = numbers(text)[1] as usize;
        let start = Vec::from_iter(text.lines().skip(1).map(|tube| tube.replace('-', "")));
        let known = distances(start, |tubes| {
            let pour = |(from, to): (usize, usize)| {
                let mut next = tubes.clone();
                let colour = next[from].chars().last().filter(|_| from != to)?;
                while next[from].ends_with(colour)
                    && next[to].len() < height
                    && (next[to].is_empty() || next[to].ends_with(colour))
                {
                    next[from].pop();
                    next[to].push(colour);
                }
                Some(next)
            };
            (0..tubes.len().pow(2)).map(|pair| (pair / tubes.len(), pair % tubes.len())).filter_map(pour).collect()
        });
        let is_sorted = |tube: &String| tube.is_empty() || *tube == tube[..1].repeat(height);
        or_minus_one(known.iter().filter(|(tubes, _)| tubes.iter().all(is_sorted)).map(|(_, pours)| pours).min())
    });
}
