//! The file of a certificate. A proof is written to a draft beside it, and takes the file's name only once it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::log::OPENING;
use crate::error::{Error, Result};
use crate::paths::behind_links;

pub struct Destination {
    /// As the user gave it.
    path: PathBuf,
}

/// It is removed when it is dropped.
pub struct Draft<'a> {
    destination: &'a Destination,
    file: File,
    /// Its own path and the one that it will take. `None` for a pipe or a device, which is written directly.
    paths: Option<(PathBuf, PathBuf)>,
}

impl Destination {
    /// Fails if a proof could not be written there now.
    pub fn new(path: &Path) -> Result<Self> {
        let destination = Self { path: path.to_owned() };
        // The reader of a pipe would take a trial for the proof.
        if !destination.is_stream() {
            destination.draft()?;
        }
        Ok(destination)
    }

    fn is_stream(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    pub(super) fn draft(&self) -> Result<Draft<'_>> {
        if self.is_stream() {
            let file = File::options().write(true).open(&self.path).map_err(|error| self.failure(&error))?;
            return Ok(Draft { destination: self, file, paths: None });
        }
        self.check_replaceable()?;
        // A link stays, and its target is replaced.
        let target = behind_links(&self.path);
        let (file, own) = new_file_beside(&target).map_err(|error| self.failure(&error))?;
        Ok(Draft { destination: self, file, paths: Some((own, target)) })
    }

    /// A slip on the command line must not cost the user a puzzle, or any other file.
    fn check_replaceable(&self) -> Result<()> {
        let mut start = Vec::new();
        // Renaming would replace even a file that its owner has protected from writing.
        let opened = File::options().read(true).write(true).open(&self.path);
        match opened.and_then(|file| file.take(OPENING.len() as u64).read_to_end(&mut start)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(self.failure(&error)),
            _ if start.is_empty() || start == OPENING.as_bytes() => Ok(()),
            _ => Err(Error::unwritten(
                format!("{} exists and is not a certificate, so it is not replaced", self.path.display()),
                "give the certificate another name",
            )),
        }
    }

    pub(super) fn failure(&self, error: &io::Error) -> Error {
        Error::unwritten(
            format!("the certificate cannot be written to {}: {error}", self.path.display()),
            "name a file in a folder that can be written and has room",
        )
    }
}

/// Runs that write to one path at the same time each get a draft of their own.
fn new_file_beside(target: &Path) -> io::Result<(File, PathBuf)> {
    let is_folder = target
        .as_os_str()
        .as_encoded_bytes()
        .last()
        .is_some_and(|&last| std::path::is_separator(last.into()));
    let name = target.file_name().filter(|_| !is_folder).ok_or(ErrorKind::InvalidFilename)?;
    let mut number = 0;
    loop {
        number += 1;
        let mut name = name.to_owned();
        name.push(format!(".unfinished-{number}"));
        let path = target.with_file_name(name);
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return Ok((created?, path)),
        }
    }
}

impl Draft<'_> {
    pub fn publish(mut self) -> Result<()> {
        let Some((own, target)) = &self.paths else { return Ok(()) };
        // Some file systems report a full disk only now, and some cannot sync at all.
        let synced = self.file.sync_all().or_else(|error| match error.kind() {
            ErrorKind::Unsupported | ErrorKind::InvalidInput => Ok(()),
            _ => Err(error),
        });
        // A search may take days, and another file may have come meanwhile.
        self.destination.check_replaceable()?;
        synced.and_then(|()| fs::rename(own, target)).map_err(|error| self.destination.failure(&error))?;
        self.paths = None;
        Ok(())
    }
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        if let Some((own, _)) = &self.paths {
            let _ = fs::remove_file(own);
        }
    }
}
