format: bson
doc: BSON documents, as MongoDB dumps them. It follows the specification 1.1.
detect:
  names: ['*.bson']
  fit: documents.size > 0 and documents[0].elements.size > 0

types:
  File:
    fields:
      documents: Document[]

  Document:
    fields:
      size: { type: s32, hidden: true }
      elements: { type: 'Element[]', size: size - 5, key: name }
      _: { magic: [0] }

  Element:
    fields:
      type: Type
      name: cstring
      value:
        if: not [6, 10, 0x7F, 0xFF].contains(type.to_i)
        switch: type
        cases:
          double: f64
          [string, code, symbol]: String
          [document, array]: Document
          binary: Binary
          object_id: bytes[12]
          boolean: bool
          datetime: Milliseconds
          regex: Regex
          db_pointer: DbPointer
          code_with_scope: CodeWithScope
          int32: s32
          timestamp: Timestamp
          int64: s64
          decimal128: bytes[16]

  String: { let: { size: s32 }, type: cstring, size: size }
  Milliseconds: { type: s64, show: 'f"{_ / 1000} s since 1970"' }

  Binary:
    fields: { size: s32, subtype: u8, data: 'bytes[size]' }

  Regex:
    fields: { pattern: cstring, options: cstring }

  DbPointer:
    fields: { collection: String, id: 'bytes[12]' }

  CodeWithScope:
    fields:
      size: { type: s32, write: scope._end - _start }
      code: String
      scope: Document

  Timestamp:
    fields: { increment: u32, time: { type: u32, show: unix_time } }

enums:
  Type:
    type: u8
    values:
      { double: 1, string: 2, document: 3, array: 4, binary: 5, undefined: 6, object_id: 7, boolean: 8, datetime: 9, 'null': 10,
        regex: 11, db_pointer: 12, code: 13, symbol: 14, code_with_scope: 15, int32: 16, timestamp: 17, int64: 18,
        decimal128: 19, max_key: 0x7F, min_key: 0xFF }
