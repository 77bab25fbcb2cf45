//! Which fields and flags a type has, counting those of the structs that are inline in it.

use rustc_hash::FxHashSet;

use crate::ir::StructId;
use crate::schema::resolve::Resolver;
use crate::schema::resolve::ty::Ty;

impl Resolver<'_> {
    /// The type of a field or a flag, if some value of `ty` is known to have it.
    pub(super) fn field_of(&mut self, ty: &Ty, name: &str) -> Option<Ty> {
        let mut found = Vec::new();
        for ty in self.with_inline(ty) {
            match ty {
                Ty::Struct(id) => found.extend(self.slot(id, name).map(|slot| self.field_type(id, slot))),
                Ty::Enum(id) if self.program[id].flags => {
                    found.extend(self.program[id].value_of(name).map(|_| Ty::Bool))
                }
                _ => {}
            }
        }
        (!found.is_empty()).then(|| Ty::union(found))
    }

    /// The inline field of `id` that has a member of this name, and that member's type.
    pub(super) fn inline_field(&mut self, id: StructId, name: &str) -> Option<(u32, Ty)> {
        self.inline_slots(id).into_iter().find_map(|slot| {
            let ty = self.field_type(id, slot);
            Some((slot, self.field_of(&ty, name)?))
        })
    }

    /// Whether only the data tells all of a struct's members.
    pub(super) fn is_open_ended(&self, id: StructId) -> bool {
        let mut pending = vec![id];
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop() {
            let inline = self.program[id].fields.iter().filter(|field| field.inline);
            for ty in inline.filter_map(|field| self.types.get(field.shape.0 as usize)).flat_map(Ty::alternatives) {
                match ty {
                    Ty::Any | Ty::Map(_) => return true,
                    Ty::Struct(inner) if seen.insert(*inner) => pending.push(*inner),
                    _ => {}
                }
            }
        }
        false
    }

    fn inline_slots(&self, id: StructId) -> Vec<u32> {
        (0..).zip(&self.program[id].fields).filter(|(_, field)| field.inline).map(|(slot, _)| slot).collect()
    }

    /// The alternatives of `ty`, and the structs that are inline in those.
    fn with_inline(&mut self, ty: &Ty) -> Vec<Ty> {
        let mut all = ty.alternatives().to_vec();
        let mut seen = FxHashSet::default();
        let mut at = 0;
        while let Some(ty) = all.get(at) {
            at += 1;
            if let Ty::Struct(id) = *ty
                && seen.insert(id)
            {
                for slot in self.inline_slots(id) {
                    all.extend(self.field_type(id, slot).alternatives().iter().filter(|ty| ty.is_struct()).cloned());
                }
            }
        }
        all
    }

    pub(super) fn field_names(&mut self, ty: &Ty) -> Vec<String> {
        let mut names = indexmap::IndexSet::new();
        for ty in self.with_inline(ty) {
            match ty {
                Ty::Struct(id) => names.extend(self.program[id].fields.iter().map(|field| field.name.clone())),
                Ty::Enum(id) if self.program[id].flags => {
                    names.extend(self.program[id].members().map(|(name, _)| name.to_owned()))
                }
                _ => {}
            }
        }
        names.into_iter().filter(|name| !name.is_empty() && !name.starts_with('_')).collect()
    }
}
