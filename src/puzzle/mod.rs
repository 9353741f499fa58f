//! The kinds of puzzle. Each is turned into a [`Problem`](crate::Problem), and its solutions back.

pub mod domino;
