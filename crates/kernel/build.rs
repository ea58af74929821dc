//! Tells the build script of etendue-cuda where this crate's source is, so that it can compile it for the GPU.

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::metadata=folder={}", std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets it"));
}
