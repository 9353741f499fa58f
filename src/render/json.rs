//! Solutions and closing lines as JSON Lines.

use serde::Serialize;

use super::vocabulary::with_words;
use crate::domino::Placement;
use crate::format::answer::{LaidBone, LaidPiece};
use crate::format::proof::NamedProof;
use crate::packing::{self, Packing};
use crate::problem::OptionId;
use crate::puzzle::Puzzle;
use crate::solver::Report;

#[derive(Serialize)]
struct Solution {
    puzzle: usize,
    solution: u64,
    #[serde(flatten)]
    content: Content,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Bones(Vec<LaidBone>),
    Pieces(Vec<LaidPiece>),
    Options(Vec<usize>),
}

#[derive(Serialize)]
struct Closing<'a> {
    puzzle: usize,
    solutions: String,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetries: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<NamedProof>,
    engine: &'a str,
    nodes: u64,
    seconds: f64,
}

pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only string keys") + "\n"
}

pub fn bones(puzzle: usize, solution: u64, bones: &[Placement]) -> String {
    line(&Solution {
        puzzle,
        solution,
        content: Content::Bones(bones.iter().map(|&bone| bone.into()).collect()),
    })
}

pub fn pieces(puzzle: usize, solution: u64, packing: &Packing, pieces: &[packing::Placement]) -> String {
    let pieces = pieces.iter().map(|piece| LaidPiece::new(piece, packing.is_solid()));
    line(&Solution { puzzle, solution, content: Content::Pieces(pieces.collect()) })
}

pub fn options(puzzle: usize, solution: u64, options: &[OptionId]) -> String {
    line(&Solution {
        puzzle,
        solution,
        content: Content::Options(options.iter().map(|option| option.index() + 1).collect()),
    })
}

/// A proof is left out unless the puzzle is given, whose names it needs.
pub fn closing(number: usize, puzzle: Option<&Puzzle>, engine: &str, report: &Report) -> String {
    let (solutions, complete) = (report.found().to_string(), report.total().is_some());
    let proof = report.proof().zip(puzzle);
    line(&Closing {
        puzzle: number,
        solutions,
        complete,
        symmetries: report.symmetries().map(ToString::to_string),
        proof: proof
            .map(|(proof, puzzle)| with_words(puzzle, |words| NamedProof::new(proof, words.problem()))),
        engine,
        nodes: report.nodes(),
        seconds: report.elapsed().as_secs_f64(),
    })
}
