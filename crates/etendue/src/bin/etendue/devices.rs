//! `etendue devices`.

use crate::console;
use crate::failure::Failure;

pub fn run() -> Result<(), Failure> {
    let line = |device: etendue::DeviceInfo| {
        format!("{:<5} {}{}", device.kind, if device.usable { "" } else { "not usable: " }, device.description)
    };
    console::result(&etendue::devices().into_iter().map(line).collect::<Vec<_>>().join("\n"))
}
