//! What the page asks of the library, through its public API alone. It runs in a worker, which is ended to stop a search.
//!
//! Each type that crosses over is declared once, here, and `tsify` writes it out for TypeScript.

mod fault;
mod game;
mod pictures;
mod scene;
mod solve;
mod source;
mod watch;

/// For the tables of a count. A phone ends a page that takes much more.
const MEMORY: usize = 256 << 20;

fn solver<M>(puzzle: &M) -> gavotte::Solver<'_, M> {
    gavotte::Solver::new(puzzle).threads(1).memory(MEMORY)
}
