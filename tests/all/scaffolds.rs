//! What `new` writes compiles, and passes its sample and its check.

#[path = "../../src/scaffold/mask_dp/mod.rs"]
mod mask_dp;
#[path = "../../src/scaffold/search/mod.rs"]
mod search;
#[path = "../../src/scaffold/simulation/mod.rs"]
mod simulation;

use statewalk::Plugin;

#[test]
fn every_kind_passes_its_check() {
    Plugin::of::<mask_dp::Puzzle>().check();
    Plugin::of::<search::Puzzle>().check();
    Plugin::of::<simulation::Puzzle>().check();
}
