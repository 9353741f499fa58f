//! A file that one process at a time holds, and that is only ever replaced whole.
//!
//! Some Windows volumes refuse to rename over an open file, so the lock is on an empty file beside it. The system lifts
//! the lock when its holder dies. Locks, permissions and syncs are used where the file system has them.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::paths::behind_links;
/// The codes for "not supported" that `std` gives no kind: Windows's 1 and 50, and Apple's `ENOTTY` and `ENOTSUP`.
const UNSUPPORTED: &[i32] = match () {
    () if cfg!(windows) => &[1, 50],
    () if cfg!(target_vendor = "apple") => &[25, 45],
    () => &[],
};

#[derive(Debug)]
pub struct HeldFile {
    /// With the links followed, so that they stay.
    path: PathBuf,
    /// Where the next version is written. There is one such name, so kills cannot leave many files.
    draft: PathBuf,
    /// `None` in a folder that cannot be written, where the file can still be read.
    _lock: Option<Lock>,
}

impl HeldFile {
    /// Fails with [`ErrorKind::WouldBlock`] if another process holds the file.
    pub fn hold(path: &Path) -> io::Result<Self> {
        let path = behind_links(path);
        let name = path.file_name().ok_or(ErrorKind::InvalidFilename)?;
        let [draft, lock_path] = [".gavotte-draft", ".gavotte-lock"].map(|ending| {
            let mut name = name.to_owned();
            name.push(ending);
            path.with_file_name(name)
        });
        let is_read_only = |error: &io::Error| {
            matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
        };
        let lock = match Lock::take(&lock_path) {
            Err(error) if is_read_only(&error) && !lock_path.exists() => None,
            lock => Some(lock?),
        };
        // A kill while saving may have left one.
        let _ = fs::remove_file(&draft);
        Ok(Self { path, draft, _lock: lock })
    }

    /// `None` if it does not exist yet. It must be closed again before it is replaced.
    pub fn open(&self) -> io::Result<Option<File>> {
        // Renaming would replace even a file that its owner has protected from writing.
        match File::options().read(true).write(true).open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some),
        }
    }

    pub fn replace(&self, text: &str) -> io::Result<()> {
        self.write_draft(text).and_then(|()| fs::rename(&self.draft, &self.path)).inspect_err(|_| {
            let _ = fs::remove_file(&self.draft);
        })?;
        // Without this, a power cut could undo the renaming. Only Unix opens a folder as a file.
        if cfg!(unix) {
            unless_refused(File::open(self.path.with_file_name(".")).and_then(|folder| folder.sync_all()))?;
        }
        Ok(())
    }

    fn write_draft(&self, text: &str) -> io::Result<()> {
        let mut draft = File::create(&self.draft)?;
        if let Ok(old) = fs::metadata(&self.path) {
            unless_refused(draft.set_permissions(old.permissions()))?;
        }
        draft.write_all(text.as_bytes())?;
        unless_refused(draft.sync_all())?;
        drop(draft);
        // Without a sync, a share reports a full disk only on closing, and `std` drops that error.
        let is_whole = fs::metadata(&self.draft)?.len() == text.len() as u64;
        if is_whole { Ok(()) } else { Err(io::Error::other("only a part of it reached the disk")) }
    }
}

/// Passes over a step that the file system does not offer, but not over one that failed.
fn unless_refused(outcome: io::Result<()>) -> io::Result<()> {
    let is_refusal = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput | ErrorKind::PermissionDenied)
            || error.raw_os_error().is_some_and(|code| UNSUPPORTED.contains(&code))
    };
    outcome.or_else(|error| if is_refusal(&error) { Ok(()) } else { Err(error) })
}

/// A locked file, which is removed before it is unlocked.
#[derive(Debug)]
struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    fn take(path: &Path) -> io::Result<Self> {
        loop {
            // Network file systems lock only what is open for writing.
            let file = File::options().write(true).create(true).truncate(false).open(path)?;
            let is_held = match file.try_lock() {
                // Its last holder may have removed it since it was opened.
                Ok(()) => match Handle::from_path(path) {
                    Err(error) if error.kind() == ErrorKind::NotFound => false,
                    at_path => at_path? == Handle::from_file(file.try_clone()?)?,
                },
                Err(TryLockError::WouldBlock) => return Err(ErrorKind::WouldBlock.into()),
                // Some file systems have no locks, and a count must still be possible there.
                Err(TryLockError::Error(_)) => true,
            };
            if is_held {
                return Ok(Self { path: path.to_owned(), _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_refused_step_is_passed_over_and_a_failed_one_is_not() {
        let is_passed = |code| unless_refused(Err(io::Error::from_raw_os_error(code))).is_ok();
        let (eperm, eio, einval, enospc, enosys, enotsup, edquot) = (1, 5, 22, 28, 38, 95, 122);
        assert_eq!([eperm, einval, enosys, enotsup].map(is_passed), [true; 4]);
        assert_eq!([eio, enospc, edquot].map(is_passed), [false; 3]);
    }

    #[test]
    fn a_file_has_one_holder_who_does_not_keep_it_open() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().canonicalize().unwrap().join("state");
        let held = HeldFile::hold(&path).unwrap();
        for text in ["first", "second"] {
            assert_eq!(HeldFile::hold(&path).unwrap_err().kind(), ErrorKind::WouldBlock);
            held.replace(text).unwrap();
            let mut open =
                fs::read_dir("/proc/self/fd").unwrap().flatten().flat_map(|fd| fd.path().read_link());
            assert!(!open.any(|file| file == path));
        }
        drop(held);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(
            io::read_to_string(HeldFile::hold(&path).unwrap().open().unwrap().unwrap()).unwrap(),
            "second"
        );
    }

    #[test]
    fn a_failed_write_is_an_error_and_leaves_the_last_version() {
        let folder = tempfile::tempdir().unwrap();
        let held = HeldFile::hold(&folder.path().join("state")).unwrap();
        held.replace("first").unwrap();
        fs::create_dir(&held.draft).unwrap();
        assert!(held.replace("second").is_err());
        assert_eq!(fs::read_to_string(&held.path).unwrap(), "first");
    }
}
