//! Questions about the smaller problems that a shortcut makes.

use crate::engine::{Flow, Visitor};
use crate::problem::{OptionId, Problem};
use crate::solver::context::Context;
use crate::solver::model::Posing;
use crate::solver::questions::{self, Question};
use crate::solver::report::Findings;
use crate::solver::watch::{CostStanding, Watcher};
use crate::solver::{Report, Settings, Stop};

/// A report does not say whose halt ended a search, so the halts of the watcher and of the visitor come beside it.
pub struct Reply {
    pub report: Report,
    pub watcher_flow: Flow,
    pub visitor_flow: Flow,
}

/// Asks a question about another problem, in the time that is left. Any proof is dropped, since it is of that problem.
pub fn pose(
    context: &mut Context,
    problem: &Problem,
    question: Question,
    settings: &Settings,
    mut watcher: Option<Watcher>,
    mut visitor: Option<Visitor>,
) -> Reply {
    let (mut watcher_flow, mut visitor_flow) = (Ok(()), Ok(()));
    let mut tell = |standing: &CostStanding| {
        let Some(watcher) = &mut watcher else { return Ok(()) };
        watcher(standing).inspect_err(|&halt| watcher_flow = Err(halt))
    };
    let mut show = |solution: &[OptionId]| {
        let Some(visitor) = &mut visitor else { return Ok(()) };
        visitor(solution).inspect_err(|&halt| visitor_flow = Err(halt))
    };
    let mut report = questions::answer_within(
        context,
        &Posing::new(problem, Some(&mut show)).watched_by(&mut tell),
        question,
        settings,
    );
    report.findings.proof = None;
    Reply { report, watcher_flow, visitor_flow }
}

/// Like [`pose`], for a caller that needs only the report.
pub fn ask(
    context: &mut Context,
    problem: &Problem,
    question: Question,
    settings: &Settings,
    visitor: Option<Visitor>,
) -> Report {
    pose(context, problem, question, settings, None, visitor).report
}

/// Visits the solutions of another problem. The watcher's halt is passed on, and the visitor's ends only this visit.
pub fn visit_watched(
    context: &mut Context,
    problem: &Problem,
    settings: &Settings,
    watcher: Watcher,
    visitor: Visitor,
) -> Flow<Report> {
    let reply = pose(context, problem, Question::Solutions, settings, Some(watcher), Some(visitor));
    reply.watcher_flow.map(|()| reply.report)
}

/// Passes on what stopped a question from outside. Else says whether it came to its end.
pub fn is_finished(findings: &Findings) -> Flow<bool> {
    match findings.stop {
        None => Ok(true),
        Some(Stop::Visitor) => Ok(false),
        Some(stop) => Err(stop.into()),
    }
}
