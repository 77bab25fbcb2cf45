//! Runs the `decode` program as a user would.

// Each test program uses only some of this.
#![allow(dead_code)]

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The program, to be run in `folder` with all its streams piped.
pub fn program(folder: &Path, args: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_decode"));
    command.current_dir(folder).args(args).env_remove("CLICOLOR_FORCE").env_remove("KSPATH");
    command.env_remove("DECODE_PATH").env("XDG_CONFIG_HOME", folder.join(".config"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run(mut command: Command, input: &[u8]) -> Run {
    // Now and then, Wine fails to start a process.
    let mut child = command.spawn().or_else(|error| if cfg!(windows) { command.spawn() } else { Err(error) }).unwrap();
    // The program may end without reading its input.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().expect("no signal ends it"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// A temporary folder to run the program in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// How many files and folders it holds.
    pub fn count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        run(program(self.0.path(), args), b"")
    }
}

/// Runs a schema on the hex in its own `x-data`, with the options in its `x-args`.
pub fn print_case(path: &Path, format: &str) -> Run {
    let schema = fs::read_to_string(path).unwrap();
    let words = |key| schema.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default().split_whitespace();
    let digits: Vec<u8> = words("x-data:").flat_map(str::bytes).collect();
    let data: Vec<u8> =
        digits.chunks(2).map(|pair| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap()).collect();
    let mut args = vec!["--schema", path.file_name().unwrap().to_str().unwrap(), "--format", format, "-"];
    args.extend(words("x-args:"));
    run(program(path.parent().unwrap(), &args), &data)
}

/// A PNG file with rows of `width` pixels.
pub fn png(width: usize, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file
}
