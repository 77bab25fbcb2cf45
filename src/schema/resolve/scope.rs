//! What a type or an expression can see from where it is written.

use std::rc::Rc;

use super::declarations::{DeclId, Home};
use super::generics::Binding;
use super::ty::Ty;
use crate::bytes::encoding::Encoding;
use crate::ir::{Order, StructId};
use crate::schema::syntax::Rules;

/// What a struct takes over from the field that holds it.
#[derive(Copy, Clone, PartialEq)]
pub(super) struct Setting {
    /// The schema whose root is being read, and which of its layouts.
    pub(super) unit: usize,
    pub(super) layout: usize,
    /// None where nothing gives a default.
    pub(super) order: Option<Order>,
    /// Set by a field; else the module's own is used.
    pub(super) encoding: Option<Encoding>,
}

#[derive(Clone)]
pub(super) struct Scope<'m> {
    pub(super) home: Home,
    pub(super) rules: &'static Rules,
    pub(super) setting: Setting,
    /// The struct whose fields bare names mean.
    pub(super) owner: Option<StructId>,
    /// How many `_parent`s away that struct is: more than none in a generic struct's argument.
    pub(super) hops: u32,
    /// The first slot that has not been read yet, where naming it or a later one is an error.
    pub(super) unread: Option<u32>,
    /// The slot of the field that is being resolved.
    pub(super) field: Option<u32>,
    /// In a check of that field, the place in `locals` of its value.
    pub(super) checked: Option<usize>,
    pub(super) generics: Rc<[Binding<'m>]>,
    /// The typedefs that are being expanded in place.
    pub(super) typedefs: Vec<DeclId>,
    /// Text here is a number in this base. A struct does not take that over.
    pub(super) radix: Option<u8>,
    /// This is the type that an enum is stored as.
    pub(super) in_enum: bool,
    /// The innermost comes last, here and in `each`.
    pub(super) locals: Vec<Local<'m>>,
    pub(super) each: Vec<(&'m str, Ty)>,
    /// How many of `each` belong to a struct further out, in which a generic's argument was written.
    pub(super) outer_each: usize,
    pub(super) in_array: bool,
    /// This is inside the `size`, `codec` or `in` of a native field, so `_io` is not its struct's.
    pub(super) in_window: bool,
    /// Names that, if nothing else has them, stand for their own text.
    pub(super) words: &'static [&'static str],
    /// The root is the first local, and nothing needs a cast.
    pub(super) is_query: bool,
    /// This is the body of one of the schema's `functions`.
    pub(super) in_function: bool,
}

/// `_`, or a lambda's variable.
#[derive(Clone)]
pub(super) struct Local<'m> {
    pub(super) name: &'m str,
    pub(super) ty: Ty,
    /// Its fields can be named with nothing before them.
    pub(super) open: bool,
}

impl<'m> Scope<'m> {
    pub(super) fn new(home: Home, rules: &'static Rules, setting: Setting) -> Self {
        Scope {
            home,
            rules,
            setting,
            owner: None,
            hops: 0,
            unread: None,
            field: None,
            checked: None,
            generics: Rc::new([]),
            typedefs: Vec::new(),
            radix: None,
            in_enum: false,
            locals: Vec::new(),
            each: Vec::new(),
            outer_each: 0,
            in_array: false,
            in_window: false,
            words: &[],
            is_query: false,
            in_function: false,
        }
    }

    /// See [`Rules::strict`].
    pub(super) fn is_strict(&self) -> bool {
        self.rules.strict && !self.is_query
    }

    pub(super) fn binding(&self, name: &'m str, ty: Ty) -> Self {
        self.with_local(Local { name, ty, open: false })
    }

    pub(super) fn with_local(&self, local: Local<'m>) -> Self {
        let mut scope = self.clone();
        scope.locals.push(local);
        scope
    }

    /// For what is evaluated only once the whole struct has been read.
    pub(super) fn afterwards(&self) -> Self {
        Scope { unread: None, ..self.clone() }
    }

    pub(super) fn inside_window(&self) -> Self {
        Scope { in_window: !self.is_strict(), ..self.clone() }
    }

    pub(super) fn with_order(&self, order: Order) -> Self {
        Scope { setting: Setting { order: Some(order), ..self.setting }, ..self.clone() }
    }

    pub(super) fn generic(&self, name: &str) -> Option<&Binding<'m>> {
        self.generics.iter().find(|binding| binding.name == name)
    }
}
