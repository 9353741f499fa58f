//! Counting without visiting: residual problems are counted once, and independent parts are multiplied.

mod cache;
mod counter;
mod front;
mod keys;
mod parts;
mod survey;
mod sweep;

pub use cache::Cache;
pub use counter::Counter;
pub use front::count_by_fronts;
pub use keys::Keys;
pub use survey::estimate_nodes;
pub use sweep::Sweep;
