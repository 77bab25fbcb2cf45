format: wide
x-data: 31382000 01000000000000000000000000000000 7ffe8000000000000000
endian: big
types:
  Root:
    fields:
      octal: { type: 'char[4]', radix: 8 }
      big: u128
      next: { value: big + 1 }
      huge: f80
