//! Writes a schema as a person would: one line a field, where that fits.

use super::model::{Enum, Field, Schema, Struct, Type};
use crate::author::yaml_text::{LINE_LENGTH, offset, scalar};

pub(super) fn write(schema: &Schema, name: &str) -> String {
    let mut out = Writer::default();
    out.entry(0, "format", name);
    if schema.natural {
        out.entry(0, "align", "natural");
    }
    out.layouts(schema);

    out.section("types");
    for (index, (name, def)) in schema.structs.iter().enumerate() {
        out.blank_if(index > 0);
        out.structure(name, def);
    }
    out.blank_if(!schema.aliases.is_empty());
    for (name, ty) in &schema.aliases {
        out.map(1, name, &[("type", ty.to_string())]);
    }

    for (title, flags) in [("enums", false), ("flags", true)] {
        let enums = schema.enums.iter().filter(|(_, def)| def.flags == flags);
        for (index, (name, def)) in enums.enumerate() {
            if index == 0 {
                out.section(title);
            }
            out.blank_if(index > 0);
            out.enumeration(name, def);
        }
    }
    out.text
}

#[derive(Default)]
struct Writer {
    text: String,
}

impl Writer {
    fn line(&mut self, depth: usize, key: &str, rest: &str) {
        let line = format!("{}{}: {rest}", "  ".repeat(depth), scalar(key, false));
        self.text.push_str(line.trim_end());
        self.text.push('\n');
    }

    fn blank_if(&mut self, condition: bool) {
        if condition {
            self.text.push('\n');
        }
    }

    fn section(&mut self, title: &str) {
        self.text.push('\n');
        self.line(0, title, "");
    }

    fn entry(&mut self, depth: usize, key: &str, value: &str) {
        self.line(depth, key, &scalar(value, false));
    }

    /// Writes a map on one line if it fits there. All but types and docs are written as given.
    fn map(&mut self, depth: usize, key: &str, entries: &[(&str, String)]) {
        let value = |key, value: &str, in_braces| match key {
            "type" | "doc" => scalar(value, in_braces),
            _ => value.to_owned(),
        };
        let pairs: Vec<_> = entries.iter().map(|(k, v)| format!("{k}: {}", value(*k, v, true))).collect();
        let braced = format!("{{ {} }}", pairs.join(", "));
        if 2 * depth + key.len() + 2 + braced.len() <= LINE_LENGTH {
            return self.line(depth, key, &braced);
        }
        self.line(depth, key, "");
        for (k, v) in entries {
            self.line(depth + 1, k, &value(*k, v, false));
        }
    }

    fn layouts(&mut self, schema: &Schema) {
        if let [width] = schema.widths[..] {
            self.entry(0, "endian", if schema.big_endian { "big" } else { "little" });
            let mut types = schema.fields().map(|field| &field.ty).chain(schema.aliases.values());
            if types.any(|ty| ty.levels().any(|ty| matches!(ty, Type::Pointer(_) | Type::Usize))) {
                self.line(0, "pointer", &width.bytes().to_string());
            }
            return;
        }
        let needs_arch = schema.fields().any(|field| field.only.is_some());
        self.line(0, "layouts", "");
        for (name, endian, pointer) in [("le32", "little", 4), ("be32", "big", 4), ("le64", "little", 8)] {
            let mut entries = vec![("endian", endian.to_owned()), ("pointer", pointer.to_string())];
            entries.extend(needs_arch.then(|| ("arch", (pointer * 8).to_string())));
            self.map(1, name, &entries);
        }
    }

    fn structure(&mut self, name: &str, def: &Struct) {
        self.line(1, name, "");
        if !def.doc.is_empty() {
            self.entry(2, "doc", &def.doc);
        }
        if def.packed {
            self.entry(2, "align", "packed");
        }
        for (key, number) in [("align", def.least_align), ("pack", def.pack), ("size", def.size)] {
            if let Some(number) = number {
                self.line(2, key, &offset(number));
            }
        }
        self.line(2, "fields", if def.fields.is_empty() { "{}" } else { "" });
        let mut nameless = 0;
        for field in &def.fields {
            if field.bits.is_empty() {
                self.field(field, field.ty.to_string(), &mut nameless);
            }
            for (part, bits) in &field.bits {
                self.field(part, format!("{}:{bits}", part.ty), &mut nameless);
            }
        }
    }

    fn field(&mut self, field: &Field, ty: String, nameless: &mut usize) {
        let name = match (field.name.as_str(), *nameless) {
            ("", 0) => "_".to_owned(),
            ("", number) => format!("_{number}"),
            (name, _) => name.to_owned(),
        };
        *nameless += usize::from(field.name.is_empty());

        let mut entries = vec![("type", ty)];
        entries.extend(field.at.map(|at| match at {
            0 => ("at", "_start".to_owned()),
            _ => ("at", format!("_start + {}", offset(at))),
        }));
        entries.extend(field.only.map(|width| ("if", format!("_layout.arch == {}", width.bits()))));
        entries.extend(field.inline.then(|| ("inline", "true".to_owned())));
        entries.extend((!field.doc.is_empty()).then(|| ("doc", field.doc.clone())));
        match &entries[..] {
            [(_, ty)] => self.entry(3, &name, ty),
            _ => self.map(3, &name, &entries),
        }
    }

    fn enumeration(&mut self, name: &str, def: &Enum) {
        self.line(1, name, "");
        self.entry(2, "type", &def.ty.to_string());
        self.line(2, "values", if def.values.is_empty() { "{}" } else { "" });
        for (name, &value) in &def.values {
            let hex = (def.hex || def.flags) && value >= 0;
            self.line(3, name, &if hex { format!("{value:#X}") } else { value.to_string() });
        }
    }
}
