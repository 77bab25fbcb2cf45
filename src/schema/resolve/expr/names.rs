//! Bare names: variables, fields, inputs, constants, enum members and the language's own.

use super::Typed;
use crate::error::source::{Diagnostic, Span};
use crate::ir::{Const, Endian, EnumId, Expr, Method, Role, StructId, StructKind, Symbol, UnitId};
use crate::schema::resolve::Resolver;
use crate::schema::resolve::scope::Scope;
use crate::schema::resolve::ty::Ty;
use crate::schema::syntax::Name;

pub(super) const CORE_NAMES: [&str; 5] = ["_root", "_parent", "_io", "_index", "_sizeof"];
pub(super) const EXTRA_NAMES: [&str; 5] = ["_previous", "_start", "_slot", "_layout", "_file"];

impl<'m> Resolver<'m> {
    pub(super) fn name(&mut self, name: &str, span: Span, hint: &Ty, scope: &Scope<'m>) -> Typed {
        let member = self.enum_member(name, hint, scope).map(Typed::constant);
        // Where an enum is expected, its members come before all but values of that enum.
        let is_shadowed = member.is_some()
            && matches!(hint, Ty::Enum(_))
            && self.peek(name, scope).is_none_or(|value| value.ty != *hint);
        let value = if is_shadowed { None } else { self.value_named(name, span, scope) };
        let found = value.or(member).or_else(|| self.special_name(name, span, scope));
        let word = || scope.words.contains(&name).then(|| Typed::constant(Const::Text(name.into())));
        let found = found.or_else(word).or_else(|| self.possible_member(name, scope));
        found.unwrap_or_else(|| self.unknown_name(name, span, hint, scope))
    }

    pub(in crate::schema::resolve) fn names_a_value(&mut self, name: &str, scope: &Scope<'m>) -> bool {
        let has_slot = scope.owner.is_some_and(|owner| self.slot(owner, name).is_some());
        has_slot || name.starts_with('_') || self.peek(name, scope).is_some()
    }

    /// What a name would mean, whether or not it may be used here.
    fn peek(&mut self, name: &str, scope: &Scope<'m>) -> Option<Typed> {
        self.value_named(name, Span::default(), &Scope { hops: 0, ..scope.afterwards() })
    }

    fn value_named(&mut self, name: &str, span: Span, scope: &Scope<'m>) -> Option<Typed> {
        for (out, local) in (0..).zip(scope.locals.iter().rev()) {
            if local.name == name {
                return Some(Typed::new(Expr::Local(out), local.ty.clone()));
            }
            if let Some(ty) = local.open.then(|| self.field_of(&local.ty, name)).flatten() {
                return Some(Typed::new(field(Expr::Local(out), name), ty));
            }
        }
        if let Some(place) = scope.each.iter().rposition(|(variable, _)| *variable == name) {
            let expr = match scope.owner.filter(|_| place < scope.outer_each) {
                Some(owner) => Expr::EachOf(owner, place as u32),
                None => Expr::Each((scope.each.len() - 1 - place) as u32),
            };
            return Some(Typed::new(expr, scope.each[place].1.clone()));
        }
        if let Some(found) = scope.owner.and_then(|owner| self.own_field(owner, name, span, scope)) {
            return Some(found);
        }
        let module = scope.home.module;
        if let Some((index, input)) = (0..).zip(&self.modules[module].inputs).find(|(_, input)| input.name.text == name)
        {
            let ty = self.value_type(
                &input.ty,
                &self.top_scope(module, if module == scope.setting.unit { scope.setting.layout } else { 0 }),
            );
            return Some(Typed::new(
                Expr::Input(UnitId(module as u32), index),
                if input.many { Ty::array(ty) } else { ty },
            ));
        }
        self.constant(name, module).map(Typed::constant)
    }

    pub(in crate::schema::resolve) fn constant(&self, name: &str, module: usize) -> Option<Const> {
        lookup(&self.modules[module].constants, name)
    }

    /// A field of the struct, or of one that is inline in it.
    fn own_field(&mut self, owner: StructId, name: &str, span: Span, scope: &Scope<'m>) -> Option<Typed> {
        let direct = self.slot(owner, name);
        if let Some(local) = scope.checked.filter(|_| direct.is_some() && direct == scope.field) {
            return Some(Typed::new(
                Expr::Local((scope.locals.len() - 1 - local) as u32),
                scope.locals[local].ty.clone(),
            ));
        }
        let (slot, ty) = match direct {
            Some(slot) => (slot, self.field_type(owner, slot)),
            None => self.inline_field(owner, name)?,
        };
        if scope.hops > 0 {
            return Some(Typed::new(field(self.this(scope).expr, name), ty));
        }
        self.check_is_read(owner, slot, name, span, scope);
        Some(Typed::new(if direct.is_some() { Expr::Slot(slot) } else { field(Expr::Slot(slot), name) }, ty))
    }

    fn check_is_read(&mut self, owner: StructId, slot: u32, name: &str, span: Span, scope: &Scope<'m>) {
        let Some(unread) = scope.unread.filter(|_| self.program[owner].fields[slot as usize].role == Role::Stored)
        else {
            return;
        };
        // An item may look at the items before it.
        if slot > unread || (slot == unread && !scope.in_array) {
            let error = Diagnostic::new(span, format!("`{name}` is needed here before it has been read"));
            self.report(error.with_help(
                "only a pointer's target, a check, or a field with `value`, `at` or `in` can use a later field",
            ));
        }
    }

    /// A member of a value whose type only the data tells, where such members can be named bare.
    fn possible_member(&mut self, name: &str, scope: &Scope<'m>) -> Option<Typed> {
        let is_dynamic = |ty: &Ty| ty.alternatives().iter().any(|ty| matches!(ty, Ty::Any | Ty::Map(_)));
        for (out, local) in (0..).zip(scope.locals.iter().rev()).filter(|(_, local)| local.open) {
            let is_open_ended =
                local.ty.alternatives().iter().any(|ty| matches!(ty, Ty::Struct(id) if self.is_open_ended(*id)));
            if is_dynamic(&local.ty) || is_open_ended {
                return Some(Typed::new(field(Expr::Local(out), name), Ty::Any));
            }
        }
        self.is_open_ended(scope.owner?).then(|| Typed::new(field(self.this(scope).expr, name), Ty::Any))
    }

    /// The struct in which the expression is written.
    pub(super) fn this(&self, scope: &Scope<'m>) -> Typed {
        match scope.locals.first().filter(|_| scope.is_query && scope.owner.is_none()) {
            Some(root) => Typed::new(Expr::Local(scope.locals.len() as u32 - 1), root.ty.clone()),
            None => {
                let expr = match scope.owner {
                    // `_parent` skips a typedef.
                    Some(id) if scope.hops > 0 && self.program[id].kind == StructKind::Alias => Expr::Enclosing(id),
                    _ => (0..scope.hops).fold(Expr::This, |inner, _| Expr::Method(Method::Parent, [inner].into())),
                };
                Typed::new(expr, scope.owner.map_or(Ty::Any, Ty::Struct))
            }
        }
    }

    /// A name that the language has built in.
    fn special_name(&mut self, name: &str, span: Span, scope: &Scope<'m>) -> Option<Typed> {
        if !CORE_NAMES.contains(&name) && (scope.is_strict() || !EXTRA_NAMES.contains(&name)) {
            let is_roots = scope.is_query && matches!(name, "_offset" | "_end" | "_bytes");
            return is_roots.then(|| self.member_of(self.this(scope), &Name { text: name.to_owned(), span }, scope));
        }
        Some(match name {
            "_root" if scope.is_query => self.this(scope),
            "_root" => Typed::new(Expr::Root, self.root_type(scope)),
            _ if scope.in_function && !matches!(name, "_layout" | "_file") => {
                let error = Diagnostic::new(span, format!("a function is in no struct, so it has no `{name}`"));
                self.refuse(error.with_help("pass it as an argument"))
            }
            "_index" if scope.is_strict() && !scope.in_array => {
                Typed::new(self.report_late(Diagnostic::new(span, "`_index` needs a `repeat`"), scope), Ty::Int)
            }
            "_index" => Typed::new(Expr::ItemIndex, Ty::Int),
            "_previous" => Typed::new(self.of_previous(Expr::Local(0)), Ty::Any),
            "_io" if scope.in_window && scope.hops == 0 => Typed::new(Expr::Method(Method::Io, [].into()), Ty::Stream),
            "_start" => Typed::new(Expr::Start, Ty::Int),
            // A check runs once the cursor has passed its field.
            "_slot" => {
                let field = scope.checked.map(|local| Expr::Local((scope.locals.len() - 1 - local) as u32));
                Typed::new(
                    field.map_or(Expr::SlotOffset, |field| Expr::Method(Method::Offset, [field].into())),
                    Ty::Int,
                )
            }
            "_layout" | "_file" => {
                let error = Diagnostic::new(span, format!("`{name}` is no value by itself"));
                self.refuse(error.with_help(format!("name one of its members, such as `{name}.name`")))
            }
            _ => self.member_of(self.this(scope), &Name { text: name.to_owned(), span }, scope),
        })
    }

    /// A bare name as a member of the enum that is expected; where any could be, of the one that has it.
    pub(in crate::schema::resolve) fn enum_member(&self, name: &str, hint: &Ty, scope: &Scope<'m>) -> Option<Const> {
        let member = |id: EnumId| Some(Const::Enum(id, self.program[id].value_of(name)?));
        match hint {
            _ if scope.is_strict() => None,
            Ty::Any => {
                let own = (0..).zip(&self.declarations.enums).filter(|(_, (_, home))| home.module == scope.home.module);
                let mut members = own.filter_map(|(id, _)| member(EnumId(id)));
                members.next().filter(|_| members.next().is_none())
            }
            _ => hint.alternatives().iter().find_map(|ty| if let Ty::Enum(id) = ty { member(*id) } else { None }),
        }
    }

    pub(super) fn enum_path(&mut self, path: &[Name], scope: &Scope<'m>) -> Typed {
        let found = path.split_last().and_then(|(member, path)| Some((self.find_enum(path, scope)?, member)));
        found.map_or_else(Typed::mistake, |(id, member)| self.member_of_enum(id, &member.text, member.span))
    }

    pub(super) fn member_of_enum(&mut self, id: EnumId, name: &str, span: Span) -> Typed {
        let table = &self.program[id];
        if let Some(value) = table.value_of(name) {
            return Typed::constant(Const::Enum(id, value));
        }
        let error = Diagnostic::new(span, format!("`{}` has no member `{name}`", table.name));
        self.refuse(error.suggesting(name, table.members().map(|(name, _)| name)))
    }

    /// `_layout.NAME`. An imported type sees its own schema's layout of the same name first.
    pub(super) fn layout_constant(&mut self, Name { text, span }: &Name, scope: &Scope<'m>) -> Typed {
        let layout = &self.modules[scope.setting.unit].layouts[scope.setting.layout];
        let own = &self.modules[scope.home.module].layouts;
        let alike = own.iter().filter(|own| {
            scope.home.module != scope.setting.unit && (own.endian, own.pointer) == (layout.endian, layout.pointer)
        });
        let candidates = own.iter().filter(|own| own.name == layout.name).chain([layout]).chain(alike);
        let value = candidates.clone().find_map(|layout| lookup(&layout.constants, text)).or(match text.as_str() {
            "name" => Some(Const::Text(layout.name.as_str().into())),
            "endian" => Some(Const::Text(if layout.endian == Endian::Big { "big" } else { "little" }.into())),
            "pointer" => Some(Const::Int(layout.pointer.into())),
            _ => None,
        });
        value.map(Typed::constant).unwrap_or_else(|| {
            let which = if layout.name.is_empty() { String::new() } else { format!(" `{}`", layout.name) };
            let known = candidates.flat_map(|layout| &layout.constants).map(|(name, _)| name.text.as_str());
            let error = Diagnostic::new(*span, format!("the layout{which} has no constant `{text}`"));
            self.refuse(error.suggesting(text, known.chain(["name", "endian", "pointer"])))
        })
    }
}

fn lookup(constants: &[(Name, Const)], name: &str) -> Option<Const> {
    constants.iter().find(|(own, _)| own.text == name).map(|(_, value)| value.clone())
}

pub(super) fn field(of: Expr, name: &str) -> Expr {
    Expr::Member { of: of.into(), name: Symbol::new(name), fallback: None }
}
