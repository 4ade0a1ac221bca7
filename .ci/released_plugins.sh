#!/usr/bin/env bash
# Builds the plugins and examples of the released commit as an outside crate on today's library, and checks them.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly released=bf675a1
readonly root=$PWD
readonly crate=$root/target/released-plugins

if ! git cat-file -e "$released^{commit}" 2>/dev/null; then
    echo "skipped: this copy has no history with the commit $released"
    exit
fi

rm -rf "$crate"
mkdir -p "$crate/src"
git archive "$released" problems examples | tar -x -C "$crate"
cp Cargo.lock "$crate"
cat >"$crate/Cargo.toml" <<TOML
[package]
name = "released-plugins"
edition = "2024"

[dependencies]
statewalk = { path = "../.." }

$(sed -n '/^\[profile.dev\]/,/^opt-level = 0/p' Cargo.toml)

[workspace]
TOML
cat >"$crate/src/main.rs" <<'RUST'
#[allow(dead_code, unused_imports)]
#[path = "../problems/mod.rs"]
mod problems;

fn main() -> std::process::ExitCode {
    statewalk::cli::main(problems::all())
}
RUST

cd "$crate"
export CARGO_TARGET_DIR=$root/target/released-build
cargo build --quiet --offline --bins --examples
"$CARGO_TARGET_DIR/debug/released-plugins" batch problems | tail -n 1
for program in released-plugins examples/knight examples/tutorial; do
    "$CARGO_TARGET_DIR/debug/$program" check
done
