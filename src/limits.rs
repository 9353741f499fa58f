//! The largest inputs that are accepted. `docs/formats.md` states them for users.
//!
//! Engines rely on these: item numbers fit in 24 bits, option numbers in 27, and no sum overflows.

/// Items in a problem; also sums, and colours.
pub const ITEMS: usize = 10_000_000;
/// Options in a problem.
pub const OPTIONS: usize = 50_000_000;
/// Items and amounts in all the options together.
pub const TERMS: usize = 500_000_000;
/// How often an item may be covered.
pub const MULTIPLICITY: u32 = 100_000_000;
/// Decimal places of a cost or an amount.
pub const PLACES: u32 = 18;
/// The size of a sum's bounds, and of all its amounts added without their signs, counted in their last decimal place.
pub const SUM: i64 = 100_000_000_000_000_000;
/// All the costs of a problem, added without their signs, counted in their last decimal place.
pub const COST: u64 = 100_000_000_000_000_000;
/// Rows, columns or layers of a board or a piece.
pub const SIDE: usize = 256;
/// Pips on one end of a bone.
pub const PIPS: u8 = 254;
/// Bytes in a line of a file, and in a whole JSON file.
pub const TEXT: usize = 1 << 28;
/// Bytes that a gzipped file unpacks to, and bytes in a file of BurrTools.
pub const UNPACKED: usize = 1 << 26;
/// Elements that are read of an XML file: for BurrTools the shapes, the problems and their parts.
pub const XML_ELEMENTS: usize = 200_000;
/// Bytes in a file of OR-Library's, which is held whole to be tried in both layouts.
pub const ORLIB: usize = 2_000_000_000;
/// Bytes in an MPS or an OPB file, which is held whole. Each term takes at least four.
pub const MODEL: usize = 2_000_000_000;
/// Variables of an OPB file that no statement has. Each takes memory, and no byte of the file.
pub const UNUSED_VARIABLES: usize = 100_000;
/// Bytes in one day or level of Pips. The largest board, indented, with a region for each cell, has half.
pub const PIPS_DAY: usize = 1 << 25;
/// Bytes in a puzzle file, of which each may take the parser hundreds. The largest board, with every bone
/// listed and placed and a rule for each cell, has about 3 million.
pub const PUZZLE_FILE: usize = 1 << 22;
/// Dots and braces outside the strings of a puzzle file. Each can open a table, which takes a kilobyte.
pub const TOML_TABLES: usize = 200_000;
/// Open braces in a puzzle file, and dots in one key. The parser recurses as deep as their product.
pub const TOML_DEPTH: usize = 8;
/// Cells in the regions of a puzzle file, counted once for every rule on them.
pub const RULED_CELLS: usize = 4_000_000;
/// Digits in the cells of a grid, each counted once more for every rule on its cell, and entries in the tables of its cages.
pub const DIGIT_TERMS: usize = 8_000_000;
/// Shards of one count.
pub const SHARDS: u64 = 1_000_000;
/// Ways to lay a bone on a board, each counted once more for every rule that it touches.
pub const PLACEMENTS: usize = 50_000_000;
/// Cells in the box of a packing, holes included.
pub const VOLUME: usize = 1_000_000;
/// Pieces of a packing, copies aside.
pub const PIECES: usize = 10_000;
/// Cells in all those pieces.
pub const PIECE_CELLS: usize = 100_000;
/// Characters in the name of a piece, or in a label.
pub const PIECE_NAME: usize = 100;
/// Ways to lay a piece in the box of a packing, as if it had no holes.
pub const POSITIONS: usize = 1_000_000;
/// Cells in all those positions.
pub const POSITION_CELLS: usize = 20_000_000;
