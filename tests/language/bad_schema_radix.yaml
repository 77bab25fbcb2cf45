format: radix
x-data: 00
types:
  Root:
    fields:
      number: { type: u32, radix: 8 }
      base: { type: 'char[2]', radix: 64 }
      counted: { type: 'char[u8]', radix: 10 }
      date: { type: 'char[4]', show: unix_time }
