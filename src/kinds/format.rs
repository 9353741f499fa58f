//! What the registry knows of a format, and how a file's format is told.

use std::path::Path;
use std::str::FromStr;

use super::{Format, Reader, Sink};
use crate::error::{Error, Result};
use crate::text::Input;
use crate::text::words::named;

/// How the files of one format are named, recognised and read.
pub struct Syntax {
    /// As `--input` takes it.
    pub name: &'static str,
    /// What one file holds, to follow "put in".
    pub content: &'static str,
    pub extension: Option<&'static str>,
    /// Whether a file looks like this. It only peeks, and no further than it must, so that pipes still stream.
    pub recognises: fn(&mut Input, &Reader) -> Result<bool>,
    /// Whether it can be nothing else. This is asked of every format first.
    pub is_unmistakable: fn(&mut Input) -> Result<bool>,
    /// Added to the remedy of each error, if the format was guessed from the content.
    pub if_misread: Option<&'static str>,
    /// Whether it leaves open how often the items are covered.
    pub takes_cover: bool,
    /// Whether its cells may have labels.
    pub takes_leave: bool,
    /// The reader's format is `None` if this one was guessed from the content.
    pub read: fn(&mut Input, &Reader, Sink) -> Result<()>,
}

impl Syntax {
    /// Of a format that is read only when it is named.
    pub const fn new(
        name: &'static str,
        content: &'static str,
        read: fn(&mut Input, &Reader, Sink) -> Result<()>,
    ) -> Self {
        Self {
            name,
            content,
            extension: None,
            recognises: |_, _| Ok(false),
            is_unmistakable: |_| Ok(false),
            if_misread: None,
            takes_cover: false,
            takes_leave: false,
            read,
        }
    }
}

impl Format {
    /// As `--input` takes it, and `parse`.
    pub fn name(self) -> &'static str {
        self.syntax().name
    }

    /// What a file of this format holds, in a few words.
    pub fn description(self) -> &'static str {
        self.syntax().content
    }

    /// The format that a file's extension stands for, if any does. A `.gz` after it is passed over.
    pub fn of_extension(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        let is_packed = path.extension()?.eq_ignore_ascii_case("gz");
        let extension = if is_packed { Path::new(path.file_stem()?) } else { path }.extension()?;
        let has_it =
            |format: &Self| format.syntax().extension.is_some_and(|own| extension.eq_ignore_ascii_case(own));
        Self::ALL.iter().copied().find(has_it)
    }

    pub(super) fn of_content(input: &mut Input, reader: &Reader) -> Result<Self> {
        for &format in Self::ALL {
            if (format.syntax().is_unmistakable)(input)? {
                return Ok(format);
            }
        }
        for &format in Self::ALL {
            if (format.syntax().recognises)(input, reader)? {
                return Ok(format);
            }
        }
        Ok(Self::Grid)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        named(name, Self::ALL, Self::name)
    }
}
