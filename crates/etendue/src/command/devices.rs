//! `etendue devices`.

use crate::command::console;
use crate::command::failure::Failure;

pub fn run() -> Result<(), Failure> {
    let line = |device: crate::DeviceInfo| {
        format!("{:<5} {}{}", device.kind, if device.usable { "" } else { "not usable: " }, device.description)
    };
    console::result(&crate::devices().into_iter().map(line).collect::<Vec<_>>().join("\n"))
}
