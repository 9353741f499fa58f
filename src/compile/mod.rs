//! Counting without visiting: residual problems are counted once, and independent parts are multiplied.

mod cache;
mod components;
mod counter;
mod estimate;
mod fingerprint;
mod frontier;
mod sweep;

pub use cache::Cache;
pub use counter::Counter;
pub use estimate::estimate_nodes;
pub use fingerprint::Keys;
pub use frontier::count_by_fronts;
pub use sweep::Sweep;
