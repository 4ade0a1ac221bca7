use super::{agrees, numbers};

#[test]
fn removal_game() {
    fn total(numbers: &[i64]) -> i64 {
        let [_, later @ ..] = numbers else { return 0 };
        numbers.iter().sum::<i64>() - total(later).min(total(&numbers[..later.len()]))
    }
    agrees("removal-game", 40, 12, |input| total(&numbers(input)[1..]).to_string());
}

#[test]
fn connect_four() {
    fn has_won(columns: &[Vec<usize>; 7], column: usize) -> bool {
        let row = columns[column].len() - 1;
        let is_own = |col: i32, at: i32| {
            columns.get(col as usize).and_then(|stones| stones.get(at as usize)) == columns[column].last()
        };
        let run = |right: i32, up: i32| {
            (1..).take_while(|far| is_own(column as i32 + far * right, row as i32 + far * up)).count()
        };
        [(0, 1), (1, 0), (1, 1), (1, -1)].iter().any(|&(right, up)| run(right, up) + run(-right, -up) >= 3)
    }
    fn score(columns: &mut [Vec<usize>; 7], stones: usize) -> i64 {
        let mut best = None;
        for column in 0..7 {
            if columns[column].len() < 6 {
                columns[column].push(stones % 2);
                best = best.max(Some(if has_won(columns, column) {
                    21 - stones as i64 / 2
                } else {
                    -score(columns, stones + 1)
                }));
                columns[column].pop();
            }
        }
        best.unwrap_or(0)
    }
    agrees("connect-four", 30, 1, |input| {
        let of_line = |line: &str| {
            let mut columns: [Vec<usize>; 7] = Default::default();
            line.bytes().enumerate().for_each(|(stone, column)| columns[usize::from(column - b'1')].push(stone % 2));
            score(&mut columns, line.len()).to_string()
        };
        Vec::from_iter(input.lines().map(of_line)).join("\n")
    });
}
