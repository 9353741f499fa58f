//! The names of columns and the labels of rows that mean something, in any letter case.

fn is_among(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// A unit may follow, as in `Cost (€)`.
pub fn is_cost(name: &str) -> bool {
    is_among(name.split(['(', '[']).next().unwrap_or_default().trim_end(), &["cost", "costs"])
}

/// Whether a first column of this name has labels, whatever they look like.
pub fn is_label(name: &str) -> bool {
    is_among(name, &["", "#", "label", "name", "option", "id"])
}

pub fn is_remark(name: &str) -> bool {
    name.starts_with('#') || is_among(name, &["id", "note", "notes", "comment", "comments"])
}

pub fn is_total(label: &str) -> bool {
    is_among(label.trim_end_matches(':'), &["total", "totals"])
}

/// Such a row is no option, but does not say which bound it gives.
pub fn is_vague_bound(label: &str) -> bool {
    let words = [
        "required",
        "requirement",
        "requirements",
        "need",
        "needs",
        "needed",
        "demand",
        "capacity",
        "limit",
        "target",
    ];
    is_among(label.trim_end_matches(':'), &words)
}

/// What a row gives that is no option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Low,
    High,
    Both,
}

impl Bound {
    pub fn of(label: &str) -> Option<Self> {
        match label.trim_end_matches([':', '.']) {
            label if is_among(label, &["min", "minimum", "at least"]) => Some(Self::Low),
            label if is_among(label, &["max", "maximum", "at most"]) => Some(Self::High),
            label if is_among(label, &["exactly"]) => Some(Self::Both),
            _ => None,
        }
    }
}
