format: repeats
types:
  Root:
    fields:
      both: { type: 'u8[]', until: _ == 0, while: true }
      counted: { type: 'u8[2]', while: true }
      one: { first_of: u8 }
