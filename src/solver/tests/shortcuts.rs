//! Problems that only a shortcut, or a race, brings within reach.

use super::*;
use crate::Shard;
use crate::presolve::Presolved;
use crate::solver::context::Context;
use crate::solver::portfolio::{Share, Shares};
use crate::solver::root::{self, Purpose};
use crate::solver::shortcuts::Shortcut;

/// No test should come near this. It only turns a search without end into a failure.
const NEVER: Duration = Duration::from_secs(100);

/// The ways to give `n` people `n` jobs, as part `part` of a larger problem: its items, and its options with costs.
fn assignment(part: usize, n: usize) -> (Vec<String>, Vec<String>) {
    let items = (0..n).flat_map(|i| [format!("p{part}.{i}"), format!("j{part}.{i}")]);
    let pairs = (0..n).cartesian_product(0..n);
    (items.collect(), pairs.map(|(i, j)| format!("p{part}.{i} j{part}.{j}")).collect())
}

/// Queens with costs, whose bounds are weak enough that branching on one board after another never ends.
fn priced_queens(part: usize, n: usize) -> [Vec<String>; 3] {
    let names = |kinds: &str, count| {
        kinds.chars().cartesian_product(0..count).map(|(kind, i)| format!("{kind}{part}.{i}")).collect()
    };
    let option = |(r, c): (usize, usize)| {
        let cost = noise(part as u64, r * n + c) % 1000;
        format!("r{part}.{r} c{part}.{c} a{part}.{} b{part}.{} |{cost}", r + c, n + r - c)
    };
    [names("rc", n), names("ab", 2 * n), (0..n).cartesian_product(0..n).map(option).collect()]
}

fn parsed([primary, secondary, options]: [Vec<String>; 3]) -> Problem {
    format!("{} | {}\n{}", primary.join(" "), secondary.join(" "), options.join("\n")).parse().unwrap()
}

fn side_by_side(parts: impl Iterator<Item = [Vec<String>; 3]>) -> [Vec<String>; 3] {
    parts.reduce(|all, part| [0, 1, 2].map(|section| [&all[section][..], &part[section]].concat())).unwrap()
}

fn least_cost(problem: &Problem, work: &mut Work) -> i64 {
    let mut least = None;
    let report = Solver::new(problem).time_limit(NEVER).for_each(|options| {
        least = Some(problem.cost_of(options));
        ControlFlow::Break(())
    });
    work.absorb(report.work());
    least.unwrap()
}

#[test]
fn the_cheapest_of_many_parts_is_the_sum_of_theirs_even_if_an_item_joins_them() {
    let (mut work, boards) = (Work::default(), || (0..10).map(|part| priced_queens(part, 10)));
    let apart: i64 = boards().map(|board| least_cost(&parsed(board), &mut Work::default())).sum();
    assert_eq!(least_cost(&parsed(side_by_side(boards())), &mut work), apart);
    assert!(work.reached(Parts) && !work.reached(Separator));

    // One way to cover the hub is free, and the others take a diagonal from every board.
    let [mut primary, secondary, mut options] = side_by_side(boards());
    primary.push("hub".to_owned());
    options.extend(
        (3..6).map(|diagonal| {
            format!("hub {} |1", (0..10).map(|part| format!("a{part}.{diagonal}")).join(" "))
        }),
    );
    options.push("hub |0".to_owned());
    assert_eq!(least_cost(&parsed([primary, secondary, options]), &mut work), apart);
    assert!(work.reached(Separator));
}

#[test]
fn a_case_whose_bound_is_too_high_is_never_solved() {
    let [mut primary, secondary, mut options] = side_by_side((0..2).map(|part| priced_queens(part, 100)));
    // One option does away with both boards, whose cheapest solutions are out of reach.
    options.extend([format!("hub {} |-1", primary.join(" ")), "hub a0.0 a1.0".to_owned()]);
    primary.push("hub".to_owned());
    let problem = parsed([primary, secondary, options]);
    let report =
        Context::report(&Settings { time_limit: Some(NEVER), ..Settings::on_threads(1) }, &mut |context| {
            root::presolve(context, &Presolved::new(&problem), Purpose::Visit, |context, root| {
                let shortcut = Shortcut::by_separator(context, &root, true)?.unwrap();
                shortcut.visit(context, &mut |_| Err(Halt::Enough))
            })
            .unwrap_or_else(Into::into)
        });
    assert_eq!(report.stop(), Some(Stop::Visitor));
}

#[test]
fn shards_and_an_estimate_see_the_parts_too() {
    let [mut primary, secondary, mut options] = side_by_side((0..12).map(|part| priced_queens(part, 9)));
    // A forced option that touches every board.
    primary.push("hub".to_owned());
    options.push(format!("hub {}", (0..12).map(|part| format!("b{part}.0")).join(" ")));
    let (problem, wanted) = (parsed([primary, secondary, options]), Count::product(vec![352.into(); 12]));
    assert_eq!(total_of_shards(&problem), wanted);
    assert_eq!(Solver::new(&problem).time_limit(NEVER).estimate().unwrap().exact(), Some(&wanted));
}

#[test]
fn a_part_without_a_solution_ends_a_count_whose_other_part_is_out_of_reach() {
    let queens = priced_queens(0, 60);
    // Not too small, or the quick try would refute it.
    let (people, jobs) = assignment(1, 14);
    let unfilled = jobs.into_iter().filter(|option| !option.ends_with(".13")).collect_vec();
    let (jobs, people) = people.into_iter().partition(|item| item.starts_with('j'));
    let problem = parsed(side_by_side([queens, [people, jobs, unfilled]].into_iter()));
    let solver = Solver::new(&problem).time_limit(NEVER);
    assert_eq!(solver.count().total(), Some(&Count::ZERO));
    assert_eq!(solver.count_by_option().total(), Some(&Count::ZERO));
    assert_eq!(solver.first(), Ok(None));
}

fn total_of_shards(problem: &Problem) -> Count {
    let mut merge = crate::Merge::new();
    for number in 1..=3 {
        let count = crate::LongCount::new().shard(Shard::new(number, 3).unwrap());
        let (_, record) = count.run(&Solver::new(problem).time_limit(NEVER)).unwrap();
        merge.add("a job", &record.to_string()).unwrap();
    }
    merge.total().unwrap()
}

#[test]
fn shards_of_many_parts_add_up() {
    let problem = parsed(side_by_side((0..12).map(|part| priced_queens(part, 9))));
    assert_eq!(total_of_shards(&problem), Count::product(vec![352.into(); 12]));
    // Only the sum binds these options, and the items that they are found through cannot fail.
    let loose: Problem =
        "0:9|all 0:9|A 0:9|B | | 0:9|t\nall A t:3\nA t:-1\nall B t:1\nB t:0".parse().unwrap();
    assert_eq!(total_of_shards(&loose), 14.into());
}

#[test]
fn copies_are_counted_and_listed_without_being_searched() {
    let options = ["A", "B"]
        .into_iter()
        .cartesian_product(0..30_000)
        .map(|(item, colour)| format!("{item} x:c{colour}"));
    let problem = parsed([vec!["A B".to_owned()], vec!["x".to_owned()], options.collect()]);
    let solver = Solver::new(&problem).time_limit(NEVER);
    for report in [solver.count(), solver.count_by_option(), solver.for_each(|_| ControlFlow::Continue(()))] {
        assert!(report.total() == Some(&30_000.into()) && report.nodes() < 10_000);
    }

    let problem: Problem = format!("A B\n{}", "A\nB\n".repeat(2000)).parse().unwrap();
    let report = Solver::new(&problem).distinct(true).time_limit(NEVER).count();
    let orders = (1..=2000).chain(1..=2000).chain([2]).map(Count::from);
    assert_eq!(
        (report.total(), report.symmetries()),
        (Some(&Count::ONE), Some(&Count::product(orders.collect())))
    );
}

#[test]
fn choosing_half_of_many_is_a_narrow_sweep_whatever_secondary_items_they_have() {
    let product = |numbers: std::ops::RangeInclusive<u64>| Count::product(numbers.map(Count::from).collect());
    let halves = product(201..=400).divided_by(&product(1..=200));
    for ways in [1, 2] {
        let items = (0..400).map(|item| format!("s{item}")).collect_vec();
        let options = items.iter().flat_map(|item| vec![format!("A {item}"); ways]).collect();
        let report =
            Solver::new(&parsed([vec!["200|A".to_owned()], items, options])).time_limit(NEVER).count();
        assert_eq!(report.total(), Some(&halves.times(&Count::product(vec![(ways as u64).into(); 200]))));
    }
}

#[test]
fn very_long_options_are_simplified_in_one_pass() {
    let items = (0..200_000).map(|item| format!("i{item}")).collect_vec();
    let options = [&items[..], &items[..], &items[..100_000], &items[100_000..]].map(|items| items.join(" "));
    let problem = parsed([items, Vec::new(), options.to_vec()]);
    let parts = crate::presolve::Part::all_of(&problem, None);
    assert!(matches!(&parts[..], [part] if part.items.len() == 2));
}

#[test]
fn a_long_problem_that_its_relaxation_settles_is_not_split_into_cases() {
    let cells = || (0..600).cartesian_product(0..4);
    let name = |(row, column): (usize, usize)| format!("c{row}.{column}");
    let bones = cells()
        .flat_map(|(row, column)| [(row + 1, column), (row, column + 1)].map(|other| ((row, column), other)));
    let bones = bones.filter(|(_, other)| other.0 < 600 && other.1 < 4).enumerate();
    let options = bones
        .map(|(number, (one, other))| format!("{} {} |{}", name(one), name(other), noise(0, number) % 1000));
    let mut work = Work::default();
    least_cost(&parsed([cells().map(name).collect(), Vec::new(), options.collect()]), &mut work);
    assert!(!work.reached(Separator));
}

#[test]
fn the_portfolio_overtakes_a_walk_that_was_expected_to_be_short() {
    // The walk is chosen at once, as after an estimate that is far too low.
    let tuning = Tuning {
        first_turn: 1,
        turn_steps_per_entry: 0,
        hunting_steps_when_dense: 0,
        hunting_steps_when_sparse: 0,
        hunting_steps_before_counting: 0,
        share_for_hunting: 0.0,
        share_for_symmetry: 0.0,
        longest_trial: 0,
        sweep_lead: 1e30,
        thin_states_per_item: 0.0,
        steps_before_racing: 0,
        share_beyond_estimate: 1.0,
        ..Tuning::DEFAULT
    };
    // Nearly every dive ends at once, where it takes the holes that all the other pigeons need.
    let holes = (0..18).map(|hole| format!("h{hole}")).collect_vec();
    let pigeons = (0..19).map(|pigeon| format!("p{pigeon}")).collect_vec();
    let perches = pigeons.iter().cartesian_product(&holes).map(|(pigeon, hole)| format!("{pigeon} {hole}"));
    let doors = (0..6).cartesian_product(0..12).map(|(door, way)| match way {
        0 => format!("d{door}"),
        _ => format!(
            "d{door} {}",
            holes.iter().enumerate().filter(|&(hole, _)| hole != way).map(|(_, name)| name).join(" ")
        ),
    });
    let primary = (0..6).map(|door| format!("d{door}")).chain(pigeons.iter().cloned()).collect();
    let problem = parsed([primary, holes.clone(), doors.chain(perches).collect()]);
    for threads in [1, 2] {
        let tuning = &Tuning { takes_shortcuts: false, ..tuning.clone() };
        let solver = solver(&problem, Engine::Auto, threads, tuning).time_limit(NEVER);
        for report in [solver.count(), solver.for_each(|_| ControlFlow::Continue(()))] {
            assert!(report.total() == Some(&Count::ZERO) && report.work().reached(Overtaking));
        }
    }
}

#[test]
fn twins_on_several_threads_find_the_same_solutions_in_the_same_order() {
    let edges = proptest::collection::vec(proptest::bool::weighted(0.2), 40 * 39 / 2);
    let shares = Shares { cdcl: Share { by_kind: [1e3; 4], ..Shares::DEFAULT.cdcl }, ..Shares::DEFAULT };
    let tuning = Tuning {
        first_turn: 1,
        shortest_turn: 500,
        turn_steps_per_entry: 0,
        conflicts_before_restarting: 2,
        steps_before_helpers: 0,
        steps_before_twins: 100,
        shares,
        ..Tuning::DEFAULT
    };
    crate::testing::for_all(40, edges, &[Twin, Helpers, Learning], |edges, work| {
        let problem = crate::testing::colourings(40, 4, &edges);
        let mut first_few = |engine, threads| {
            let mut found = Vec::new();
            let report = solver(&problem, engine, threads, &tuning).for_each(|options| {
                found.push(options.to_vec());
                if found.len() < 20 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            work.absorb(report.work());
            found
        };
        let alone = first_few(Engine::Auto, 1);
        assert!(alone.iter().all(|solution| problem.check(solution).is_ok()));
        assert_eq!(alone.len(), first_few(Engine::Bits, 1).len());
        assert!([2, 3].into_iter().all(|threads| first_few(Engine::Auto, threads) == alone));
    });
}

#[test]
fn parts_begin_from_the_start_and_a_stop_keeps_what_any_of_them_has_gained() {
    let problem = parsed(side_by_side((0..10).map(|part| priced_queens(part, 10))));
    let start =
        Settings { heeds_costs: false, ..Settings::on_threads(1) }.solver(&problem).first().unwrap().unwrap();
    let (tuning, interrupt) =
        (Tuning { quick_steps: 0, quick_steps_per_entry: 0, ..Tuning::DEFAULT }, AtomicBool::new(false));
    let (progress, mut costs) = (Progress::new(), Vec::new());
    let mut watcher = |improvement: Improvement| {
        if let Improvement::Incumbent(options) = improvement {
            let cost = problem.cost_of(options);
            assert!(
                progress
                    .to_text(None)
                    .starts_with(&format!("the best so far costs {cost}, and none less than"))
            );
            costs.push(cost);
            interrupt.store(costs.len() >= 4, std::sync::atomic::Ordering::Relaxed);
        }
        Ok(())
    };
    let solver =
        solver(&problem, Engine::Auto, 1, &tuning).start(&start).interrupt_on(&interrupt).progress(&progress);
    let report = solver.for_each_watched(&mut watcher, &Default::default(), &mut |_| Err(Halt::Enough));
    assert!(report.stop() == Some(Stop::Interrupt) && report.work().reached(Parts));
    let best = problem.cost_of(report.best_so_far().next().unwrap());
    assert!(costs[0] == problem.cost_of(&start) && best < costs[0] && costs.last() == Some(&best));
}
