format: casts
x-data: 01000000
types:
  Root:
    fields:
      raw: bytes[4]
      number: { value: raw.as<u32> }
      text: { value: raw.size.as<cstring> }
