format: first_of
x-data: 05 540100 02 6869 02ffff 54
types:
  Root:
    fields:
      items: Item[]
  Item:
    first_of:
      - Tagged
      - { type: u8, valid: 5 }
      - Named
      - u8
  Tagged:
    fields: { _: { magic: T }, n: u16 }
  Named:
    fields: { size: { type: u8, valid: 2 }, name: { type: Name, size: size } }
  Name:
    fields: { text: 'char[]' }
