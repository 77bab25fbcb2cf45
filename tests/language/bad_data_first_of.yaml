format: first_of
x-data: 0707
types:
  Root:
    fields:
      alone: { value: _previous.n }
      item: { first_of: [{ magic: T }, u32, { type: u8, valid: 1..5 }] }
