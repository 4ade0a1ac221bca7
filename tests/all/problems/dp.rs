use super::{agrees, numbers, or_minus_one};

/// The most of these seats that can be taken.
fn most_students(seats: &[(usize, usize)]) -> usize {
    let [first, rest @ ..] = seats else { return 0 };
    let safe: Vec<_> =
        rest.iter().copied().filter(|seat| seat.1.abs_diff(first.1) != 1 || seat.0.abs_diff(first.0) > 1).collect();
    most_students(rest).max(1 + most_students(&safe))
}

fn rooms(text: &str) -> Vec<String> {
    let mut lines = text.lines().skip(1);
    let rooms = std::iter::from_fn(|| {
        let height = numbers(lines.next()?)[0] as usize;
        let seats = lines
            .by_ref()
            .take(height)
            .enumerate()
            .flat_map(|(row, line)| line.match_indices('.').map(move |(col, _)| (row, col)));
        Some(most_students(&seats.collect::<Vec<_>>()).to_string())
    });
    rooms.collect()
}

#[test]
fn exam_seating() {
    agrees("exam-seating", 100, 4, |text| rooms(text).join("\n"));
}

#[test]
fn lights_out() {
    agrees("lights-out", 150, 3, |text| {
        let (cols, lamps) = (text.find('\n').unwrap(), text.replace('\n', "").into_bytes());
        let near = |a: usize, b: usize| (a / cols).abs_diff(b / cols) + (a % cols).abs_diff(b % cols) <= 1;
        let toggles =
            |presses: u32, lamp| (0..lamps.len()).filter(|&at| presses >> at & 1 == 1 && near(at, lamp)).count();
        let clears =
            |&presses: &u32| (0..lamps.len()).all(|lamp| (toggles(presses, lamp) % 2 == 1) == (lamps[lamp] == b'O'));
        or_minus_one((0..1 << lamps.len()).filter(clears).map(u32::count_ones).min())
    });
}

#[test]
fn no_cheating() {
    agrees("no-cheating", 40, 4, |text| {
        Vec::from_iter(rooms(text).iter().zip(1..).map(|(most, case)| format!("Case #{case}: {most}"))).join("\n")
    });
}

fn orders(items: &[usize]) -> Vec<Vec<usize>> {
    let Some((&last, rest)) = items.split_last() else { return vec![Vec::new()] };
    orders(rest)
        .iter()
        .flat_map(|order| (0..=order.len()).map(move |at| [&order[..at], &[last], &order[at..]].concat()))
        .collect()
}

#[test]
fn salesman() {
    agrees("salesman", 100, 5, |text| {
        let values = numbers(text);
        let n = values[0] as usize;
        let cost = |order: &Vec<usize>| {
            (0..n)
                .map(|leg| Some(values[1 + order[leg] * n + order[(leg + 1) % n]]).filter(|&cost| cost > 0))
                .sum::<Option<i64>>()
        };
        or_minus_one(orders(&Vec::from_iter(0..n)).iter().filter_map(cost).min())
    });
}

#[test]
fn hamiltonian_flights() {
    agrees("hamiltonian-flights", 300, 12, |text| {
        fn routes(at: i64, visited: u32, last: i64, flights: &[i64]) -> u64 {
            let onward = flights.chunks(2).filter(|flight| flight[0] == at && visited >> flight[1] & 1 == 0);
            if at == last {
                u64::from(i64::from(visited.count_ones()) == last)
            } else {
                onward.map(|flight| routes(flight[1], visited | 1 << flight[1], last, flights)).sum()
            }
        }
        routes(1, 2, numbers(text)[0], &numbers(text)[2..]).to_string()
    });
}

#[test]
fn elevator_rides() {
    agrees("elevator-rides", 100, 6, |text| {
        let values = numbers(text);
        let board = |(rides, load): (u32, i64), &person: &usize| {
            if load + values[person] > values[1] { (rides + 1, values[person]) } else { (rides, load + values[person]) }
        };
        or_minus_one(
            orders(&Vec::from_iter(2..values.len())).iter().map(|order| order.iter().fold((1, 0), board).0).min(),
        )
    });
}

#[test]
fn tilings() {
    fn count(free: u64, cols: u32) -> u64 {
        let first = free.trailing_zeros();
        let partners = [first + cols].into_iter().chain((!(first + 1).is_multiple_of(cols)).then_some(first + 1));
        if free == 0 {
            1
        } else {
            partners
                .filter(|other| free >> other & 1 == 1)
                .map(|other| count(free ^ 1 << first ^ 1 << other, cols))
                .sum()
        }
    }
    for (name, modulus) in [("domino-tilings", 9901), ("counting-tilings", 1_000_000_007)] {
        agrees(name, 60, 6, |text| {
            (count((1 << numbers(text).iter().product::<i64>()) - 1, numbers(text)[1] as u32) % modulus).to_string()
        });
    }
}

#[test]
fn kings() {
    fn count(cells: &[(i64, i64)]) -> u64 {
        let [first, rest @ ..] = cells else { return 1 };
        count(rest)
            + count(&Vec::from_iter(
                rest.iter().copied().filter(|cell| cell.0.abs_diff(first.0).max(cell.1.abs_diff(first.1)) > 1),
            ))
    }
    agrees("kings", 40, 4, |text| {
        count(&Vec::from_iter(
            (0..numbers(text).iter().product()).map(|cell| (cell / numbers(text)[1], cell % numbers(text)[1])),
        ))
        .to_string()
    });
}

#[test]
fn grouping() {
    fn best(scores: &[i64], count: usize, groups: &[usize]) -> i64 {
        let person = groups.len();
        let join = |group: usize| {
            let gain: i64 =
                (0..person).filter(|&other| groups[other] == group).map(|other| scores[person * count + other]).sum();
            gain + best(scores, count, &[groups, &[group]].concat())
        };
        if person == count { 0 } else { (0..=groups.iter().max().map_or(0, |last| last + 1)).map(join).max().unwrap() }
    }
    agrees("grouping", 40, 7, |input| {
        let numbers = numbers(input);
        best(&numbers[1..], numbers[0] as usize, &[]).to_string()
    });
}

/// The walks from a cell that enter no cell twice, and end where `is_end` says of the cell and those left.
fn self_avoiding(open: &mut Vec<(i32, i32)>, at: (i32, i32), is_end: &dyn Fn((i32, i32), usize) -> bool) -> u64 {
    let Some(place) = open.iter().position(|&cell| cell == at) else { return 0 };
    open.remove(place);
    let onward =
        [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|step| self_avoiding(open, (at.0 + step.0, at.1 + step.1), is_end));
    let here = u64::from(is_end(at, open.len()));
    open.insert(place, at);
    here + onward.iter().sum::<u64>()
}

fn open_cells(input: &str) -> Vec<(i32, i32)> {
    let cells =
        (0..).zip(input.lines().skip(1)).flat_map(|(row, line)| (0..).zip(line.chars()).map(move |cell| (row, cell)));
    cells.filter(|(_, cell)| cell.1 == '.').map(|(row, cell)| (row, cell.0)).collect()
}

#[test]
fn grid_paths_and_cycles() {
    agrees("grid-paths", 60, 3, |input| {
        let last = (numbers(input)[0] as i32 - 1, numbers(input)[1] as i32 - 1);
        self_avoiding(&mut open_cells(input), (0, 0), &|at, _| at == last).to_string()
    });
    agrees("grid-cycles", 60, 1, |input| {
        let mut open = open_cells(input);
        let Some(&first) = open.first().filter(|_| open.len() > 2) else { return "0".to_string() };
        self_avoiding(&mut open, first, &|at, left| left == 0 && at == (first.0 + 1, first.1)).to_string()
    });
}
