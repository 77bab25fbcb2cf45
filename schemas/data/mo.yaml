format: mo
doc: The translations of GNU gettext. A plural's forms are a list.
detect:
  magic: [[0xDE, 0x12, 0x04, 0x95], [0x95, 0x04, 0x12, 0xDE]]
layouts:
  le: { endian: little }
  be: { endian: big }
target_align: 1

types:
  Catalog:
    fields:
      _: { type: u32, valid: 0x950412DE }
      revision: u32
      count: u32
      originals_offset: { type: u32, hidden: true }
      translations_offset: { type: u32, hidden: true }
      hash_size: { type: u32, hidden: true }
      hash_offset: { type: u32, hidden: true }
      messages: { for: number in 0..count, type: Message(number), key: original }

      originals: { hidden: true, type: 'Extent[count]', at: originals_offset, target_align: 4 }
      translations: { hidden: true, type: 'Extent[count]', at: translations_offset, target_align: 4 }
      hash_table: { hidden: true, type: 'u32[hash_size]', at: hash_offset, target_align: 4 }

  Extent:
    fields: { length: u32, offset: u32 }

  Message:
    params: { number: u32 }
    fields:
      original: { value: key, doc: The order and the hash table depend on it. }
      translation: Text(_root.translations[number])
      key: { hidden: true, type: 'Text(_root.originals[number])' }

  Text:
    params: { extent: Extent }
    at: extent.offset
    size: extent.length + 1
    switch: _io.peek.indexes_of(0).size
    cases: { 1: String, _: 'String[]' }

  String: { first_of: [cstring, { type: cstring, encoding: latin1 }] }
