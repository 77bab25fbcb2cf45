//! Picking a part of a value: `a.b` and `a[i]`.

use super::{Datum, Evaluated};
use crate::error::source::closest;
use crate::interp::arena::{ArrayId, FaultId, FrameId, Site};
use crate::interp::{Keep, Machine, Node, Val};
use crate::ir::{Const, Expr, Method, Symbol};

/// What an expression names.
pub(crate) enum Selected {
    /// A field or an item as it stands in its parent, with links not followed.
    Part(Node, Site),
    Computed(Datum),
}

impl Selected {
    pub(crate) fn into_datum(self) -> Datum {
        match self {
            Selected::Part(node, _) => Datum::Node(node),
            Selected::Computed(datum) => datum,
        }
    }
}

impl Machine<'_, '_> {
    /// Like [`Self::eval`], but a field or an item is not read further than its parent has.
    pub(crate) fn select(&mut self, expr: &Expr, site: &Site) -> Evaluated<Selected> {
        match expr {
            Expr::Slot(index) if site.frame != FrameId::NONE => Ok(self.select_field(site.frame, *index)),
            Expr::Member { of, name, fallback } => {
                let of = self.eval(of, site)?;
                match (self.select_named(&of, name)?, fallback) {
                    (Some(selected), _) => Ok(selected),
                    (None, Some(method)) => self.apply(*method, of, &[], site).map(Selected::Computed),
                    (None, None) => self.missing(of, &name.text, site),
                }
            }
            Expr::Index(of, index) => {
                let of = self.eval_plain(of, site)?;
                let index = self.eval_plain(index, site)?;
                self.select_index(of, index, site)
            }
            Expr::Method(method @ (Method::First | Method::Last), args) => {
                let of = self.eval_plain(&args[0], site)?;
                self.select_end(*method, of, site)
            }
            Expr::Method(method @ (Method::Content | Method::ShownContent), args) => {
                self.select_content(&args[0], *method == Method::ShownContent, site)
            }
            _ => self.eval(expr, site).map(Selected::Computed),
        }
    }

    fn select_field(&mut self, frame: FrameId, index: u32) -> Selected {
        Selected::Part(self.field(frame, index, Keep::Yes), self.field_site(frame, index))
    }

    fn select_item(&mut self, array: ArrayId, index: u64) -> Selected {
        Selected::Part(self.item(array, index, Keep::Yes), Site { array, index, ..self.arena[array].site })
    }

    /// A struct's field, a map's entry, or whether a flag is set.
    pub(crate) fn select_named(&mut self, of: &Datum, name: &Symbol) -> Evaluated<Option<Selected>> {
        Ok(match self.plain(of.clone()) {
            Datum::Node(Node { val: Val::Struct(frame), .. }) => {
                self.find_field(frame, name)?.map(|(node, site)| Selected::Part(node, site))
            }
            Datum::Node(Node { val: Val::Array(array), .. }) => {
                self.find_entry(array, &name.text)?.map(|index| self.select_item(array, index))
            }
            Datum::Enum(id, value) if self.program[id].flags => {
                self.program[id].value_of(&name.text).map(|mask| Selected::Computed(Datum::Bool(value & mask == mask)))
            }
            Datum::Map(entries) => entries
                .iter()
                .find(|(key, _)| matches!(key, Const::Text(key) if **key == *name.text))
                .map(|(_, value)| Selected::Computed(value.into())),
            _ => None,
        })
    }

    /// Null for a member of null or of a constant map; else the error that there is no such member.
    fn missing(&mut self, of: Datum, name: &str, site: &Site) -> Evaluated<Selected> {
        match self.plain(of) {
            Datum::Null | Datum::Map(_) => Ok(Selected::Computed(Datum::Null)),
            Datum::Node(Node { val: Val::Struct(frame), .. }) => {
                let def = &self.program[self.arena[frame].id];
                let fault = self.fault(site, format!("`{}` has no field `{name}`", def.name));
                Err(match closest(name, def.fields.iter().map(|field| field.name.as_str())) {
                    Some(best) => self.advise(fault, format!("did you mean `{best}`?")),
                    None => fault,
                })
            }
            other => Err(self.fault(site, format!("{} has no `{name}`", self.quote(&other)))),
        }
    }

    fn select_index(&mut self, of: Datum, index: Datum, site: &Site) -> Evaluated<Selected> {
        match (&of, &index) {
            (Datum::Null, _) | (Datum::Map(_), Datum::Null) => Ok(Selected::Computed(Datum::Null)),
            (Datum::Map(entries), _) => {
                self.spend(entries.len() as u64 / 16, site)?;
                for (key, value) in entries.iter() {
                    if self.equal(&key.into(), &index, site)? {
                        return Ok(Selected::Computed(value.into()));
                    }
                }
                Ok(Selected::Computed(Datum::Null))
            }
            (_, Datum::Text(name)) => match self.select_named(&of, &Symbol::new(name))? {
                Some(selected) => Ok(selected),
                None => self.missing(of.clone(), name, site),
            },
            _ => {
                let wanted = self.integer(&index, site)?;
                let length = self.length_of(&of, site)?;
                match u64::try_from(wanted).ok().filter(|&index| index < length) {
                    Some(index) => self.select_at(&of, index),
                    None => Err(self.out_of_bounds(&of, wanted, length, site)),
                }
            }
        }
    }

    fn select_at(&mut self, of: &Datum, index: u64) -> Evaluated<Selected> {
        match of {
            Datum::Node(Node { val: Val::Array(array), .. }) => Ok(self.select_item(*array, index)),
            _ => self.item_of(of, index, Keep::Yes).map(Selected::Computed),
        }
    }

    /// `first` or `last`.
    pub(super) fn select_end(&mut self, method: Method, of: Datum, site: &Site) -> Evaluated<Selected> {
        if of.is_null() {
            return Ok(Selected::Computed(Datum::Null));
        }
        let (name, length) = match method {
            Method::First => ("first", self.length_of(&of, site)?),
            _ => ("last", self.whole_length(&of, site)?),
        };
        match length.checked_sub(1) {
            Some(last) => self.select_at(&of, if method == Method::First { 0 } else { last }),
            None => Err(self.fault(site, format!("there is no `{name}` item: there are none at all"))),
        }
    }

    #[cold]
    fn out_of_bounds(&mut self, of: &Datum, index: i128, length: u64, site: &Site) -> FaultId {
        let what = match of {
            Datum::Node(Node { val: Val::Array(array), .. }) => match self.arena[*array].fault {
                Some(fault) if index >= 0 => return fault,
                _ => format!("`{}`", self.path(&self.arena[*array].site)),
            },
            other => self.quote(other),
        };
        self.fault(site, format!("the index {index} is out of range: {what} has {length}"))
    }
}
