//! Lists of `VALUE NAME` lines, which give an enum more names than its schema has.

use crate::bytes::text_file;
use crate::error::Error;
use crate::ir::in_range;
use crate::schema::Schema;

impl Schema {
    /// Adds names to each enum called `name`, from lines of `VALUE NAME`. `#` starts a comment line.
    pub(crate) fn add_enum_names(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let is_meant = |known: &str| known == name || known.rsplit([':', '.']).next() == name.rsplit([':', '.']).next();
        if !self.program().enums.iter().any(|known| is_meant(&known.name)) {
            return Err(Error::unknown(
                "enum",
                name,
                self.name(),
                self.program().enums.iter().map(|known| known.name.as_str()),
            ));
        }
        for (number, line) in
            (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        {
            let (value, member) = named_value(line).ok_or_else(|| {
                let message = format!("line {number} of the names for `{name}` is not `VALUE NAME`: {line}");
                Error::usage(message, "write a number and a name on each line, such as `0x123 Dolphin`".to_owned())
            })?;
            for known in self.resolved.program.enums.iter_mut().filter(|known| is_meant(&known.name)) {
                known.rename(member, value);
            }
        }
        Ok(())
    }
}

fn named_value(line: &str) -> Option<(i128, &str)> {
    let (value, name) = line.split_once(char::is_whitespace)?;
    let number = text_file::integer(value.trim_matches(['"', '\'']))?;
    in_range(number).then_some((number, name.trim()))
}
