//! A matrix as a graph with labelled vertices, whose automorphisms are its symmetries.
//!
//! The vertices are the options, then the columns (items and sums), then each column's colours or amounts.
//! An option is joined to a column, or to its value there. Equal columns share one vertex, so only the
//! identity fixes every option, and the order of a group is that of its permutations of the options.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cached::Cached;
use crate::jagged::Jagged;
use crate::problem::{Assumptions, ItemId, OptionId, Problem};
use crate::scramble::scramble;

pub type Vertex = u32;

/// A symmetry, as the image of every option. An option without one is in no solution.
pub type Permutation = Vec<Option<OptionId>>;

/// What a symmetry must keep. No two vertices of one label are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Label {
    /// With its cost where that counts, whether it is assumed in or out, and how many equal options it stands for.
    Option(i64, [bool; 2], u32),
    /// So many equal columns.
    Columns(Column, usize),
    Colour,
    Amount(i64),
    /// The two ends of an arc from a vertex to its image.
    Tail,
    Head,
}

impl Label {
    /// A hash that is the same on every machine.
    pub fn code(self) -> u64 {
        let words = match self {
            Self::Option(cost, [is_in, is_out], equals) => {
                [0, cost as u64, u64::from(equals) << 2 | u64::from(is_in) << 1 | u64::from(is_out)]
            }
            Self::Columns(Column::Primary(low, high), copies) => {
                [1 | (copies as u64) << 3, low.into(), high.into()]
            }
            Self::Columns(Column::Secondary, copies) => [2 | (copies as u64) << 3, 0, 0],
            Self::Columns(Column::Sum(low, high), copies) => {
                [3 | (copies as u64) << 3, low as u64, high as u64]
            }
            Self::Colour => [4, 0, 0],
            Self::Amount(amount) => [5, amount as u64, 0],
            Self::Tail => [6, 0, 0],
            Self::Head => [7, 0, 0],
        };
        words.into_iter().fold(0, |code, word| scramble(code ^ word))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Column {
    Primary(u32, u32),
    Secondary,
    Sum(i64, i64),
}

/// An option in a column, with its colour or amount there, or 0.
type Use = (Vertex, i64);

#[derive(Debug)]
pub struct Graph {
    pub(super) labels: Vec<Label>,
    pub(super) neighbours: Jagged<Vertex>,
    /// What the first vertices stand for, ascending, and the next.
    options: Vec<OptionId>,
    items: Vec<ItemId>,
    /// By column: its vertex, unless no option has it.
    columns: Vec<Option<Vertex>>,
    equal_options: Cached<Vec<Vec<Vertex>>>,
}

impl Graph {
    /// Of the problem as it is given, where an option without a primary item is ignored.
    pub fn whole(problem: &Problem) -> Self {
        Self::merged(problem, &|_| 1)
    }

    /// The same, where each option stands for so many equal ones. Those that stand for none are left out.
    pub fn merged(problem: &Problem, equals: &dyn Fn(OptionId) -> usize) -> Self {
        let counts = |&option: &OptionId| {
            equals(option) > 0 && problem.items_of(option).any(|item| problem.is_primary(item))
        };
        let mut graph = Self::residual(problem, problem.options().filter(counts).collect(), &[]);
        for (label, &option) in graph.labels.iter_mut().zip(&graph.options) {
            *label = Label::Option(0, [false; 2], equals(option) as u32);
        }
        graph
    }

    /// For the symmetries that also keep some assumptions, and each option's cost.
    pub fn keeping(mut self, assumptions: &Assumptions, cost: impl Fn(OptionId) -> i64) -> Self {
        for (label, &option) in self.labels.iter_mut().zip(&self.options) {
            if let Label::Option(_, _, equals) = *label {
                *label = Label::Option(cost(option), assumptions.of(option), equals);
            }
        }
        self
    }

    /// Of what is left once some options are taken, and only the ascending `options` can join them.
    pub fn residual(problem: &Problem, options: Vec<OptionId>, taken: &[OptionId]) -> Self {
        let (columns, uses) = (columns(problem, taken), uses(problem, &options));
        let (mut distinct, mut places) = (Vec::new(), FxHashMap::default());
        let mut vertices = vec![None; columns.len()];
        for (number, uses) in uses.iter().enumerate().filter(|(_, uses)| !uses.is_empty()) {
            let place = *places.entry((columns[number], uses)).or_insert(distinct.len());
            distinct.resize(distinct.len().max(place + 1), (number, 0));
            distinct[place].1 += 1;
            vertices[number] = Some((options.len() + place) as Vertex);
        }

        let mut labels = vec![Label::Option(0, [false; 2], 1); options.len()];
        labels.extend(distinct.iter().map(|&(number, copies)| Label::Columns(columns[number], copies)));
        let (mut edges, mut values) = (Vec::new(), FxHashMap::default());
        for (column, &(number, _)) in (options.len() as Vertex..).zip(&distinct) {
            for &(option, value) in &uses[number] {
                let mut new_value = || {
                    let is_sum = matches!(columns[number], Column::Sum(..));
                    edges.push((column, labels.len() as Vertex));
                    labels.push(if is_sum { Label::Amount(value) } else { Label::Colour });
                    labels.len() as Vertex - 1
                };
                let end = match value {
                    0 => column,
                    _ => *values.entry((column, value)).or_insert_with(&mut new_value),
                };
                edges.push((option, end));
            }
        }
        let arcs = edges.iter().flat_map(|&(one, other)| [(one as usize, other), (other as usize, one)]);
        let items =
            distinct.iter().map(|&(number, _)| number).filter(|&number| number < problem.items().len());
        let (neighbours, items) = (Jagged::grouped(labels.len(), arcs), items.map(ItemId::new).collect());
        Self { labels, neighbours, options, items, columns: vertices, equal_options: Cached::default() }
    }

    /// The same with an arc to its image from each vertex that a symmetry moves, from `first` on. The automorphisms are
    /// then those that commute with it.
    pub(super) fn with_arcs(&self, images: &[Vertex], first: Vertex) -> Self {
        let moves =
            (0..).zip(images).filter(|&(vertex, &image)| vertex >= first && vertex != image).collect_vec();
        let mut labels = self.labels.clone();
        labels.extend([Label::Tail, Label::Head].into_iter().flat_map(|end| vec![end; moves.len()]));
        let edges = moves.iter().zip(self.labels.len() as Vertex..).flat_map(|(&(vertex, &image), tail)| {
            let head = tail + moves.len() as Vertex;
            [(vertex, tail), (tail, head), (head, image)]
        });
        let arcs = edges.flat_map(|(one, other)| [(one as usize, other), (other as usize, one)]);
        let own = self
            .neighbours
            .rows()
            .enumerate()
            .flat_map(|(vertex, row)| row.iter().map(move |&to| (vertex, to)));
        let neighbours = Jagged::grouped(labels.len(), own.chain(arcs));
        let options = self.options.clone();
        Self {
            labels,
            neighbours,
            options,
            items: Vec::new(),
            columns: Vec::new(),
            equal_options: Cached::default(),
        }
    }

    /// What a symmetry does to the options of the graph's problem, given the images of at least their vertices.
    pub(super) fn permutation(&self, problem: &Problem, images: &[Vertex]) -> Permutation {
        let mut permutation = problem.options().map(Some).collect_vec();
        for (option, &image) in self.options.iter().zip(images) {
            permutation[option.index()] = Some(self.option(image));
        }
        permutation
    }

    pub fn vertex_count(&self) -> usize {
        self.labels.len()
    }

    /// About the steps that one pass over it takes.
    pub fn size(&self) -> u64 {
        (self.labels.len() + self.neighbours.values().len()) as u64
    }

    pub fn option_vertices(&self) -> Range<Vertex> {
        0..self.options.len() as Vertex
    }

    pub fn option(&self, vertex: Vertex) -> OptionId {
        self.options[vertex as usize]
    }

    /// # Panics
    /// If the option is not in the graph.
    pub fn vertex(&self, option: OptionId) -> Vertex {
        self.options.binary_search(&option).expect("the option is in the graph") as Vertex
    }

    /// `None` if no option of the graph has the item.
    pub fn vertex_of_item(&self, item: ItemId) -> Option<Vertex> {
        self.columns[item.index()]
    }

    /// One of each set of equal items, with its vertex.
    pub fn items(&self) -> impl Iterator<Item = (Vertex, ItemId)> {
        (self.options.len() as Vertex..).zip(self.items.iter().copied())
    }

    /// The sets of two or more options that have the same neighbours, each ascending.
    pub(super) fn equal_options(&self) -> &[Vec<Vertex>] {
        self.equal_options.get_or(|| {
            let (mut firsts, mut sets) = (FxHashMap::default(), BTreeMap::new());
            for (vertex, neighbours) in self.option_vertices().zip(self.neighbours.rows()) {
                let first = *firsts.entry(neighbours).or_insert(vertex);
                if first != vertex {
                    sets.entry(first).or_insert_with(|| vec![first]).push(vertex);
                }
            }
            sets.into_values().collect()
        })
    }

    /// Whether a permutation keeps every label and edge. `marks` is scratch, all false before and after.
    pub(super) fn is_automorphism(&self, images: &[Vertex], marks: &mut [bool]) -> bool {
        let mut moved = images.iter().enumerate().filter(|&(vertex, &image)| vertex != image as usize);
        moved.all(|(vertex, &image)| {
            let (own, other) = (&self.neighbours[vertex], &self.neighbours[image as usize]);
            other.iter().for_each(|&neighbour| marks[neighbour as usize] = true);
            let keeps_edges = own.iter().all(|&neighbour| marks[images[neighbour as usize] as usize]);
            other.iter().for_each(|&neighbour| marks[neighbour as usize] = false);
            keeps_edges && own.len() == other.len() && self.labels[vertex] == self.labels[image as usize]
        })
    }
}

/// What each item and then each sum still asks for.
fn columns(problem: &Problem, taken: &[OptionId]) -> Vec<Column> {
    let items = problem.items().map(|item| problem.item(item));
    let items =
        items.map(|item| if item.primary { Column::Primary(item.low, item.high) } else { Column::Secondary });
    let sums = problem.sums().map(|sum| Column::Sum(problem.range(sum).low, problem.range(sum).high));
    let mut columns = items.chain(sums).collect_vec();
    for (number, value) in taken.iter().flat_map(|&option| terms(problem, option)) {
        match &mut columns[number] {
            Column::Primary(low, high) => (*low, *high) = (low.saturating_sub(1), *high - 1),
            Column::Secondary => {}
            Column::Sum(low, high) => (*low, *high) = (*low - value, *high - value),
        }
    }
    columns
}

/// By column. Each item's colours are numbered as they first appear, since their names do not count.
fn uses(problem: &Problem, options: &[OptionId]) -> Vec<Vec<Use>> {
    let items = problem.items().len();
    let (mut uses, mut colours) = (vec![Vec::new(); items + problem.sums().len()], vec![0; items]);
    let mut numbers = FxHashMap::default();
    for (vertex, &option) in (0..).zip(options) {
        for (column, mut value) in terms(problem, option) {
            if column < items && value != 0 {
                value = *numbers.entry((column, value)).or_insert_with(|| {
                    colours[column] += 1;
                    colours[column]
                });
            }
            uses[column].push((vertex, value));
        }
    }
    uses
}

/// An option's columns, each with its colour or amount. Adding 0 to a sum is the same as not naming it.
fn terms(problem: &Problem, option: OptionId) -> impl Iterator<Item = (usize, i64)> {
    let entries = problem.entries(option).iter().map(|entry| (entry.item.index(), entry.colour_code.into()));
    let amounts = problem.amounts(option).iter().filter(|amount| amount.value != 0);
    entries.chain(amounts.map(|amount| (problem.items().len() + amount.sum.index(), amount.value)))
}
