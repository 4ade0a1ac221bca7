//! The bundled problems. Each uses only what a plugin in another crate can.
//!
//! [`all`] has every one. The public modules also give their models, so that an engine of yours can race ours:
//!
//! ```
//! use statewalk::problems::eight_puzzle::EightPuzzle;
//! use statewalk::{Budget, Engine, Plugin, search};
//!
//! let mine = Engine::<EightPuzzle>::new("mine", |case, budget| search::dijkstra([case.start], case.frame, budget));
//! let plugin = Plugin::with_engines([mine]);
//! assert_eq!(plugin.solve(b"1 2 3 4 5 6 0 7 8", "mine", &Budget::unlimited())?, "2\n");
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```

mod bridge;
mod cart;
mod connect_four;
mod counting_tilings;
mod delegate;
mod domino_tilings;
mod dust;
pub mod eight_puzzle;
mod elevator_rides;
mod endgame;
pub mod exam_seating;
mod grid_cycles;
mod grid_paths;
mod grouping;
mod hamiltonian_flights;
mod hanoi;
mod key_maze;
mod kings;
mod lab;
pub mod life;
mod lights_out;
mod marble_escape;
mod merge_tiles;
mod no_cheating;
mod octal_game;
mod pancake;
mod peg_solitaire;
mod pocket_cube;
mod removal_game;
mod robot_vacuum;
mod rush_hour;
pub mod salesman;
pub mod sliding_puzzle;
mod snake;
mod stacking_game;
mod stacking_game_2;
mod swap_game;

use statewalk::{Plugin, plugin};

/// Every bundled problem.
pub fn all() -> Vec<Plugin> {
    vec![
        plugin!(bridge::Bridge),
        plugin!(cart::Field),
        plugin!(connect_four::Position),
        plugin!(counting_tilings::CountingTilings),
        plugin!(domino_tilings::DominoTilings),
        plugin!(dust::Room),
        plugin!(eight_puzzle::Planned),
        plugin!(elevator_rides::Elevator),
        plugin!(endgame::Ending),
        plugin!(exam_seating::Planned),
        plugin!(grid_cycles::Cycles),
        plugin!(grid_paths::Paths),
        plugin!(grouping::People),
        plugin!(hamiltonian_flights::Flights),
        plugin!(hanoi::Tower),
        plugin!(key_maze::Maze),
        plugin!(kings::Kings),
        plugin!(lab::Lab),
        plugin!(life::Planned),
        plugin!(lights_out::LightsOut),
        plugin!(marble_escape::Tray),
        plugin!(merge_tiles::Game),
        plugin!(no_cheating::NoCheating),
        plugin!(octal_game::Heaps),
        plugin!(pancake::Pancakes),
        plugin!(peg_solitaire::Solitaire),
        plugin!(pocket_cube::Cube),
        plugin!(removal_game::Numbers),
        plugin!(robot_vacuum::Robot),
        plugin!(rush_hour::Lot),
        plugin!(salesman::Planned),
        plugin!(sliding_puzzle::Planned),
        plugin!(snake::Game),
        plugin!(stacking_game::Game<false>),
        plugin!(stacking_game::Game<true>),
        plugin!(swap_game::SwapGame),
    ]
}
