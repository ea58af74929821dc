//! Compiles this crate and the kernel to PTX, by a second cargo in a workspace that is made for it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use toml_writer::ToTomlValue;

use crate::{Result, variable};

/// It names every setting that a user's own release profile could otherwise change.
const PROFILE: &str = r#"
[profile.gpu]
inherits = "release"
opt-level = 3
lto = "fat"
panic = "abort"
codegen-units = 1
debug = false
debug-assertions = false
overflow-checks = false
incremental = false
"#;

pub fn ptx() -> Result<String> {
    let (own, kernel) = (variable("CARGO_MANIFEST_DIR"), variable("DEP_ETENDUE_KERNEL_FOLDER"));
    // A change to the kernel comes by way of its build script.
    println!("cargo::rerun-if-changed=src");
    let workspace = Workspace::new(&own, &kernel)?;
    let Some(shared) = env::var_os("ETENDUE_PTX_DIR").map(PathBuf::from) else { return workspace.compile() };

    // Copies of one source, in whatever folder, share minutes of work.
    let mut hasher = DefaultHasher::new();
    rustc(&["--version"])?.hash(&mut hasher);
    for input in [own.join("src"), own.join("build"), kernel.join("src"), workspace.folder.join("Cargo.lock")] {
        hash_content(&input, &mut hasher)?;
    }
    let kept = shared.join(format!("{:016x}.ptx", hasher.finish()));
    if !kept.is_file() {
        let draft = kept.with_extension(process::id().to_string());
        fs::create_dir_all(shared)?;
        fs::write(&draft, workspace.compile()?)?;
        fs::rename(draft, &kept)?;
    }
    Ok(fs::read_to_string(kept)?)
}

struct Workspace {
    folder: PathBuf,
    standard_library: PathBuf,
}

impl Workspace {
    fn new(own: &Path, kernel: &Path) -> Result<Self> {
        let workspace = Self { folder: variable("OUT_DIR").join("gpu"), standard_library: standard_library()? };
        let quoted = |path: &Path| path.to_string_lossy().to_toml_value();
        let manifest = format!(
            "package = {{ name = 'etendue-cuda', edition = '2024' }}\n\
             lib = {{ path = {}, crate-type = ['staticlib'] }}\n\
             dependencies.etendue-kernel.path = {}\n\
             [workspace]\n{PROFILE}",
            quoted(&own.join("src/lib.rs")),
            quoted(kernel),
        );
        fs::create_dir_all(&workspace.folder)?;
        fs::write(workspace.folder.join("Cargo.toml"), manifest)?;
        // The versions that were tested: a package has a lock of its own, and a checkout has one above.
        if let Some(lock) = own.ancestors().map(|folder| folder.join("Cargo.lock")).find(|lock| lock.is_file()) {
            fs::write(workspace.folder.join("Cargo.lock"), fs::read(lock)?)?;
        }
        run(workspace.cargo("update").arg("--workspace"))?;
        Ok(workspace)
    }

    fn compile(&self) -> Result<String> {
        let ptx = self.folder.join("kernel.ptx");
        let mut cargo = self.cargo("rustc");
        cargo
            .args(["--profile=gpu", "--target=nvptx64-nvidia-cuda", "-Zbuild-std=core"])
            // Without these, nothing is fused and every division is the slow exact one.
            .args(["--", "-Cllvm-args=--nvptx-fma-level=2", "-Cllvm-args=--nvptx-prec-divf32=1"])
            .arg(format!("--emit=asm={}", ptx.display()))
            // The GPU target and building `core` are unstable, and this allows them on a stable compiler.
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", &self.standard_library)
            .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=sm_75");
        run(&mut cargo)?;
        Ok(fs::read_to_string(ptx)?)
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let (mut cargo, target) = (Command::new(variable("CARGO")), self.folder.join("target"));
        cargo.args([subcommand, "--color=never", "--manifest-path"]).arg(self.folder.join("Cargo.toml"));
        // The first cargo holds the lock of whatever folders the user has named.
        cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
        cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
        cargo
    }
}

fn run(cargo: &mut Command) -> Result<()> {
    let output = cargo.output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    eprint!("{log}");
    if output.status.success() {
        return Ok(());
    }
    let error = log.lines().find(|line| line.starts_with("error")).unwrap_or("no message");
    Err(format!("the kernel did not compile for the GPU ({error}); ETENDUE_GPU=on shows all of that").into())
}

fn rustc(arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8(Command::new(variable("RUSTC")).args(arguments).output()?.stdout)?.trim().to_owned())
}

/// The folder with the standard library's source.
fn standard_library() -> Result<PathBuf> {
    let rustlib = Path::new(&rustc(&["--print", "sysroot"])?).join("lib/rustlib");
    println!("cargo::rerun-if-env-changed=RUST_SRC_PATH");
    // rustup lists its components here. Watching a file that does not exist would make every build a new one.
    if rustlib.join("components").is_file() {
        println!("cargo::rerun-if-changed={}", rustlib.join("components").display());
    }
    let (library, remedy) = match env::var_os("RUST_SRC_PATH") {
        Some(folder) => (PathBuf::from(folder), "correct RUST_SRC_PATH"),
        None => (rustlib.join("src/rust/library"), "run `rustup component add rust-src`"),
    };
    if !library.join("Cargo.lock").is_file() {
        return Err(format!("the source of Rust's standard library was not found; {remedy}, and build again").into());
    }
    Ok(library)
}

fn hash_content(path: &Path, hasher: &mut DefaultHasher) -> Result<()> {
    path.file_name().hash(hasher);
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_content(entry, hasher))
}
