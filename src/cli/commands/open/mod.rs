//! `decode open`: serves the live page for one file, until it is interrupted.
//!
//! `http` takes the page's requests. Those that read go to the `queries` of a `revision`, which is the file as it was
//! decoded at one time. Those that change something go to the `session`, which then makes the next revision.

mod http;
mod queries;
mod revision;
mod schema_file;
mod session;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::session::Session;
use crate::cli::console::Console;
use crate::cli::data_file::is_standard;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::schema_args::SchemaArgs;
use crate::cli::watch::SaveWatcher;

/// Half a save does no harm here, since its end brings another revision.
const QUIET: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
#[command(mut_arg("schema", |schema| schema.help(
    "A schema file, which need not exist yet, or a bundled schema's name [default: picked by the file]"
)))]
pub(in crate::cli) struct Args {
    /// The file to look at and to edit
    file: PathBuf,

    /// Only print the page's address
    #[arg(long)]
    no_browser: bool,

    /// Listen on this port of the loopback [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    #[command(flatten)]
    schema: SchemaArgs,
}

pub(super) fn run(args: &Args, console: Console) -> Outcome {
    let is_stream = |path: &PathBuf| is_standard(path) || path.exists() && !path.is_file() && !path.is_dir();
    if let Some(path) = args.schema.paths().chain([&args.file]).find(|path| is_stream(path)) {
        let message = format!("{} cannot be watched, since it is not a file", path.display());
        return Err(Failure::usage(message, "save it as a file".to_owned()));
    }
    // Watching starts before reading, so that no save falls between the two.
    let mut saves = SaveWatcher::new(None)?;
    saves.watch(crate::cli::watch::paths(std::slice::from_ref(&args.file), &args.schema))?;
    let session = Arc::new(Session::new(&args.file, &args.schema, console)?);
    saves.watch(session.paths())?;
    let address = http::serve(session.clone(), args.port)?;
    console.print(format!("{address}\n"))?;
    console.note("the page is live at that address; Ctrl-C stops");
    if !args.no_browser && open::that_detached(&address).is_err() {
        console.warn("cannot start a browser; open the address in one".to_owned());
    }
    loop {
        saves.wait(QUIET)?;
        saves.watch(session.paths())?;
        session.reload();
    }
}
