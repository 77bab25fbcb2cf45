format: digits
x-data: 3030313200 2020372000 31322020 20202020 30306146 2d3500 3130 3131 00f15365 0080a621c989d601 ef7d7d58 ef7d 00000000 0000e0bf 07 09
types:
  Root:
    fields:
      zeros: { type: 'char[5]', radix: 8 }
      spaces: { type: 'char[5]', radix: 8 }
      left: Decimal
      blank: Decimal
      hex: { type: 'char[4]', radix: 16 }
      signed: { type: cstring, radix: 10 }
      pair: { type: 'char[2][2]', radix: 2 }
      unix: { type: u32, show: unix_time }
      windows: { type: u64, show: filetime }
      dos: { type: u32, show: dos_time }
      dos_clock: { type: u16, show: dos_time }
      unset: { type: u32, show: dos_time }
      early: { type: f32, show: unix_time }
      own: Own
  Decimal: { type: 'char[4]', radix: 10 }
  Own:
    fields:
      unix_time: uuid
      other: { type: u8, show: unix_time }
  uuid: { type: u8 }
