//! Makes the GPU code if it is wanted and can be made, and otherwise records why not. docs/gpu.md has the switches.

mod compile;
mod split;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match modules().and_then(|code| Ok(fs::write(variable("OUT_DIR").join("modules.rs"), code)?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            println!("cargo::error=cannot build the GPU code: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The value of `MODULES`, as Rust.
fn modules() -> Result<String> {
    println!("cargo::rerun-if-env-changed=ETENDUE_GPU");
    let absent = |reason: &str, was_wanted| format!("Err(Absence {{ reason: {reason:?}, was_wanted: {was_wanted} }})");
    let make = || split::into_modules(&compile::ptx()?);
    let has_drivers = matches!(env::var("CARGO_CFG_TARGET_OS")?.as_str(), "linux" | "windows");
    Ok(match &*env::var_os("ETENDUE_GPU").unwrap_or_default().to_string_lossy() {
        "on" => make()?,
        "off" => absent("it was built with ETENDUE_GPU=off", false),
        "auto" | "" if !has_drivers => absent("NVIDIA has no driver for this system", false),
        "auto" | "" if env::var("PROFILE")? != "release" => {
            absent("a debug build makes it only with ETENDUE_GPU=on", false)
        }
        "auto" | "" => make().unwrap_or_else(|reason| {
            println!("cargo::warning=this build has no GPU code, and renders on the CPU only: {reason}");
            absent(&reason.to_string(), true)
        }),
        other => return Err(format!("ETENDUE_GPU must be on, off or auto, not {other:?}").into()),
    })
}

fn variable(name: &str) -> PathBuf {
    env::var_os(name).expect("cargo sets it for build scripts").into()
}
