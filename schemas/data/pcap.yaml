format: pcap
doc: A network capture of tcpdump, down to TCP and UDP.
detect:
  magic: [[0xD4, 0xC3, 0xB2, 0xA1], [0xA1, 0xB2, 0xC3, 0xD4], [0x4D, 0x3C, 0xB2, 0xA1], [0xA1, 0xB2, 0x3C, 0x4D]]
imports: [packet]
layouts:
  le: { endian: little }
  be: { endian: big }

types:
  Capture:
    fields:
      magic: { type: Magic, valid: [microseconds, nanoseconds] }
      major_version: u16
      minor_version: u16
      _: pad[8]
      snap_length: u32
      link_type: { type: u32, show: packet.LinkType(_ & 0xFFFF) }
      packets: Record[]

  Record:
    fields:
      seconds: { type: u32, show: unix_time }
      fraction: u32
      captured_length: u32
      original_length: { type: u32, write: { first_of: [captured_length, 'max(_, captured_length)'] } }
      frame: { type: packet.Frame(_root.link_type), size: captured_length, endian: big }

enums:
  Magic: { type: u32, values: { microseconds: 0xA1B2C3D4, nanoseconds: 0xA1B23C4D } }
