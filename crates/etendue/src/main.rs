//! The `etendue` command.

fn main() -> std::process::ExitCode {
    etendue::command::main(std::env::args_os()).into()
}
