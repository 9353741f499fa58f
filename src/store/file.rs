//! A file that one process at a time holds, and that is only ever replaced whole.
//!
//! The lock is on the file itself, so the system lifts it when its holder dies. Each new version is
//! locked before it takes the old one's place.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// More symbolic links than this are a loop, which opening the file then reports.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub struct HeldFile {
    /// With the links followed, so that they stay.
    path: PathBuf,
    /// `None` until the file exists.
    pub file: Option<File>,
}

impl HeldFile {
    /// Fails with [`ErrorKind::WouldBlock`] if another process holds the file.
    pub fn open(path: &Path) -> io::Result<Self> {
        let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        let links = std::iter::successors(Some(path.to_owned()), target);
        let path = links.take(MOST_LINKS).last().unwrap_or_default();
        loop {
            // Network file systems lock only what is open for writing.
            let file = match File::options().read(true).write(true).open(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self { path, file: None }),
                opened => opened?,
            };
            if holds(&file, &path)? {
                let held = Self { path, file: Some(file) };
                // A kill while saving may have left one.
                let _ = held.draft_path().and_then(fs::remove_file);
                return Ok(held);
            }
        }
    }

    /// Where the next version is written. There is one such name, so kills cannot leave many files.
    fn draft_path(&self) -> io::Result<PathBuf> {
        let mut name = self.path.file_name().ok_or(ErrorKind::InvalidFilename)?.to_owned();
        name.push(".gavotte-draft");
        Ok(self.path.with_file_name(name))
    }

    pub fn replace(&mut self, text: &str) -> io::Result<()> {
        let draft_path = self.draft_path()?;
        let mut draft = File::options().write(true).create(true).truncate(false).open(&draft_path)?;
        if !holds(&draft, &draft_path)? {
            return Err(ErrorKind::WouldBlock.into());
        }
        self.fill(&mut draft, text).and_then(|()| fs::rename(&draft_path, &self.path)).inspect_err(|_| {
            let _ = fs::remove_file(&draft_path);
        })?;
        self.file = Some(draft);
        self.sync_folder()
    }

    fn fill(&self, draft: &mut File, text: &str) -> io::Result<()> {
        match &self.file {
            Some(old) => draft.set_permissions(old.metadata()?.permissions())?,
            // Another process that found no file either has got ahead.
            None if self.path.exists() => return Err(ErrorKind::WouldBlock.into()),
            None => {}
        }
        draft.set_len(0)?;
        draft.write_all(text.as_bytes())?;
        draft.sync_all()
    }

    /// Without this, a power cut could undo the renaming. Only Unix opens a folder as a file.
    fn sync_folder(&self) -> io::Result<()> {
        if cfg!(unix) { File::open(self.path.with_file_name("."))?.sync_all() } else { Ok(()) }
    }
}

/// Locks a file, and says whether it is still the one at its path.
fn holds(file: &File, path: &Path) -> io::Result<bool> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(ErrorKind::WouldBlock.into()),
        // Some file systems have no locks, and a count must still be possible there.
        Ok(()) | Err(TryLockError::Error(_)) => {
            Ok(Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?))
        }
    }
}
