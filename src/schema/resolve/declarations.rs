//! The symbol table: every declared type and enum, and the rules by which a name finds one.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::shape::as_stored;
use crate::error::source::Diagnostic;
use crate::ir::{self, EnumId};
use crate::schema::syntax::{EnumDecl, Module, Name, TypeDecl};

#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct DeclId(pub(super) usize);

/// Where something is written: in a module, and there perhaps in a type.
#[derive(Copy, Clone)]
pub(super) struct Home {
    pub(super) module: usize,
    pub(super) decl: Option<DeclId>,
}

#[derive(Copy, Clone, PartialEq)]
pub(super) enum Item {
    Type(DeclId),
    Enum(EnumId),
    Module(usize),
}

/// Under `Rules::lexical`, a type and an enum may have the same name.
#[derive(Copy, Clone, PartialEq)]
pub(super) enum ItemKind {
    Type,
    Enum,
}

type Table<'m> = IndexMap<&'m str, Item, FxBuildHasher>;

#[derive(Default)]
struct Namespace<'m> {
    types: Table<'m>,
    enums: Table<'m>,
}

pub(super) struct Declaration<'m> {
    pub(super) syntax: &'m TypeDecl,
    /// Where it is declared.
    pub(super) outer: Home,
    inside: Namespace<'m>,
}

pub(super) struct Declarations<'m> {
    modules: &'m [Module],
    pub(super) types: Vec<Declaration<'m>>,
    pub(super) enums: Vec<(&'m EnumDecl, Home)>,
    tops: Vec<Namespace<'m>>,
}

impl<'m> Declarations<'m> {
    pub(super) fn gather(modules: &'m [Module], errors: &mut Vec<Diagnostic>) -> Self {
        let mut all = Declarations { modules, types: Vec::new(), enums: Vec::new(), tops: Vec::new() };
        for (index, module) in modules.iter().enumerate() {
            let mut top = all.declare(&module.types, &module.enums, Home { module: index, decl: None }, errors);
            for import in &module.imports {
                let Some(imported) = import.module else { continue };
                for name in [modules[imported].name.text.as_str(), import.stem()] {
                    top.types.entry(name).or_insert(Item::Module(imported));
                }
            }
            all.tops.push(top);
        }
        all
    }

    fn declare(
        &mut self,
        types: &'m [TypeDecl],
        enums: &'m [EnumDecl],
        home: Home,
        errors: &mut Vec<Diagnostic>,
    ) -> Namespace<'m> {
        let mut names = Namespace::default();
        let twice = |name: &Name| Diagnostic::new(name.span, format!("`{}` is declared twice", name.text));
        for syntax in types {
            let id = DeclId(self.types.len());
            self.types.push(Declaration { syntax, outer: home, inside: Namespace::default() });
            self.types[id.0].inside =
                self.declare(&syntax.types, &syntax.enums, Home { decl: Some(id), ..home }, errors);
            errors.extend(names.types.insert(&syntax.name.text, Item::Type(id)).map(|_| twice(&syntax.name)));
        }
        let one_namespace = !self.modules[home.module].rules.lexical;
        for syntax in enums {
            let name = syntax.name.text.as_str();
            let earlier = names.enums.insert(name, Item::Enum(EnumId(self.enums.len() as u32)));
            if earlier.is_some() || (one_namespace && names.types.contains_key(name)) {
                errors.push(twice(&syntax.name));
            }
            self.enums.push((syntax, home));
        }
        names
    }

    pub(super) fn enum_tables(&self) -> Vec<ir::Enum> {
        let table = |(syntax, home): &(&EnumDecl, Home)| {
            let mut table = ir::Enum::new(syntax.name.text.clone(), syntax.flags);
            for &(ref name, value) in &syntax.members {
                // Masks are matched bit by bit, whatever their sign.
                let stored_as = syntax.ty.as_ref().filter(|_| !syntax.flags);
                table.add(
                    &name.text,
                    stored_as.map_or(value, |ty| as_stored(value, ty, self.modules[home.module].rules)),
                );
            }
            table
        };
        self.enums.iter().map(table).collect()
    }

    pub(super) fn syntax(&self, id: DeclId) -> &'m TypeDecl {
        self.types[id.0].syntax
    }

    /// The home of what is written in a type.
    pub(super) fn inside(&self, id: DeclId) -> Home {
        Home { decl: Some(id), ..self.types[id.0].outer }
    }

    /// A type and those that it is declared in, from the inside out.
    pub(super) fn nesting(&self, id: Option<DeclId>) -> impl Iterator<Item = DeclId> {
        std::iter::successors(id, |id| self.types[id.0].outer.decl)
    }

    /// `a::b` for a nested type; the type that holds a whole file is left out of that.
    pub(super) fn full_name(&self, id: DeclId) -> String {
        let mut parts: Vec<_> = self.nesting(Some(id)).map(|id| self.syntax(id).name.text.as_str()).collect();
        parts.truncate((parts.len() - 1).max(1));
        parts.reverse();
        parts.join("::")
    }

    pub(super) fn root(&self, module: usize) -> Option<DeclId> {
        let types = &self.tops[module].types;
        let item = match &self.modules[module].root {
            Some(name) => types.get(name.text.as_str()),
            None => types.values().next(),
        };
        if let Some(&Item::Type(id)) = item { Some(id) } else { None }
    }

    fn visible(&self, home: Home) -> Vec<&Namespace<'m>> {
        let nested = self.nesting(home.decl).map(|id| &self.types[id.0].inside);
        nested.chain([&self.tops[home.module]]).collect()
    }

    fn within(&self, item: Item) -> Vec<&Namespace<'m>> {
        match item {
            // Each part of a path is also looked for around the one before it.
            Item::Type(id) if self.modules[self.inside(id).module].rules.lexical => self.visible(self.inside(id)),
            Item::Type(id) => vec![&self.types[id.0].inside],
            Item::Module(module) => self.visible(Home { module, decl: self.root(module) }),
            Item::Enum(_) => Vec::new(),
        }
    }

    pub(super) fn find(&self, path: &[Name], wanted: ItemKind, home: Home) -> Option<Item> {
        self.search(path, wanted, home, |_| {}).ok()
    }

    /// Which part of `path` is unknown, with the names that could stand there.
    pub(super) fn unknown_part(&self, path: &[Name], wanted: ItemKind, home: Home) -> (usize, Vec<&'m str>) {
        let mut known = Vec::new();
        let at = self.search(path, wanted, home, |table| known.extend(table.keys().copied())).err();
        (at.unwrap_or(0), known)
    }

    /// What `path` names. Else which of its parts is unknown; `missed` gets the tables that lack it.
    fn search(
        &self,
        path: &[Name],
        wanted: ItemKind,
        home: Home,
        missed: impl FnMut(&Table<'m>),
    ) -> Result<Item, usize> {
        let one_namespace = !self.modules[home.module].rules.lexical;
        let mut spaces = self.visible(home);
        let mut found = Err(0);
        for (at, name) in path.iter().enumerate() {
            let is_last = at + 1 == path.len();
            let wants_enum = is_last && wanted == ItemKind::Enum;
            let tables = spaces.iter().flat_map(|space| {
                [
                    (!wants_enum).then_some(&space.types),
                    (wants_enum || (is_last && one_namespace)).then_some(&space.enums),
                ]
            });
            let tables = tables.flatten();
            let Some(&item) = tables.clone().find_map(|table| table.get(name.text.as_str())) else {
                tables.for_each(missed);
                return Err(at);
            };
            spaces = self.within(item);
            found = Ok(item);
        }
        found
    }

    /// The schema that `module` imports under `name`.
    pub(super) fn import(&self, module: usize, name: &str) -> Option<usize> {
        if let Some(&Item::Module(imported)) = self.tops[module].types.get(name) { Some(imported) } else { None }
    }

    /// Whether an unknown `name` may be an import that could not be loaded, which has its own error. One
    /// that `has_members` may be, whatever the file is called.
    pub(super) fn may_be_failed_import(&self, module: usize, name: &str, has_members: bool) -> bool {
        let mut failed =
            self.modules[module].imports.iter().filter(|import| import.module.is_none() && !import.optional);
        failed.any(|import| has_members || import.stem() == name)
    }

    /// How `module` would write a type or an enum of this name that one of its imports declares.
    pub(super) fn imported_spelling(&self, module: usize, name: &str) -> Option<String> {
        let separator = self.modules[module].rules.separator;
        self.tops[module].types.iter().find_map(|(import, &item)| {
            let has = |space: &&Namespace| space.types.contains_key(name) || space.enums.contains_key(name);
            (matches!(item, Item::Module(_)) && self.within(item).iter().any(has))
                .then(|| format!("{import}{separator}{name}"))
        })
    }
}
