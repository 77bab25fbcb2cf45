format: packet
doc: |
  A network packet, from Ethernet down to TCP and UDP, for `pcap` and `pcapng`.
  Network cards often fill in checksums after the capture, so one is worked out again only where it was right.
endian: big
bits: msb
functions:
  # The sum of a segment and its pseudo-header, without the checksum that lies `at` bytes in.
  segment_sum: '(ip, protocol, raw, at) => internet(ip.source._bytes, ip.destination._bytes, [0, protocol, raw.size >> 8, raw.size & 0xFF].to_bytes, raw.slice(0, at), raw.slice(at + 2))'

types:
  Ethernet:
    fields:
      destination: Mac
      source: Mac
      ether_type: EtherType
      payload: Network(ether_type)

  Frame:
    doc: What was not captured whole stays bytes.
    params: { link_type: u32 }
    switch: LinkType(link_type & 0xFFFF)
    cases:
      ETHERNET: { first_of: [Ethernet, 'bytes[]'] }
      [RAW, IPV4, IPV6]: Ip
      [NULL, LOOP]: { first_of: [Loopback, 'bytes[]'] }
      LINUX_SLL: { first_of: [Cooked, 'bytes[]'] }
      LINUX_SLL2: { first_of: [Cooked2, 'bytes[]'] }
      _: bytes[]

  Loopback:
    fields: { family: 'bytes[4]', payload: Ip }

  Cooked:
    fields: { packet_type: u16, hardware_type: u16, address_length: u16, address: 'bytes[8]', protocol: EtherType, payload: Network(protocol) }

  Cooked2:
    fields:
      { protocol: EtherType, _: 'pad[2]', interface_index: u32, hardware_type: u16, packet_type: u8, address_length: u8,
        address: 'bytes[8]', payload: Network(protocol) }

  Network:
    params: { ether_type: EtherType }
    switch: ether_type
    cases:
      [IPv4, IPv6]: Ip
      ARP: { first_of: [Arp, 'bytes[]'] }
      [VLAN, QinQ]: { first_of: [Vlan, 'bytes[]'] }
      _: bytes[]

  Vlan:
    fields: { priority: 'u16:3', may_drop: 'u16:1', id: 'u16:12', ether_type: EtherType, payload: Network(ether_type) }

  Arp:
    fields:
      hardware_type: u16
      protocol_type: EtherType
      _: { magic: [6, 4] }
      operation: u16
      sender_hardware: Mac
      sender: Address4
      target_hardware: Mac
      target: Address4

  Ip: { first_of: [Ipv4, Ipv6, 'bytes[]'] }

  Ipv4:
    fields:
      version: { type: 'u8:4', valid: 4 }
      header_words: u8:4
      type_of_service: u8
      total_length: u16
      identification: u16
      flags: u16:3
      fragment_offset: u16:13
      time_to_live: u8
      protocol: Protocol
      checksum: { type: u16, show: hex, write: { first_of: ['internet(header.slice(0, 10), header.slice(12))', _] } }
      source: Address4
      destination: Address4
      options: { if: header_words > 5, type: 'bytes[header_words * 4 - 20]' }
      payload:
        type: Transport(if fragment_offset == 0 then protocol else Protocol(0xFF))
        size: if total_length > 0 and total_length <= _io.size - _start then total_length - header_words * 4 else _io.size - _slot
      padding: { if: not _io.eof, type: 'bytes[]' }

      header: { hidden: true, type: 'bytes[header_words * 4]', at: _start }

  Ipv6:
    fields:
      version: { type: 'u32:4', valid: 6 }
      traffic_class: u32:8
      flow_label: u32:20
      payload_length: u16
      next_header: Protocol
      hop_limit: u8
      source: Address6
      destination: Address6
      payload:
        type: Transport(next_header)
        size: if payload_length > 0 and payload_length <= _io.size - _slot then payload_length else _io.size - _slot
      padding: { if: not _io.eof, type: 'bytes[]' }

  Transport:
    params: { protocol: Protocol }
    switch: protocol
    cases:
      TCP: { first_of: [Tcp, 'bytes[]'] }
      UDP: { first_of: [Udp, 'bytes[]'] }
      [ICMP, ICMPv6]: { first_of: [Icmp, 'bytes[]'] }
      _: bytes[]

  Tcp:
    fields:
      source_port: u16
      destination_port: u16
      sequence_number: u32
      acknowledgment_number: u32
      header_words: u8:4
      _: u8:4
      flags: TcpFlags
      window: u16
      checksum: { type: u16, show: hex, write: { first_of: ['segment_sum(_parent, 6, raw, 16)', _] } }
      urgent_pointer: u16
      options: { if: header_words > 5, type: 'bytes[header_words * 4 - 20]' }
      data: bytes[]

      raw: { hidden: true, type: 'bytes[]', at: 0 }

  Udp:
    fields:
      source_port: u16
      destination_port: u16
      length: { type: u16, write: { first_of: [raw.size, _] } }
      checksum: { type: u16, show: hex, write: { first_of: ['segment_sum(_parent, 17, raw, 6)', _] } }
      data: bytes[]

      raw: { hidden: true, type: 'bytes[]', at: 0 }

  Icmp:
    fields:
      type: u8
      code: u8
      checksum: { type: u16, show: hex, write: { first_of: ['internet(raw.slice(0, 2), data)', 'segment_sum(_parent, 58, raw, 2)', _] } }
      data: bytes[]

      raw: { hidden: true, type: 'bytes[]', at: 0 }

  Mac: { type: 'bytes[6]' }
  Address4: { type: 'bytes[4]', show: _.join(".") }
  Address6: { type: 'bytes[16]', show: '(0..8).map(at => f"{_[2 * at] << 8 | _[2 * at + 1]:x}").join(":")' }

enums:
  LinkType:
    type: u16
    values:
      { NULL: 0, ETHERNET: 1, PPP: 9, RAW: 101, IEEE802_11: 105, LOOP: 108, LINUX_SLL: 113, IEEE802_11_RADIOTAP: 127,
        USB_LINUX: 189, IPV4: 228, IPV6: 229, USBPCAP: 249, LINUX_SLL2: 276 }
  EtherType: { type: u16, values: { IPv4: 0x0800, ARP: 0x0806, VLAN: 0x8100, IPv6: 0x86DD, QinQ: 0x88A8, LLDP: 0x88CC } }
  Protocol: { type: u8, values: { HOPOPT: 0, ICMP: 1, IGMP: 2, TCP: 6, UDP: 17, GRE: 47, ESP: 50, ICMPv6: 58, SCTP: 132 } }

flags:
  TcpFlags: { type: u8, values: [FIN, SYN, RST, PSH, ACK, URG, ECE, CWR] }
