//! Looks, hints and explanations, against all the solutions that the backtracker finds.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::what_if::holds_in;
use super::*;
use crate::domino::generate::{layout, pips_board};
use crate::domino::{Board, Bone, Cell, Placement, Rule};
use crate::engine::{Run, Signals};
use crate::explain::Difficulty;
use crate::kinds::random::{Random, random};
use crate::kinds::tests::solutions;
use crate::solver::Settings;
use crate::{Engine, Explanation, Hint, Solver, Stop};

/// Up to twelve cells under every kind of rule. Most have a planted solution.
fn small_board(random: &mut Random) -> Board {
    let (rows, columns) = *[(2, 4), (3, 4), (4, 3), (2, 5), (1, 8)].choose(random).unwrap();
    let grid = (0..rows).cartesian_product(0..columns).map(|(row, column)| Cell::new(row, column));
    let (mut cells, mut planted) = (grid.collect_vec(), Vec::<Placement>::new());
    let (top, mut builder) = (random.random_range(2..6), Board::builder(rows, columns));
    cells.shuffle(random);
    while let Some(cell) = cells.pop() {
        match cells.iter().position(|other| other.touches(cell)) {
            Some(other) => {
                let pips = [(); 2].map(|()| random.random_range(0..=top));
                planted.push(Placement::new([cell, cells.remove(other)], pips));
            }
            None => builder = builder.hole(cell),
        }
    }
    let (ends, spare) =
        (planted.iter().flat_map(|bone| bone.ends()).sorted().collect_vec(), Bone::new(0, top));
    builder = builder.bones(planted.iter().map(|bone| bone.bone()));
    builder = match random.random_range(0..12) {
        0 => builder.bones(planted.iter().map(|bone| bone.bone()).chain([spare])).allow_spare_bones(),
        1 => builder.placed(planted[0]),
        2 => ends.iter().fold(builder, |builder, &(cell, pips)| builder.given(cell, pips)),
        3 => return builder.set(2).allow_spare_bones().matching_ends().build().unwrap(),
        _ => builder,
    };
    for _ in 0..random.random_range(3..8) {
        let (first, size) = (random.random_range(0..ends.len()), random.random_range(1..5));
        let region = &ends[first..ends.len().min(first + size)];
        let (pips, miss) = (region.iter().map(|end| end.1), i64::from(random.random_bool(0.02)));
        let total = pips.clone().map(i64::from).sum::<i64>() + miss;
        let rule = match random.random_range(0..10) {
            0..8 if region.len() > 1 && pips.clone().all_equal() => Rule::Equal,
            0..2 if pips.clone().all_unique() => Rule::Different,
            2 => Rule::Less(total + 1),
            3 => Rule::Greater(total - 1),
            4 => Rule::SharedSum(total as u32),
            _ => Rule::Sum(total),
        };
        builder = builder.region(region.iter().map(|end| end.0), rule);
    }
    builder.build().unwrap()
}

fn all_solutions(board: &Board) -> Vec<Vec<Placement>> {
    solutions(&Solver::new(board).engine(Engine::Backtrack).threads(1))
}

fn name(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

fn explained(board: &Board) -> String {
    let mut text = String::new();
    let collect = |lines: &str| {
        text.push_str(lines);
        Ok::<_, Stop>(())
    };
    Explanation::of_board(&Solver::new(board).threads(1)).try_for_each(collect).unwrap();
    text
}

#[test]
fn every_look_holds_in_every_solution_that_agrees_with_the_notes() {
    let mut fruitful = BTreeSet::new();
    for seed in 0..1200 {
        let random = &mut random(seed, 1);
        let board = small_board(random);
        let (mut solutions, Reasoner { mut notes, mut agenda }) =
            (all_solutions(&board), Reasoner::new(&board));
        let mut places = 0..agenda.of_grade(Grade::Hard).end;
        let mut looks =
            std::iter::from_fn(|| agenda.next(&mut places, &notes)).map(|(_, look)| look).collect_vec();
        // In any order, so that no look hides behind an easier one.
        'rounds: for _ in 0..if board.obstacle().is_none() { 6 } else { 0 } {
            looks.shuffle(random);
            for look in &looks {
                let findings = notes.examine(look);
                for &finding in &findings {
                    let holds = solutions.iter().all(|solution| holds_in(solution, finding));
                    assert!(holds, "seed {seed}: {look:?} finds {finding:?}");
                    fruitful.extend((!solutions.is_empty()).then(|| name(look)));
                }
                if findings == [Finding::Contradiction] {
                    break 'rounds;
                }
                notes.note(if random.random_bool(0.5) { &findings } else { &[] });
            }
            let Some(cell) = notes.free_cells().choose(random) else { break };
            let supposed = Finding::Pips(cell, PipSet::only(notes.pips(cell).iter().choose(random).unwrap()));
            solutions.retain(|solution| holds_in(solution, supposed));
            notes.note(&[supposed]);
        }
    }
    let all = "AllBones Claim Cut FewBones Halves Lacking LastWay Makeup Misfit Partner Region Reserved Stranded Total Touch";
    assert_eq!(fruitful.iter().join(" "), all);
}

#[test]
fn a_bone_is_reached_by_sound_looks_of_which_none_is_spare() {
    let (signals, mut what_ifs) = (Signals::default(), 0);
    let boards = (0..300).map(|seed| small_board(&mut random(seed, 2)));
    let experts =
        (0..6).map(|seed| layout(4, Some(Grade::Expert), &mut random(seed, 0), &signals).unwrap().unwrap());
    for board in boards.chain(experts) {
        let (mut solutions, run) = (all_solutions(&board), &mut Run::new(&signals, None));
        let mut answers = Answers::new(&board, &[], Settings::on_threads(1), &signals);
        let Ok(mut reasoner) = answers.reasoner() else { continue };
        assert_eq!(answers.finish(false).unwrap().is_ok(), !solutions.is_empty());
        while !solutions.is_empty() && !reasoner.notes.is_finished() {
            let (next, notes) = (reasoner.next_bone(&mut answers, run).unwrap(), &mut reasoner.notes);
            let mut take = |bone| {
                notes.note(&[Finding::Laid(bone)]);
                solutions.retain(|solution| solution.contains(&bone));
            };
            let looks = match next {
                Next::Looks(looks) => looks,
                Next::Leap(leap) => {
                    take(leap.bone());
                    continue;
                }
                Next::Choice(choice) => {
                    take(choice.bone());
                    continue;
                }
            };
            let (mark, bones) = (notes.mark(), notes.laid().len());
            for spare in 0..looks.len() {
                let others = looks[..spare].iter().chain(&looks[spare + 1..]);
                assert!(!notes.replay(others, |finding| matches!(finding, Finding::Laid(_))), "{looks:?}");
                notes.undo(mark);
            }
            for look in &looks {
                let findings = notes.examine(look);
                let holds =
                    |solution: &Vec<Placement>| findings.iter().all(|&finding| holds_in(solution, finding));
                assert!(solutions.iter().all(holds), "{look:?} on {board:?}");
                if let Look::WhatIf(what_if) = look {
                    let mark = notes.mark();
                    notes.note(&[what_if.supposed]);
                    assert!(notes.replay(&what_if.looks, |&finding| finding == Finding::Contradiction));
                    notes.undo(mark);
                    what_ifs += 1;
                }
                notes.note(&findings);
            }
            assert_eq!(notes.laid().len(), bones + 1);
        }
    }
    assert!(what_ifs >= 20, "{what_ifs}");
}

#[test]
fn a_leap_is_called_certain_only_if_every_solution_has_its_bone() {
    let (signals, mut searched) = (Signals::default(), 0);
    for board in (0..300).map(|seed| small_board(&mut random(seed, 5))) {
        let mut solutions = all_solutions(&board);
        let (mut answers, mut notes) =
            (Answers::new(&board, &[], Settings::on_threads(1), &signals), Notes::new(&board));
        let is_solvable = !solutions.is_empty() && answers.finish(false).unwrap().is_ok();
        while is_solvable && !notes.is_finished() {
            let leap = answers.leap(&notes).unwrap();
            let is_certain = |bone: &Placement| solutions.iter().all(|solution| solution.contains(bone));
            let mut open = answers.known()[0].iter().filter(|bone| !notes.laid().contains(bone));
            let bone = leap.map_or_else(|| *open.clone().next().unwrap(), Leap::bone);
            assert_eq!(
                [is_certain(&bone), open.any(is_certain)],
                [matches!(leap, Some(Leap::Searched(_))); 2]
            );
            searched += usize::from(is_certain(&bone) && solutions.len() > 1);
            notes.note(&[Finding::Laid(bone)]);
            solutions.retain(|solution| solution.contains(&bone));
        }
    }
    assert!(searched >= 50, "{searched}");
}

#[test]
fn a_choice_lists_every_way_that_a_solution_has_and_tells_them_from_dead_ends() {
    let (signals, mut narrowed, mut refuted) = (Signals::default(), 0, 0);
    for board in (0..600).map(|seed| small_board(&mut random(seed, 6))) {
        let mut solutions = all_solutions(&board);
        let mut answers = Answers::new(&board, &[], Settings::on_threads(1), &signals);
        let (mut reasoner, run) = (Reasoner::new(&board), &mut Run::new(&signals, None));
        while solutions.len() > 1 && (!answers.known().is_empty() || answers.finish(false).unwrap().is_ok()) {
            let (looks, bone) = match reasoner.next_bone(&mut answers, run).unwrap() {
                Next::Looks(looks) => (looks, None),
                Next::Leap(leap) => (Vec::new(), Some(leap.bone())),
                Next::Choice(choice) => {
                    let Choice { looks, ways, good, dead_ends, .. } = &choice;
                    let is_used = |way: &Placement| solutions.iter().any(|solution| solution.contains(way));
                    let has_one =
                        |all: &Vec<Placement>| ways.iter().filter(|way| all.contains(way)).count() == 1;
                    assert!(solutions.iter().all(has_one), "{board:?}");
                    assert!(good.len() >= 2 && good.iter().all(is_used) && !dead_ends.iter().any(is_used));
                    assert!(ways.len() > MOST_LISTED || ways.len() == good.len() + dead_ends.len());
                    narrowed += usize::from(!looks.is_empty());
                    refuted += dead_ends.len();
                    (looks.clone(), Some(choice.bone()))
                }
            };
            reasoner.notes.replay(&looks, |_| false);
            reasoner.notes.note(bone.map(Finding::Laid).as_slice());
            solutions.retain(|solution| reasoner.notes.laid().iter().all(|bone| solution.contains(bone)));
        }
    }
    assert!(narrowed >= 30 && refuted >= 3, "{narrowed}, {refuted}");
}

fn assert_named_cells_are_lit(board: &Board, hint: &Hint) {
    let (Hint::Move { reasons, cells, .. } | Hint::Stuck { reasons, cells, broken_rule: None, .. }) = hint
    else {
        return;
    };
    for (line, cells) in reasons.iter().flat_map(|reason| reason.lines()).zip_eq(cells) {
        let mut named = board.cells().filter(|cell| line.contains(&cell.to_string()));
        assert!(named.all(|cell| cells.contains(&cell)), "{line} {cells:?}");
    }
}

#[test]
fn hints_match_the_solutions() {
    let mut kinds = BTreeSet::new();
    for seed in 0..600 {
        let random = &mut random(seed, 3);
        let board = small_board(random);
        let (solutions, moves) = (all_solutions(&board), board.moves());
        let (right, wrong) = (random.random_range(0..7), random.random_range(0..7_usize).saturating_sub(3));
        let right = solutions.choose(random).into_iter().flatten().copied().sample(random, right);
        let any = moves.sample(random, wrong).map(|step| step.placement);
        let placed =
            right.into_iter().chain(any).unique().filter(|bone| !board.placed.contains(bone)).collect_vec();
        let lacking =
            |solution: &Vec<Placement>| placed.iter().filter(|bone| !solution.contains(bone)).count();
        let agreeing = solutions.iter().filter(|solution| lacking(solution) == 0).collect_vec();
        assert!(agreeing.is_empty() || board.broken_rule(&placed).is_none(), "seed {seed}");

        let hint = Hint::of(&Solver::new(&board).threads(1), &placed).unwrap();
        let is_new = |bone: &Placement| !placed.contains(bone) && !board.placed.contains(bone);
        let is_certain = |bone: &Placement| agreeing.iter().all(|solution| solution.contains(bone));
        let is_right = match &hint {
            Hint::Move { bone, is_forced, reasons, .. } => {
                let some_is_forced = agreeing[0].iter().any(|bone| is_new(bone) && is_certain(bone));
                kinds.insert(is_forced.to_string());
                agreeing.iter().any(|solution| solution.contains(bone))
                    && is_new(bone)
                    && [is_certain(bone), some_is_forced] == [*is_forced; 2]
                    && reasons.last().unwrap().contains(&bone.to_string())
            }
            Hint::Stuck { take_back, broken_rule, reasons, .. } => {
                let names_wrong =
                    |line: &String| take_back.iter().any(|bone| line.contains(&bone.to_string()));
                let is_premise = |line: &String| line.starts_with("These steps rest on the wrong");
                assert!(reasons.first().is_none_or(names_wrong), "seed {seed}: {hint:?}");
                assert!(
                    broken_rule.as_slice() == reasons || is_premise(&reasons[0]),
                    "seed {seed}: {hint:?}"
                );
                let keeps = |solution: &Vec<Placement>| {
                    placed.iter().all(|bone| take_back.contains(bone) != solution.contains(bone))
                };
                solutions.iter().map(lacking).min() == Some(take_back.len())
                    && !take_back.is_empty()
                    && solutions.iter().any(keeps)
            }
            Hint::Solved => !agreeing[0].iter().any(is_new),
            Hint::Unsolvable { .. } => solutions.is_empty(),
        };
        assert!(is_right, "seed {seed}: {hint:?} after {placed:?}");
        kinds.insert(name(&hint));
        assert_named_cells_are_lit(&board, &hint);
    }
    assert_eq!(kinds.iter().join(" "), "Move Solved Stuck Unsolvable false true");
}

#[test]
fn explanations_are_narrow_and_close_with_the_truth() {
    for seed in 0..400 {
        let board = small_board(&mut random(seed, 4));
        let (text, solutions) = (explained(&board), all_solutions(&board).len());
        let words = text.split_whitespace().join(" ");
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
        let is_negative = |word: &str| word.starts_with('-') && word.len() > 1;
        let steps = text.lines().skip_while(|line| !line.starts_with("   1. "));
        assert!(!steps.flat_map(str::split_whitespace).any(is_negative), "{text}");
        assert!(
            !["one cells", "at most 0", "are not", "only no"].iter().any(|slip| words.contains(slip)),
            "{text}"
        );
        assert_eq!(words.ends_with("there is no solution."), solutions == 0, "{text}");
        assert_eq!(words.ends_with("there are several answers."), solutions > 1, "{text}");
        assert_eq!(
            words.contains("with no guess"),
            solutions == 1 && !words.contains("a search shows"),
            "{text}"
        );
    }
}

#[test]
fn generated_puzzles_have_one_solution_and_their_grade() {
    let signals = Signals::default();
    for (seed, grade) in (0..3).cartesian_product([Grade::Easy, Grade::Medium, Grade::Hard, Grade::Expert]) {
        let (bones, random) = (4 + 2 * seed as usize, &mut random(seed, 0));
        let pips = pips_board(6, bones, Some(grade), random, &signals).unwrap().unwrap();
        let givens = pips
            .regions
            .iter()
            .filter(|region| region.cells.len() == 1 && matches!(region.rule, Rule::Sum(_)));
        assert!(3 * givens.count() <= pips.regions.len());
        assert_eq!(pips.bones().unique().count(), bones);
        for board in [pips, layout(6, Some(grade), random, &signals).unwrap().unwrap()] {
            assert_eq!(all_solutions(&board).len(), 1);
            assert_eq!(board.difficulty(Settings::on_threads(1)), Ok(Some(Difficulty::Graded(grade))));
            let (mut answers, mut hardest) =
                (Answers::new(&board, &[], Settings::on_threads(1), &signals), Grade::Easy);
            let (mut reasoner, run) = (answers.reasoner().unwrap(), &mut Run::new(&signals, None));
            answers.finish(false).unwrap().unwrap();
            while !reasoner.notes.is_finished() && hardest < Grade::Expert {
                let Next::Looks(looks) = reasoner.next_bone(&mut answers, run).unwrap() else { break };
                hardest = looks.iter().map(Look::grade).fold(hardest, Grade::max);
                reasoner.notes.replay(&looks, |_| false);
            }
            assert_eq!(
                if reasoner.notes.is_finished() { hardest } else { Grade::Expert },
                grade,
                "{board:?}"
            );
        }
    }
}

#[test]
fn a_set_that_is_too_small_is_dealt_twice() {
    let board = pips_board(2, 8, None, &mut random(1, 0), &Signals::default()).unwrap().unwrap();
    assert_eq!((board.bones().unique().count(), all_solutions(&board).len()), (6, 1));
}
