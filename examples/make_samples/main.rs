//! Writes the sample files in `examples/data`: `cargo run --example make_samples [FOLDER]`.
//!
//! It does not use the library, so the samples are an independent check on the schemas.

mod bundle;
mod genesys;
mod rom;
mod sadx;
mod texture;
mod torch;
mod vfx;
mod wad;
mod writer;
mod zoo;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A path within the folder, and the file's bytes.
type Sample = (&'static str, Vec<u8>);

fn main() -> io::Result<()> {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data");
    let folder = env::args_os().nth(1).map_or_else(default, PathBuf::from);
    let families = [
        bundle::samples,
        genesys::samples,
        rom::samples,
        sadx::samples,
        texture::samples,
        torch::samples,
        vfx::samples,
        wad::samples,
        zoo::samples,
    ];
    for (name, bytes) in families.into_iter().flat_map(|samples| samples()) {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        fs::write(path, &bytes)?;
        println!("{:>6} {name}", bytes.len());
    }
    Ok(())
}
