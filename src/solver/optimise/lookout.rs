//! Ends branch and bound before its first solution, if there is a shortcut or if the effort is spent.

use crate::engine::{Flow, Halt};
use crate::solver::context::Context;
use crate::solver::root::Root;
use crate::solver::shortcuts::Shortcut;
use crate::solver::{Engine, Settings};

const ROOTS_BEFORE_SEPARATING: u64 = 8;

pub enum Exit {
    Shortcut(Shortcut),
    EffortSpent,
}

#[derive(Default)]
pub struct Lookout {
    has_looked_for_certain: bool,
    /// The steps at which to look for a separator, until that has been done.
    separator: Option<u64>,
    pub exit: Option<Exit>,
}

impl Lookout {
    /// Is told that the root's relaxation has taken so many steps. A problem that needs little more than that is easy
    /// however long it takes, and cases would only multiply the work.
    pub fn note_root(&mut self, steps: u64, root: &Root, settings: &Settings) {
        self.separator =
            Some(Shortcut::steps_before_separating(root, settings).max(ROOTS_BEFORE_SEPARATING * steps));
    }

    /// Halts the search, which has taken so many steps, once it has an exit.
    pub fn look(&mut self, context: &mut Context, root: &Root, steps: u64) -> Flow {
        if !std::mem::replace(&mut self.has_looked_for_certain, true) {
            self.exit = Shortcut::certain(context, root, true).map(Exit::Shortcut);
        }
        if self.exit.is_none()
            && context.settings.engine == Engine::Auto
            && steps >= context.settings.effort.most_steps()
        {
            self.exit = Some(Exit::EffortSpent);
        }
        if self.exit.is_none() && self.separator.take_if(|due| steps >= *due).is_some() {
            self.exit = Shortcut::by_separator(context, root, true)?.map(Exit::Shortcut);
        }
        if self.exit.is_some() { Err(Halt::Enough) } else { Ok(()) }
    }
}
