format: symbols
types:
  Table:
    fields:
      is_wide: bool
      count: u32
      size: u32
      names: { type: 'bytes[size]', hidden: true }
      symbols: Symbol[count]
  Symbol:
    fields:
      name_at: u32
      address: { switch: _root.is_wide.to_i, cases: { 0: u32, 1: u64 } }
      name: { type: cstring, in: _root.names, at: name_at }
