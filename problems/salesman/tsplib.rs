//! TSPLIB95 files. A feature that is not read here is named in an error, never skipped.

use statewalk::prelude::*;

use super::{DEAREST_ROAD, MOST_CITIES};

/// In a `GEO` file, `x` is the latitude and `y` the longitude.
#[derive(Clone, Copy)]
struct Place {
    x: f64,
    y: f64,
}

/// The cells that a layout lists, row by row. A triangle by columns is the other triangle by rows.
type Layout = fn(Point) -> bool;

const LAYOUTS: [(&str, Layout); 9] = [
    ("FULL_MATRIX", |_| true),
    ("UPPER_ROW", |at| at.col > at.row),
    ("LOWER_COL", |at| at.col > at.row),
    ("LOWER_ROW", |at| at.col < at.row),
    ("UPPER_COL", |at| at.col < at.row),
    ("UPPER_DIAG_ROW", |at| at.col >= at.row),
    ("LOWER_DIAG_COL", |at| at.col >= at.row),
    ("LOWER_DIAG_ROW", |at| at.col <= at.row),
    ("UPPER_DIAG_COL", |at| at.col <= at.row),
];

fn layout_named(name: &str) -> Option<Layout> {
    LAYOUTS.iter().find(|&&(known, _)| known == name).map(|&(_, layout)| layout)
}

/// Whether a key that the format does not define only remarks. Any other could change what the numbers mean.
fn is_remark(key: &str) -> bool {
    let words = "AUTHOR BEST BOUND COMMENT DATE DESCRIPTION NOTE OPT OPTIMAL OPTIMUM REFERENCE REMARK SOURCE TITLE URL";
    key.split(['_', ' ', '-']).any(|part| words.split(' ').any(|word| word == part))
}

fn distance(metric: &str, a: Place, b: Place) -> f64 {
    let square = (a.x - b.x).powi(2) + (a.y - b.y).powi(2);
    // The format fixes this value of pi, and writes an angle as degrees.minutes.
    #[allow(clippy::approx_constant)]
    let angle = |value: f64| 3.141592 * (value.trunc() + 5.0 * value.fract() / 3.0) / 180.0;
    match metric {
        "EUC_2D" => (square.sqrt() + 0.5).floor(),
        "CEIL_2D" => square.sqrt().ceil(),
        "ATT" => (square / 10.0).sqrt().ceil(),
        _ => {
            let [q1, q2, q3] =
                [angle(a.y) - angle(b.y), angle(a.x) - angle(b.x), angle(a.x) + angle(b.x)].map(f64::cos);
            (6378.388 * (((1.0 + q1) * q2 - (1.0 - q1) * q3) / 2.0).clamp(-1.0, 1.0).acos() + 1.0).trunc()
        }
    }
}

/// Exactly `count` numbers, however they are split into lines.
fn numbers(input: &mut impl Source, section: &str, count: usize) -> Result<Vec<f64>, InputError> {
    let mut found = Vec::new();
    while found.len() < count {
        let line = input
            .raw_line()?
            .ok_or_else(|| input.error(format!("expected {count} numbers in {section}, found {}", found.len())))?;
        for word in line.split([' ', '\t', '\r', ',', ';']).filter(|word| !word.is_empty()) {
            let number = word.parse().ok().filter(|number: &f64| number.is_finite() && found.len() < count);
            let word: String = word.chars().take(40).collect();
            found.push(number.ok_or_else(|| {
                input.error(format!("expected {count} numbers in {section}, found {} and then `{word}`", found.len()))
            })?);
        }
    }
    Ok(found)
}

fn places(input: &mut impl Source, section: &str, cities: usize) -> Result<Vec<Place>, InputError> {
    let mut places = vec![None; cities];
    for _ in 0..cities {
        let city = numbers(input, &format!("a line of {section}"), 3)?;
        let slot =
            places.get_mut((city[0] as usize).wrapping_sub(1)).filter(|slot| slot.is_none() && city[0].fract() == 0.0);
        *slot.ok_or_else(|| input.error(format!("expected a new city from 1 to {cities}, found {}", city[0])))? =
            Some(Place { x: city[1], y: city[2] });
    }
    Ok(places.into_iter().flatten().collect())
}

fn matrix(input: &mut impl Source, layout: &str, cities: usize) -> Result<Grid<f64>, InputError> {
    let lists = layout_named(layout)
        .ok_or_else(|| input.error("expected a matrix layout in EDGE_WEIGHT_FORMAT before this"))?;
    let mut weights = Grid::from_fn(cities, cities, |_| 0.0);
    let cells: Vec<Point> = weights.points().filter(|&at| lists(at)).collect();
    for (&at, weight) in cells.iter().zip(numbers(input, "EDGE_WEIGHT_SECTION", cells.len())?) {
        weights[at] = weight;
        if layout != "FULL_MATRIX" {
            weights[Point::new(at.col, at.row)] = weight;
        }
    }
    Ok(weights)
}

pub fn read(input: &mut impl Source) -> Result<Grid<Option<Gain>>, InputError> {
    let mut cities = 0;
    let mut metric = String::new();
    let mut layout = String::new();
    let mut weights = None;
    let mut coordinates = None;
    while let Some(line) = input.raw_line()? {
        let line = line.to_ascii_uppercase().replace([',', ';'], " ");
        let (key, value) = line.split_once(':').map_or((line.trim(), ""), |(key, value)| (key.trim(), value.trim()));
        input.require(cities > 0 || !key.ends_with("_SECTION"), "expected DIMENSION before the first section")?;
        match (key, value) {
            ("EOF", "") => break,
            ("NAME" | "COMMENT" | "DISPLAY_DATA_TYPE", _) | ("NODE_COORD_TYPE", "TWOD_COORDS" | "NO_COORDS") => {}
            _ if input.forgives() && is_remark(key) && !value.is_empty() => {}
            ("TYPE", _) if matches!(value.split(' ').next(), Some("TSP" | "ATSP")) => {}
            ("DIMENSION", _) if cities == 0 => {
                let count = value.parse().ok().filter(|count| (2..=MOST_CITIES).contains(count));
                cities = count.ok_or_else(|| {
                    input.error(format!("expected DIMENSION from 2 to {MOST_CITIES}, found `{value:.40}`"))
                })?;
            }
            ("EDGE_WEIGHT_TYPE", "EXPLICIT" | "EUC_2D" | "CEIL_2D" | "GEO" | "ATT") if metric.is_empty() => {
                metric = value.to_string()
            }
            ("EDGE_WEIGHT_FORMAT", _)
                if layout.is_empty() && (value == "FUNCTION" || layout_named(value).is_some()) =>
            {
                layout = value.to_string()
            }
            ("EDGE_WEIGHT_SECTION", "") if weights.is_none() && metric == "EXPLICIT" => {
                weights = Some(matrix(input, &layout, cities)?)
            }
            ("NODE_COORD_SECTION", "") if coordinates.is_none() => coordinates = Some(places(input, key, cities)?),
            ("DISPLAY_DATA_SECTION", "") => drop(places(input, key, cities)?),
            _ if key.contains('_') || matches!(key, "TYPE" | "CAPACITY" | "DIMENSION") => {
                return Err(input.error(format!(
                    "the TSPLIB feature `{:.60}` is not supported, or is repeated or out of place",
                    line.trim()
                )));
            }
            _ => {
                return Err(input.error(format!("expected a TSPLIB keyword, found `{key:.40}`")));
            }
        }
    }
    let weights = match (metric.as_str(), weights, coordinates) {
        (_, Some(weights), _) => weights,
        ("" | "EXPLICIT", ..) | (_, _, None) => {
            return Err(
                input.error("expected EDGE_WEIGHT_TYPE, and the section of weights or coordinates that it calls for")
            );
        }
        (metric, _, Some(places)) => {
            Grid::from_fn(cities, cities, |at| distance(metric, places[at.row], places[at.col]))
        }
    };
    let is_cost =
        |at: Point| at.row == at.col || (weights[at].fract() == 0.0 && weights[at].abs() <= DEAREST_ROAD as f64);
    if let Some(at) = weights.points().find(|&at| !is_cost(at)) {
        return Err(
            input.error(format!("expected whole weights of up to {DEAREST_ROAD}, found {} at {at}", weights[at]))
        );
    }
    Ok(Grid::from_fn(cities, cities, |at| (at.row != at.col).then(|| weights[at] as Gain)))
}
