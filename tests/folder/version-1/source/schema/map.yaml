format: map
imports: [icons]
enums:
  Weather: { type: u8, values: { clear: 1 } }
types:
  Map:
    fields:
      weather: Weather
      start: Room*
      icon: icons.Icon
      room_count: u8
      rooms: Room[room_count]
      script: bytes[40]
  Room: { fields: { size: u8 } }
