//! With the `cuda` feature, compiles the kernel to PTX, a file for each entry point, which the library embeds.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const TARGET: &str = "nvptx64-nvidia-cuda";

/// The most registers for entry points whose rare cases would otherwise halve the threads that a card can hold.
const REGISTER_LIMITS: [(&str, u32); 4] =
    [("find_hits", 80), ("test_shadows", 80), ("shade_ordinary", 128), ("shade", 168)];

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=build.rs");
    match env::var_os("CARGO_FEATURE_CUDA").map_or(Ok(()), |_| compile()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            println!("cargo::error={error}");
            ExitCode::FAILURE
        }
    }
}

fn variable(name: &str) -> PathBuf {
    env::var_os(name).expect("cargo sets it for build scripts").into()
}

fn compile() -> Result<(), Box<dyn std::error::Error>> {
    let (crates, out) = (variable("CARGO_MANIFEST_DIR").join(".."), variable("OUT_DIR"));
    for source in ["kernel/src", "kernel/Cargo.toml", "cuda/src", "cuda/Cargo.toml", "cuda/Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", crates.join(source).display());
    }
    println!("cargo::rerun-if-env-changed=RUST_SRC_PATH");
    let library = standard_library()?;

    // Builds that differ only on the host, such as clippy's, can share this folder and with it minutes of work.
    let work = env::var_os("ETENDUE_PTX_DIR").map_or(out.join("ptx"), PathBuf::from);
    let (ptx, mut cargo) = (work.join("kernel.ptx"), Command::new(variable("CARGO")));
    cargo
        .args(["rustc", "--release", "--locked", "--target", TARGET, "-Zbuild-std=core", "--manifest-path"])
        .arg(crates.join("cuda/Cargo.toml"))
        .arg("--target-dir")
        .arg(&work)
        // Without these, nothing is fused and every division is the slow exact one.
        .args(["--", "-Cllvm-args=--nvptx-fma-level=2", "-Cllvm-args=--nvptx-prec-divf32=1"])
        .arg(format!("--emit=asm={}", ptx.display()))
        // The GPU target and building `core` are unstable, and this allows them on a stable compiler.
        .env("RUSTC_BOOTSTRAP", "1")
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", library)
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=sm_75")
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !cargo.status()?.success() {
        return Err("the kernel did not compile for the GPU".into());
    }

    split(&fs::read_to_string(ptx)?, &out)
}

/// Makes a module of each entry point, so that a driver compiles only those that a render uses.
fn split(code: &str, out: &Path) -> Result<(), Box<dyn std::error::Error>> {
    const ENTRY: &str = ".visible .entry ";
    let mut pieces = code.split(ENTRY);
    let prelude = pieces.next().unwrap_or_default();
    for entry in pieces {
        let (signature, body) = entry.split_once('{').ok_or("an entry point has no body")?;
        let name = signature.split('(').next().unwrap_or_default();
        // Rust has no attribute for it, so it goes in after the parameters.
        let limit = REGISTER_LIMITS.iter().find(|limit| limit.0 == name);
        let limit = limit.map_or(String::new(), |(_, registers)| format!(".maxnreg {registers}\n"));
        fs::write(out.join(format!("{name}.entry.ptx")), format!("{prelude}{ENTRY}{signature}{limit}{{{body}"))?;
    }
    Ok(())
}

/// The folder with the standard library's source.
fn standard_library() -> Result<PathBuf, Box<dyn std::error::Error>> {
    let sysroot = String::from_utf8(Command::new(variable("RUSTC")).args(["--print", "sysroot"]).output()?.stdout)?;
    let installed = Path::new(sysroot.trim()).join("lib/rustlib/src/rust/library");
    let library = env::var_os("RUST_SRC_PATH").map_or(installed, PathBuf::from);
    if !library.join("Cargo.lock").is_file() {
        return Err(
            "the `cuda` feature needs the standard library's source: run `rustup component add rust-src`".into()
        );
    }
    Ok(library)
}
