format: conditions
x-data: 03 04 09 02 01
types:
  Root:
    fields:
      count: u8
      copy: { type: u8, valid: _ == count }
      ranged: { type: u8, valid: _ > 0 and count * 2 > _ }
      either: { type: u8, valid: _ == 1 or _ >= 8 }
      even: { type: u8, valid: _ % 2 == 0 }
