use divan::Bencher;
use statewalk::dp::{self, Transitions};
use statewalk::kit::Grid;
use statewalk::problems::exam_seating::{ExamSeating, Room};
use statewalk::{Budget, plugin};

/// A room in which every seventh seat is broken.
fn room(rows: usize, cols: usize) -> Room {
    Room(Grid::from_fn(rows, cols, |at| (at.row * 3 + at.col) % 7 == 0))
}

#[divan::bench(args = [100, 1000], max_time = 1)]
fn row_dp_by_rows(bencher: Bencher, rows: usize) {
    let room = room(rows, 10);
    let transitions = Transitions::compile(&room, &Budget::unlimited()).unwrap();
    bencher.bench(|| dp::row_dp(&room, &transitions, &dp::MAX, &Budget::unlimited()).unwrap());
}

#[divan::bench(args = [100, 1000], max_time = 1)]
fn sparse_dp_by_rows(bencher: Bencher, rows: usize) {
    let room = room(rows, 10);
    bencher.bench(|| dp::sparse_dp(&room, &dp::MAX, &Budget::unlimited()).unwrap());
}

/// Through the plugin, since its cell-by-cell model is private.
fn seating(bencher: Bencher, engine: &str, rooms: usize, rows: usize, cols: usize) {
    let cells = room(rows, cols).0;
    let lines = (0..rows)
        .map(|row| String::from_iter(cells.row(row).iter().map(|&broken| if broken { 'x' } else { '.' })) + "\n");
    let text = format!("{rooms}\n{}", format!("{rows} {cols}\n{}", String::from_iter(lines)).repeat(rooms));
    let plugin = plugin!(ExamSeating);
    bencher.bench_local(|| plugin.solve(text.as_bytes(), engine, &Budget::unlimited()).unwrap());
}

#[divan::bench(args = [20, 200], max_time = 1)]
fn profile_dp_by_rows(bencher: Bencher, rows: usize) {
    seating(bencher, "profile-dp", 1, rows, 14);
}

#[divan::bench(args = [1000, 10_000], max_time = 1)]
fn row_dp_by_rooms(bencher: Bencher, rooms: usize) {
    seating(bencher, "row-dp", rooms, 10, 10);
}

#[divan::bench(args = [20, 200], max_time = 1)]
fn matching_by_side(bencher: Bencher, side: usize) {
    seating(bencher, "matching", 1, side, side);
}

#[divan::bench(args = ["recurrence", "matrix-power"], max_time = 1)]
fn tilings_of_8_by_10_to_the_18(engine: &str) -> String {
    let plugin = statewalk::problems::all().into_iter().find(|plugin| plugin.name() == "counting-tilings").unwrap();
    plugin.solve(b"8 1000000000000000000", engine, &Budget::unlimited()).unwrap()
}

#[divan::bench(args = ["subset-dp", "sparse-dp"], max_time = 1)]
fn tour_of_16_cities(engine: &str) -> String {
    let costs = String::from_iter(
        (0..256).map(|cell| format!("{}{}", cell * cell % 101 + 1, if cell % 16 == 15 { '\n' } else { ' ' })),
    );
    plugin!(statewalk::problems::salesman::Roads)
        .solve(format!("16\n{costs}").as_bytes(), engine, &Budget::unlimited())
        .unwrap()
}
