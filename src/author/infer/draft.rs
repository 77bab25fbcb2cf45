//! The schema that is being drafted, and what it has saved and left unexplained so far.

use crate::author::yaml_text::{Yaml, offset};
use crate::bytes::Endian;

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) keys: Vec<(&'static str, Yaml)>,
}

impl Field {
    pub(super) fn new(name: impl ToString, ty: impl ToString) -> Field {
        Field { name: name.to_string(), keys: vec![("type", Yaml::text(ty))] }
    }

    pub(super) fn with(mut self, key: &'static str, value: impl ToString) -> Field {
        self.keys.push((key, Yaml::text(value)));
        self
    }

    pub(super) fn with_number(mut self, key: &'static str, number: usize) -> Field {
        self.keys.push((key, Yaml::Raw(offset(number as u64))));
        self
    }

    pub(super) fn plain_type(&self) -> Option<String> {
        if let Some(("type", Yaml::Text(ty))) = self.keys.first() { Some(ty.clone()) } else { None }
    }

    /// Its entry among a struct's fields, with its `doc` last.
    pub(super) fn entry(&self) -> (String, Yaml) {
        let mut keys = self.keys.clone();
        keys.sort_by_key(|(key, _)| *key == "doc");
        let value = if let [("type", ty)] = &keys[..] { ty.clone() } else { Yaml::map(keys) };
        (self.name.clone(), value)
    }
}

pub(super) struct Draft {
    pub(super) endian: Endian,
    /// Pointers in rows are followed, and contents are described. The second try, after an error, does without.
    pub(super) is_bold: bool,
    /// A struct is listed before those that it uses. One that came to nothing has no fields.
    pub(super) structs: Vec<(String, Vec<Field>)>,
    pub(super) enums: Vec<(String, Yaml)>,
    /// Names that the schema has already.
    pub(super) taken: Vec<String>,
    /// The bytes that the files start with.
    pub(super) magic: Option<Yaml>,
    /// How many bits shorter the data is for this schema.
    pub(super) saved: f32,
    /// How many bytes of the files are left as they are.
    pub(super) opaque: f64,
    /// How many bytes of the files a byte stands for at present: less than 1 in a packed block.
    pub(super) weight: f64,
    pub(super) depth: usize,
}

impl Draft {
    pub(super) fn new(endian: Endian, is_bold: bool, taken: &[String]) -> Draft {
        let (structs, enums, taken) = (Vec::new(), Vec::new(), taken.to_vec());
        Draft { endian, is_bold, structs, enums, taken, magic: None, saved: 0.0, opaque: 0.0, weight: 1.0, depth: 0 }
    }

    pub(super) fn leave(&mut self, bytes: usize) {
        self.opaque += self.weight * bytes as f64;
    }

    /// A name for a type that none has yet.
    pub(super) fn unique(&self, name: &str) -> String {
        let own = self.structs.iter().filter(|(_, fields)| !fields.is_empty()).map(|(name, _)| name);
        let known = own.chain(self.enums.iter().map(|(name, _)| name)).chain(&self.taken);
        let numbered = (2..).map(|number| format!("{name}{number}"));
        [name.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| known.clone().all(|known| known != name))
            .unwrap_or_default()
    }

    /// Makes room for a struct whose fields are yet to be worked out, and gives its place and name.
    pub(super) fn open_struct(&mut self, name: &str) -> (usize, String) {
        let name = self.unique(name);
        self.structs.push((name.clone(), vec![Field::new("_", "pad[0]")]));
        (self.structs.len() - 1, name)
    }

    /// Gives a struct its fields, and names the padding among them.
    pub(super) fn close_struct(&mut self, index: usize, mut fields: Vec<Field>) {
        for (number, field) in fields.iter_mut().filter(|field| field.name == "_").enumerate().skip(1) {
            field.name = format!("_{number}");
        }
        self.structs[index].1 = fields;
    }

    /// The entries of `types`. With `is_guest`, each says its byte order, since it joins another schema.
    pub(super) fn types(&self, is_guest: bool) -> Vec<(String, Yaml)> {
        let entry = |(name, fields): &(String, Vec<Field>)| {
            let endian = is_guest.then(|| ("endian".to_owned(), self.endian_name()));
            let fields = ("fields".to_owned(), Yaml::Block(fields.iter().map(Field::entry).collect()));
            (name.clone(), Yaml::Block(endian.into_iter().chain([fields]).collect()))
        };
        self.structs.iter().filter(|(_, fields)| !fields.is_empty()).map(entry).collect()
    }

    pub(super) fn endian_name(&self) -> Yaml {
        Yaml::text(if self.endian == Endian::Big { "big" } else { "little" })
    }
}
