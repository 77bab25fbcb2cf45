//! The parameters of codecs, and the values that they accept.

/// For a stream that does not mark its end: it ends when it has given so many bytes.
pub(super) const UNPACKED_SIZE: Param = Param::number("unpacked_size", 0, i64::MAX as u64);

/// A value for a parameter. A flag is the number 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Argument {
    Number(i128),
    Bytes(Vec<u8>),
}

#[derive(Copy, Clone, Debug)]
pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) is_required: bool,
    kind: Kind,
}

#[derive(Copy, Clone, Debug)]
enum Kind {
    /// From the first to the second, both included.
    Number(u64, u64),
    PowerOfTwo(u64, u64),
    Flag,
    /// Bytes whose length is one of these.
    Sized(&'static [usize]),
    /// Bytes whose length is from the first to the second.
    Bytes(usize, usize),
    /// One to so many bytes, or a number for its low byte.
    Pattern(usize),
}

impl Param {
    const fn optional(name: &'static str, kind: Kind) -> Param {
        Param { name, is_required: false, kind }
    }

    pub(super) const fn number(name: &'static str, least: u64, most: u64) -> Param {
        Param::optional(name, Kind::Number(least, most))
    }

    pub(super) const fn power_of_two(name: &'static str, least: u64, most: u64) -> Param {
        Param::optional(name, Kind::PowerOfTwo(least, most))
    }

    pub(super) const fn flag(name: &'static str) -> Param {
        Param::optional(name, Kind::Flag)
    }

    pub(super) const fn sized(name: &'static str, lengths: &'static [usize]) -> Param {
        Param::optional(name, Kind::Sized(lengths))
    }

    pub(super) const fn bytes(name: &'static str, least: usize, most: usize) -> Param {
        Param::optional(name, Kind::Bytes(least, most))
    }

    pub(super) const fn pattern(name: &'static str, most: usize) -> Param {
        Param::optional(name, Kind::Pattern(most))
    }

    pub(super) const fn required(self) -> Param {
        Param { is_required: true, ..self }
    }

    pub(crate) fn takes_flag(&self) -> bool {
        matches!(self.kind, Kind::Flag)
    }

    pub(crate) fn takes_number(&self) -> bool {
        matches!(self.kind, Kind::Number(..) | Kind::PowerOfTwo(..) | Kind::Pattern(_))
    }

    pub(crate) fn takes_bytes(&self) -> bool {
        matches!(self.kind, Kind::Sized(_) | Kind::Bytes(..) | Kind::Pattern(_))
    }

    /// The argument as the codec takes it, or what is wrong with it.
    pub(crate) fn accept(&self, argument: Argument) -> Result<Argument, String> {
        let within = |number: i128, least: u64, most: u64| (least.into()..=most.into()).contains(&number);
        let fits = match (self.kind, &argument) {
            (Kind::Pattern(_), &Argument::Number(number)) => return Ok(Argument::Bytes(vec![number as u8])),
            (Kind::Number(least, most), &Argument::Number(number)) => within(number, least, most),
            (Kind::PowerOfTwo(least, most), &Argument::Number(number)) => {
                within(number, least, most) && number.count_ones() == 1
            }
            (Kind::Flag, &Argument::Number(number)) => within(number, 0, 1),
            (Kind::Sized(lengths), Argument::Bytes(bytes)) => lengths.contains(&bytes.len()),
            (Kind::Bytes(least, most), Argument::Bytes(bytes)) => (least..=most).contains(&bytes.len()),
            (Kind::Pattern(most), Argument::Bytes(bytes)) => (1..=most).contains(&bytes.len()),
            _ => false,
        };
        let found = match &argument {
            _ if fits => return Ok(argument),
            Argument::Number(number) => format!("the number {number}"),
            Argument::Bytes(bytes) if bytes.len() == 1 => "1 byte".to_owned(),
            Argument::Bytes(bytes) => format!("{} bytes", bytes.len()),
        };
        Err(format!("`{}` must be {}, found {found}", self.name, self.expected()))
    }

    /// What it takes, for messages.
    pub(crate) fn expected(&self) -> String {
        match self.kind {
            Kind::Number(least, most) if most >= i64::MAX as u64 => format!("a number of at least {least}"),
            Kind::Number(least, most) => format!("a number from {least} to {most}"),
            Kind::PowerOfTwo(least, most) => format!("a power of two from {least} to {most}"),
            Kind::Flag => "true or false".to_owned(),
            Kind::Sized([others @ .., last]) if !others.is_empty() => {
                format!("{} or {last} bytes", Vec::from_iter(others.iter().map(usize::to_string)).join(", "))
            }
            Kind::Sized(only) => format!("{} bytes", only[0]),
            Kind::Bytes(least, most) => format!("{least} to {most} bytes"),
            Kind::Pattern(1) => "a number or 1 byte".to_owned(),
            Kind::Pattern(_) => "a number or at least 1 byte".to_owned(),
        }
    }
}

/// Accepted arguments, by their parameters' names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Arguments(pub(super) Vec<(&'static str, Argument)>);

impl Arguments {
    fn get(&self, param: &Param) -> Option<&Argument> {
        self.0.iter().find(|(name, _)| *name == param.name).map(|(_, argument)| argument)
    }

    pub(super) fn number(&self, param: &Param) -> Option<usize> {
        match self.get(param)? {
            Argument::Number(number) => Some(usize::try_from(*number).unwrap_or(usize::MAX)),
            Argument::Bytes(_) => None,
        }
    }

    pub(super) fn flag(&self, param: &Param) -> Option<bool> {
        self.number(param).map(|number| number != 0)
    }

    /// Empty where the argument is left out.
    pub(super) fn bytes(&self, param: &Param) -> &[u8] {
        match self.get(param) {
            Some(Argument::Bytes(bytes)) => bytes,
            _ => &[],
        }
    }
}
