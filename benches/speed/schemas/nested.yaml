format: nested
types:
  Documents:
    fields:
      documents: Node[]
  Node:
    fields:
      tag: u8
      kind: { value: Kind(tag >> 6) }
      length: { value: tag & 0x3F, if: kind != Kind::number }
      number: { type: u32, if: kind == Kind::number }
      text: { type: 'char[length]', if: kind == Kind::text }
      children: { type: 'Node[length]', if: kind == Kind::list }
enums:
  Kind: { type: u8, values: { number: 0, text: 1, list: 2 } }
