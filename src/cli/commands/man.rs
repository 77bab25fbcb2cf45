//! `decode man`: one manual page for the program and all its commands.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use crate::cli::Arguments;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};

const EXIT_STATUS: &str = "\
.SH \"EXIT STATUS\"
.TP
0
All is well.
.TP
1
The data does not fit the schema, there are differences, a patch does not fit, a merge has conflicts, or nothing is found.
.TP
2
A bad schema, bad usage or an I/O failure.
";

pub(super) fn run(console: Console) -> Outcome {
    console.print(page().map_err(|error| Failure::writing("the manual page", &error))?)
}

fn page() -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    // An option that `-h` leaves out would lose its text.
    let show_all = |command: clap::Command| command.mut_args(|option| option.hide_short_help(false));
    let mut program = show_all(Arguments::command()).mut_subcommands(show_all);
    program.build();
    let man = Man::new(program.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    for command in program.get_subcommands() {
        let man = Man::new(command.clone());
        let mut sections = Vec::new();
        man.render_synopsis_section(&mut sections)?;
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        writeln!(page, ".SH \"DECODE {}\"", command.get_name().to_uppercase())?;
        page.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())?;
    }
    page.write_all(EXIT_STATUS.as_bytes())?;
    Ok(page)
}
