format: pcapng
doc: A network capture of Wireshark, down to TCP and UDP. All its sections must have one byte order.
detect:
  magic: [0x0A, 0x0D, 0x0D, 0x0A]
imports: [packet]
layouts:
  le: { endian: little }
  be: { endian: big }

types:
  Capture:
    fields:
      byte_order: { hidden: true, type: u32, at: 8, valid: 0x1A2B3C4D }
      blocks: Block[]

  Block:
    fields:
      type: BlockType
      length: u32
      body:
        size: length - 12
        switch: type
        cases:
          section_header: SectionHeader
          interface_description: Interface
          enhanced_packet: EnhancedPacket(link_types)
          simple_packet: SimplePacket(link_types[0])
          interface_statistics: Statistics
          _: bytes[]
      _: { type: u32, checksum: length }

      link_types:
        hidden: true
        doc: Those of the section's interfaces so far.
        value: |
          if type == section_header then []
          else if type == interface_description then [_previous.link_types, [body.link_type.to_i]].flat_map(_)
          else _previous.link_types

  SectionHeader:
    fields:
      _: { type: u32, valid: 0x1A2B3C4D }
      major_version: u16
      minor_version: u16
      section_length: s64
      options: Option([1, 2, 3, 4])[]

  Interface:
    fields:
      link_type: packet.LinkType
      _: pad[2]
      snap_length: u32
      options: Option([1, 2, 3, 12, 15])[]

  EnhancedPacket:
    params: { link_types: any }
    fields:
      interface_id: u32
      timestamp_high: u32
      timestamp_low: u32
      captured_length: u32
      original_length: { type: u32, write: { first_of: [captured_length, 'max(_, captured_length)'] } }
      frame: { type: 'packet.Frame(link_types[interface_id])', size: captured_length, endian: big }
      options: { type: 'Option([1])[]', align: 4 }

  SimplePacket:
    params: { link_type: u16 }
    fields:
      original_length: u32
      frame: { type: packet.Frame(link_type), size: 'min(original_length, _io.size - 4)', endian: big }

  Statistics:
    fields: { interface_id: u32, timestamp_high: u32, timestamp_low: u32, options: 'Option([1])[]' }

  Option:
    params: { text_codes: any }
    fields:
      code: u16
      length: u16
      value: { size: length, switch: text_codes.contains(code), cases: { true: { first_of: ['char[]', 'bytes[]'] }, false: 'bytes[]' } }
      _: { type: 'pad[0]', align: 4 }

enums:
  BlockType:
    type: u32
    values:
      { interface_description: 1, packet: 2, simple_packet: 3, name_resolution: 4, interface_statistics: 5,
        enhanced_packet: 6, decryption_secrets: 10, section_header: 0x0A0D0D0A }
