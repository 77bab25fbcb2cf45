# The varint is a type of the schema's own, as in schemas that come from other tools.
format: varints
types:
  Log:
    fields:
      entries: Entry[]
  Entry:
    fields:
      key: Varint
      kind: { value: key.value & 1 }
      number: { type: Varint, if: kind == 0 }
      length: { type: Varint, if: kind == 1 }
      text: { type: 'char[length.value]', if: kind == 1 }
  Varint:
    fields:
      groups: { type: 'Group(if _index == 0 then 0 else groups[_index - 1].sum)[]', until: not _.more }
      value: { value: groups.last.sum }
  Group:
    params: { before: u64 }
    fields:
      byte: u8
      more: { value: byte >= 0x80 }
      sum: { value: before * 128 + byte % 128 }
