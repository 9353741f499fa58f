//! No bytes may make a reader panic. The first byte picks the reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gavotte::cli::fuzz::read(bytes));
