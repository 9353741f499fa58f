//! Where a file that is replaced whole really lies.

use std::path::{Path, PathBuf};

/// More symbolic links than this are a loop, which opening the file then reports.
const MOST_LINKS: usize = 40;

/// What a path's symbolic links lead to. Unlike `canonicalize`, it needs no file to be there yet.
pub fn behind_links(path: &Path) -> PathBuf {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), target).take(MOST_LINKS).last().unwrap_or_default()
}
