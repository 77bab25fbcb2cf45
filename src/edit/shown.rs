//! A number that is given as its `show` has it, such as `90°`, a date or four characters.
//!
//! Text that reads as a number is always the stored one, so a `show` with no unit is never turned back.

use std::ops::RangeInclusive;

use super::convert::evaluate_about;
use super::guess;
use super::refusal::{Refusal, Result};
use super::tree::{Content, Tree, TreeBuf};
use super::write::parse_number;
use crate::bytes::unsigned;
use crate::interp::{Datum, Site, Val};
use crate::ir::{Const, EnumId, Expr, Piece, ShapeKind, Show};
use crate::value::{Kind, Value, date};

/// A float is looked for up to this size, so that what is worked out from it stays finite.
const LARGEST_FLOAT: f32 = 1e30;

/// Like [`parse_number`], for the shape of `value`, whose `show` may turn the tree back.
pub(super) fn parse(value: Value, tree: Tree) -> Result<(Val, i128)> {
    let (program, shape) = (value.document.schema.program(), value.child.node.shape);
    parse_number(program, shape, tree).or_else(|refusal| {
        let content = match stored(value, tree).unwrap_or(Err(refusal))? {
            Val::F32(number) => Content::F32(number),
            Val::F64(number) => Content::F64(number),
            other => Content::integer(other.number().unwrap_or_default()),
        };
        parse_number(program, shape, TreeBuf::build(|_| content).root())
    })
}

/// The number that would be shown as `tree` in the place of `value`. None if the tree has no form of its `show`.
pub(super) fn stored(value: Value, tree: Tree) -> Option<Result<Val>> {
    let text = tree.as_text().filter(|_| tree.as_f64().is_none())?;
    let program = value.document.schema.program();
    let shape = program.shape(value.child.node.shape)?;
    let (names, number) = match shape.kind {
        ShapeKind::Enum { id, of, .. } => (Some(id), &program[of]),
        _ => (None, shape),
    };
    let (numbers, size) = (Numbers::of(&number.kind)?, shape.size.unwrap_or(8) as usize);
    match (value.show()?, &shape.kind) {
        ((Show::Date(format), _), _) => date::to_integer(text.trim(), *format, size).map(|count| Ok(Val::int(count))),
        ((Show::FourCc, _), ShapeKind::Int(int)) => {
            let letters = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(text);
            let number = || unsigned(letters.as_bytes(), int.order.or(value.child.site.endian));
            (letters.len() == size && letters.is_ascii()).then(|| Ok(Val::int(number().into())))
        }
        ((Show::Expr(show), site), _) => {
            let search = Search { value, show, site, numbers, names, text: text.trim() };
            match search.by_bisection() {
                found @ Some(Ok(_)) => found,
                missed => search.by_trying().or(missed).or_else(|| search.by_order().map(Ok)),
            }
        }
        _ => None,
    }
}

/// The values of a numeric shape, counted in their order.
enum Numbers {
    Integers(RangeInclusive<i128>),
    Singles,
    Doubles,
}

impl Numbers {
    fn of(kind: &ShapeKind) -> Option<Numbers> {
        let (width, signed) = match kind {
            ShapeKind::Float { size: 4, .. } => return Some(Numbers::Singles),
            ShapeKind::Float { size: 8, .. } => return Some(Numbers::Doubles),
            ShapeKind::Int(int) => (8 * int.size, int.signed),
            ShapeKind::BitField(field) => (field.width, field.unit.signed),
            ShapeKind::VarInt(_) | ShapeKind::Digits { .. } | ShapeKind::Bits { .. } => (32, false),
            _ => return None,
        };
        let least = if signed { -((1i128 << width) / 2) } else { 0 };
        Some(Numbers::Integers(least..=least + (1 << width) - 1))
    }

    fn range(&self) -> RangeInclusive<i128> {
        let most = match self {
            Numbers::Integers(range) => return range.clone(),
            Numbers::Singles => i128::from(LARGEST_FLOAT.to_bits()),
            Numbers::Doubles => i128::from(f64::from(LARGEST_FLOAT).to_bits()),
        };
        -most..=most
    }

    /// Positive floats are in the order of their bits.
    fn nth(&self, number: i128) -> (Val, Datum) {
        let (bits, sign) = (number.unsigned_abs(), if number < 0 { -1.0 } else { 1.0 });
        let (single, double) = (f32::from_bits(bits as u32) * sign, f64::from_bits(bits as u64) * f64::from(sign));
        match self {
            Numbers::Integers(_) => (Val::int(number), Datum::Int(number)),
            Numbers::Singles => (Val::F32(single), Datum::Float(single.into())),
            Numbers::Doubles => (Val::F64(double), Datum::Float(double)),
        }
    }
}

/// An f-string with one decimal number in it.
struct Measure<'e> {
    before: &'e str,
    amount: &'e Expr,
    decimals: Option<u8>,
    unit: &'e str,
}

impl<'e> Measure<'e> {
    fn of(show: &'e Expr) -> Option<Measure<'e>> {
        let (before, rest) = match show {
            Expr::Conditional(_, yes, no) => return Measure::of(yes).or_else(|| Measure::of(no)),
            Expr::Format(pieces) => match &pieces[..] {
                [Piece::Text(before), rest @ ..] => (before.trim(), rest),
                rest => ("", rest),
            },
            _ => return None,
        };
        let (amount, format, unit) = match rest {
            [Piece::Value(amount, format)] => (amount, format, ""),
            [Piece::Value(amount, format), Piece::Text(unit)] => (amount, format, unit.trim()),
            _ => return None,
        };
        matches!(format.style, None | Some('f' | 'd')).then_some(Measure {
            before,
            amount,
            decimals: format.precision,
            unit,
        })
    }

    fn read(&self, text: &str) -> Option<f64> {
        let amount = text.trim().strip_prefix(self.before)?.strip_suffix(self.unit)?;
        amount.trim().parse().ok().filter(|amount: &f64| amount.is_finite())
    }
}

struct Search<'s> {
    value: Value<'s>,
    show: &'s Expr,
    site: Site,
    numbers: Numbers,
    /// The enum that the `show` takes its `_` to be of.
    names: Option<EnumId>,
    text: &'s str,
}

impl Search<'_> {
    fn evaluate<T>(&self, expr: &Expr, number: i128, take: impl FnOnce(Kind) -> Option<T>) -> Option<T> {
        let document = self.value.document;
        let local = self.names.map_or_else(|| self.numbers.nth(number).1, |id| Datum::Enum(id, number));
        document.scoped(|| take(evaluate_about(document, expr, &self.site, local).ok()?.kind()))
    }

    fn shown(&self, number: i128) -> Option<String> {
        self.evaluate(self.show, number, |kind| match kind {
            Kind::Text(text) => Some(text.into_owned()),
            Kind::Enum { name, .. } => name.map(str::to_owned),
            _ => None,
        })
    }

    /// The nearest number, for a measure that only rises or only falls. It must be right to the decimals that are shown.
    fn by_bisection(&self) -> Option<Result<Val>> {
        let measure = Measure::of(self.show)?;
        let wanted = measure.read(self.text)?;
        let amount = |number| {
            self.evaluate(measure.amount, number, |kind| match kind {
                Kind::Int(amount) => Some(amount as f64),
                Kind::F32(amount) => Some(amount.into()),
                Kind::F64(amount) => Some(amount),
                _ => None,
            })
        };
        // The measure may divide by the number.
        let (least, most) = self.numbers.range().into_inner();
        let least = least + i128::from(amount(least).is_none_or(f64::is_infinite));
        let nearest = guess::nearest(least..=most, wanted, amount)?;
        let slack = measure.decimals.map_or(0.0, |decimals| 0.5 / 10f64.powi(decimals.into()));
        let noise = if let Numbers::Integers(_) = self.numbers { 1e-12 } else { f32::EPSILON.into() };
        let shown = self.shown(nearest).filter(|shown| measure.read(shown).is_some());
        if shown.is_some() && (amount(nearest)? - wanted).abs() <= slack + wanted.abs() * noise {
            return Some(Ok(self.numbers.nth(nearest).0));
        }
        let refusal = Refusal::new(format!("no stored number was found that is shown as `{}`", self.text));
        Some(Err(shown
            .into_iter()
            .fold(refusal, |refusal, shown| refusal.with_help(format!("the nearest is {shown}")))))
    }

    /// The number that is shown just so, where the texts sort as their numbers do, like letters packed as digits.
    /// Numbers at the top may have no text. Any two that are seen out of order end the search.
    fn by_order(&self) -> Option<Val> {
        let Numbers::Integers(range) = &self.numbers else { return None };
        let (mut least, mut most) = range.clone().into_inner();
        let (mut below, mut above) = (None::<String>, None::<String>);
        while least <= most {
            let middle = least + (most - least) / 2;
            let shown = self.shown(middle);
            let is_below_above = above.is_none() || (shown.is_some() && shown < above);
            if !is_below_above || (shown.is_some() && shown <= below) {
                return None;
            }
            if shown.as_deref().is_some_and(|shown| shown < self.text) {
                (least, below) = (middle + 1, shown);
            } else {
                (most, above) = (middle - 1, shown);
            }
        }
        let is_alone = least == *range.end() || self.shown(least + 1) != above;
        (above.as_deref() == Some(self.text) && is_alone).then(|| Val::int(least))
    }

    /// The one number that is shown just so, among the small ones and the keys of the tables that the `show` uses.
    fn by_trying(&self) -> Option<Result<Val>> {
        let Numbers::Integers(range) = &self.numbers else { return None };
        let mut tried = Vec::from_iter(guess::stored_numbers(None, None));
        self.show.any(&mut |expr| {
            if let Expr::Const(Const::Map(table)) = expr {
                tried.extend(
                    table.iter().filter_map(|(key, _)| if let Const::Int(key) = key { Some(*key) } else { None }),
                );
            }
            false
        });
        let is_shown =
            |number: &i128| range.contains(number) && self.shown(*number).is_some_and(|shown| shown == self.text);
        let mut found = tried.into_iter().filter(is_shown);
        let first = found.next()?;
        Some(match found.find(|&other| other != first) {
            Some(other) => Err(Refusal::new(format!("both {first} and {other} are shown as `{}`", self.text))
                .with_help("give the number")),
            None => Ok(Val::int(first)),
        })
    }
}
