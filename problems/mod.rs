//! The bundled problems. Each uses only what a plugin in another crate can.
//!
//! [`all`] has every one, and [`bundled_with!`](statewalk::bundled_with) adds an engine of yours to each that it suits.
//! The public modules also give their models, for an engine that is written for one of them:
//!
//! ```
//! use statewalk::plan::Search;
//! use statewalk::problems::eight_puzzle::EightPuzzle;
//! use statewalk::{Budget, Engine, Plugin, search};
//!
//! let mine = Engine::<Search<EightPuzzle>>::searching("mine", search::bellman_ford);
//! let plugin = Plugin::with_engines([mine]);
//! assert_eq!(plugin.solve(b"1 2 3 4 5 6 0 7 8", "mine", &Budget::unlimited())?, "2\n");
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```

mod bowls;
mod bridge;
mod burnt_pancake;
mod cart;
mod connect_four;
mod counting_tilings;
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
mod merge_piles;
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
mod sokoban;
mod stacking_game;
mod stacking_game_2;
mod swap_game;
mod time_windows;
mod water_sort;

use statewalk::{Plugin, plugin};

/// Lists the problems once: as plugins, and as the types with which `bundled_with!` compiles an outside engine.
#[cfg(not(export))]
macro_rules! bundle {
    ($($name:ident = $problem:ty,)*) => {
        /// Every bundled problem.
        pub fn all() -> Vec<Plugin> {
            vec![$(plugin!($problem)),*]
        }

        #[doc(hidden)]
        pub mod types {
            use super::*;
            $(pub type $name = $problem;)*
        }

        #[doc(hidden)]
        #[macro_export]
        macro_rules! enter_in_bundled {
            ($engine:ty, $plugins:ident) => {
                $((&&$crate::registration::entry_of::<$engine, $crate::problems::types::$name, _>()).apply(&mut $plugins);)*
            };
        }
    };
}

#[cfg(not(export))]
bundle! {
    Bowls = bowls::Table,
    Bridge = bridge::Bridge,
    BurntPancake = burnt_pancake::Pancakes,
    Cart = cart::Field,
    ConnectFour = connect_four::Position,
    CountingTilings = counting_tilings::CountingTilings,
    DominoTilings = domino_tilings::DominoTilings,
    Dust = dust::Room,
    EightPuzzle = eight_puzzle::EightPuzzle,
    ElevatorRides = elevator_rides::Elevator,
    Endgame = endgame::Ending,
    ExamSeating = exam_seating::ExamSeating,
    GridCycles = grid_cycles::Cycles,
    GridPaths = grid_paths::Paths,
    Grouping = grouping::People,
    HamiltonianFlights = hamiltonian_flights::Flights,
    Hanoi = hanoi::Tower,
    KeyMaze = key_maze::Maze,
    Kings = kings::Kings,
    Lab = lab::Lab,
    Life = life::Life,
    LightsOut = lights_out::LightsOut,
    MarbleEscape = marble_escape::Tray,
    MergePiles = merge_piles::Piles,
    MergeTiles = merge_tiles::Game,
    NoCheating = no_cheating::NoCheating,
    OctalGame = octal_game::Heaps,
    Pancake = pancake::Pancakes,
    PegSolitaire = peg_solitaire::Solitaire,
    PocketCube = pocket_cube::Cube,
    RemovalGame = removal_game::Numbers,
    RobotVacuum = robot_vacuum::Robot,
    RushHour = rush_hour::Lot,
    Salesman = salesman::Roads,
    SlidingPuzzle = sliding_puzzle::SlidingPuzzle,
    Snake = snake::Game,
    Sokoban = sokoban::Puzzle,
    StackingGame = stacking_game::Game<false>,
    StackingGame2 = stacking_game::Game<true>,
    SwapGame = swap_game::SwapGame,
    TimeWindows = time_windows::Timetable,
    WaterSort = water_sort::Puzzle,
}
