//! `etendue completions`.

use clap_complete::Shell;

use crate::command::console;
use crate::command::failure::Failure;

pub fn run(shell: Shell, mut command: clap::Command) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "etendue", &mut script);
    console::result(String::from_utf8_lossy(&script).trim_end())
}
