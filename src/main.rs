//! The `gavotte` command.

fn main() -> std::process::ExitCode {
    gavotte::cli::main()
}
