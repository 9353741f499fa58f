//! What a kind of puzzle tells the solver. It offers searches of its own; the solver chooses.

use std::cell::{OnceCell, RefCell};

use super::report::Findings;
use super::watch::{CostStanding, Watcher};
use crate::count::Count;
use crate::engine::dense;
use crate::engine::{Budgeted, Flow, Run, Visitor};
use crate::problem::fields::Fields;
use crate::problem::{Assumptions, OptionId, Problem};
use crate::split::{Cube, Divisible, Shard};

/// A kind of puzzle that a [`Solver`](crate::Solver) takes: a [`Problem`], a [`Board`](crate::domino::Board), a
/// [`Grid`](crate::digits::Grid) or a [`Packing`](crate::packing::Packing). It cannot be implemented outside this crate.
pub trait Model: Clone + Send + Sync + 'static {
    /// A solution is a list of these: options in ascending order, or bones, digits or pieces in reading order.
    type Part: Clone + Send + 'static;

    #[doc(hidden)]
    fn matrix(&self) -> impl Matrix<Self::Part>;

    /// Whether a glance shows that there is no solution. A search might never find that out.
    #[doc(hidden)]
    fn is_refuted(&self) -> bool {
        false
    }

    /// Plain backtracking on the puzzle itself.
    #[doc(hidden)]
    fn backtracker(&self) -> Option<Box<dyn Backtracker<Self::Part> + '_>> {
        None
    }

    /// Whether its backtracker is done before the matrix could even be built.
    #[doc(hidden)]
    fn is_tiny(&self) -> bool {
        false
    }

    /// The same question as one about a small matrix that outlives it.
    #[doc(hidden)]
    fn in_fields(&self, _assumptions: &Assumptions) -> Option<InFields<'_, Self::Part>> {
        None
    }

    /// False if its matrix would take too long to build for a look that is not needed.
    #[doc(hidden)]
    fn is_cheap_to_encode(&self) -> bool {
        true
    }

    #[doc(hidden)]
    fn own_count(&self) -> Option<&dyn OwnCount> {
        None
    }
}

pub trait Decode<Part> {
    /// Replaces `parts` by the solution that these options, in any order, stand for.
    fn decode_into(&self, options: &[OptionId], parts: &mut Vec<Part>);
}

pub trait Matrix<Part>: Decode<Part> {
    fn problem(&self) -> &Problem;

    /// The turns and reflections that keep the puzzle, the identity too, each as the image of every option.
    /// An option without an image is in no solution. `None` if the symmetries are those of the matrix.
    fn motions(&self) -> Option<Vec<Vec<Option<OptionId>>>> {
        None
    }
}

pub trait Backtracker<Part>: Decode<Part> {
    fn search(&self, run: &mut Run) -> Budgeted;
}

/// Assumptions about a matrix that has [`Fields`].
pub struct InFields<'a, Part> {
    pub fields: &'a Fields,
    pub with: Vec<OptionId>,
    pub without: Vec<OptionId>,
    pub decoder: &'a dyn Decode<Part>,
}

/// A way to count that is far faster than the matrix. Stored files hold its cubes.
pub trait OwnCount: Sync {
    fn method(&self) -> &'static str;

    /// Says exactly what is counted, for stored files to be known by.
    fn stored_name(&self) -> String;

    /// Whether a cube from a file is one of its own.
    fn accepts(&self, cube: &Cube) -> bool;

    /// One shard of the count, for threads that may each use this many bytes.
    fn divisible(&self, shard: Shard, bytes: usize) -> Box<dyn Divisible + '_>;
}

impl Model for Problem {
    type Part = OptionId;

    fn matrix(&self) -> impl Matrix<OptionId> {
        self
    }

    /// A problem that is asked without assumptions is seldom asked again.
    fn in_fields(&self, assumptions: &Assumptions) -> Option<InFields<'_, OptionId>> {
        let fields = (!assumptions.is_empty()).then(|| self.fields())??;
        let [with, without] =
            [&assumptions.with, &assumptions.without].map(|set| set.iter().copied().collect());
        Some(InFields { fields, with, without, decoder: self })
    }
}

impl Decode<OptionId> for &Problem {
    fn decode_into(&self, options: &[OptionId], parts: &mut Vec<OptionId>) {
        Problem::decode_into(self, options, parts);
    }
}

impl Decode<OptionId> for Problem {
    fn decode_into(&self, options: &[OptionId], parts: &mut Vec<OptionId>) {
        options.clone_into(parts);
        parts.sort_unstable();
    }
}

impl Matrix<OptionId> for &Problem {
    fn problem(&self) -> &Problem {
        self
    }
}

pub(super) type PartVisitor<'a, Part> = &'a mut dyn FnMut(&[Part]) -> Flow;
pub(super) type Search<'a> = &'a mut dyn FnMut(&mut Run) -> Budgeted;
pub(super) type Attempt<'a> = &'a mut dyn FnMut(Search, Visitor) -> Option<Findings>;

/// A [`Model`] and the visitor of its solutions, without their types, so that the solver is compiled once for all kinds.
pub(super) trait Posed {
    fn is_refuted(&self) -> bool;
    fn is_tiny(&self) -> bool;
    fn is_cheap_to_encode(&self) -> bool;
    fn own_count(&self) -> Option<&dyn OwnCount>;
    /// The first call of this or of the next two encodes the puzzle.
    fn problem(&self) -> &Problem;
    fn motions(&self) -> Option<Vec<Vec<Option<OptionId>>>>;
    /// Shows the visitor the solution that these options stand for.
    fn show(&self, options: &[OptionId]) -> Flow;
    /// Tells the watcher, if there is one.
    fn tell(&self, standing: &CostStanding) -> Flow;
    /// Notes the size of the class of the solutions that are shown from now on.
    fn tell_orbit(&self, orbit: Option<Count>);
    /// If there is a backtracker, gives `work` its search and a visitor for what that finds.
    fn with_backtracker(&self, work: &mut dyn FnMut(Search, Visitor) -> Findings) -> Option<Findings>;
    /// The same for a search in bit fields, which `work` may give up.
    fn with_fields(&self, assumptions: &Assumptions, work: Attempt) -> Option<Findings>;
}

pub(super) struct Posing<'a, M: Model> {
    puzzle: &'a M,
    matrix: OnceCell<Box<dyn Matrix<M::Part> + 'a>>,
    visitor: Option<RefCell<PartVisitor<'a, M::Part>>>,
    watcher: Option<RefCell<Watcher<'a>>>,
    orbit: Option<&'a RefCell<Option<Count>>>,
    /// The solution that it is being shown.
    parts: RefCell<Vec<M::Part>>,
}

impl<'a, M: Model> Posing<'a, M> {
    pub fn new(puzzle: &'a M, visitor: Option<PartVisitor<'a, M::Part>>) -> Self {
        Self {
            puzzle,
            matrix: OnceCell::new(),
            visitor: visitor.map(RefCell::new),
            watcher: None,
            orbit: None,
            parts: RefCell::default(),
        }
    }

    pub fn watched_by(self, watcher: Watcher<'a>) -> Self {
        Self { watcher: Some(RefCell::new(watcher)), ..self }
    }

    pub fn noting_orbits_in(self, orbit: &'a RefCell<Option<Count>>) -> Self {
        Self { orbit: Some(orbit), ..self }
    }

    fn matrix(&self) -> &dyn Matrix<M::Part> {
        &**self.matrix.get_or_init(|| Box::new(self.puzzle.matrix()))
    }

    fn show_decoded(&self, decoder: &dyn Decode<M::Part>, options: &[OptionId]) -> Flow {
        let Some(visitor) = &self.visitor else { return Ok(()) };
        let parts = &mut *self.parts.borrow_mut();
        decoder.decode_into(options, parts);
        visitor.borrow_mut()(parts)
    }
}

impl<M: Model> Posed for Posing<'_, M> {
    fn is_refuted(&self) -> bool {
        self.puzzle.is_refuted()
    }

    fn is_tiny(&self) -> bool {
        self.puzzle.is_tiny()
    }

    fn is_cheap_to_encode(&self) -> bool {
        self.puzzle.is_cheap_to_encode()
    }

    fn own_count(&self) -> Option<&dyn OwnCount> {
        self.puzzle.own_count()
    }

    fn problem(&self) -> &Problem {
        self.matrix().problem()
    }

    fn motions(&self) -> Option<Vec<Vec<Option<OptionId>>>> {
        self.matrix().motions()
    }

    fn show(&self, options: &[OptionId]) -> Flow {
        self.show_decoded(self.matrix(), options)
    }

    fn tell(&self, standing: &CostStanding) -> Flow {
        self.watcher.as_ref().map_or(Ok(()), |watcher| watcher.borrow_mut()(standing))
    }

    fn tell_orbit(&self, orbit: Option<Count>) {
        if let Some(noted) = self.orbit {
            noted.replace(orbit);
        }
    }

    fn with_backtracker(&self, work: &mut dyn FnMut(Search, Visitor) -> Findings) -> Option<Findings> {
        let backtracker = self.puzzle.backtracker()?;
        Some(work(&mut |run| backtracker.search(run), &mut |moves| self.show_decoded(&*backtracker, moves)))
    }

    fn with_fields(&self, assumptions: &Assumptions, work: Attempt) -> Option<Findings> {
        let InFields { fields, with, without, decoder } = self.puzzle.in_fields(assumptions)?;
        let search: Search = &mut |run| dense::fields::search(fields, &with, &without, run);
        work(search, &mut |options| self.show_decoded(decoder, options))
    }
}
