format: midi
doc: >
  Standard MIDI Files: tracks of timed events. An event without a `status` has that of the channel message before
  it, which is called running status.
detect: { magic: MThd, names: ['*.mid', '*.midi', '*.smf', '*.kar'] }
summary: 'f"format {header.format.to_i}, {header.ntrks} tracks"'
endian: big
bits: msb
encoding: latin1

types:
  MidiFile:
    fields:
      _: { magic: MThd }
      length: { type: u32, hidden: true }
      header: { type: Header, size: length }
      chunks: { type: 'Chunk[]', while: '_io.peek(8).size == 8 and _io.peek(4).all(_ >= 0x20 and _ < 0x7F)' }
      trailing: { type: 'bytes[]', if: not _io.eof }

  Header:
    fields:
      format: Format
      ntrks: { type: u16, write: '_root.chunks.count(_.type == "MTrk")' }
      division: { first_of: [Metrical, TimeCode], inline: true }

  Metrical:
    fields:
      ticks_per_quarter_note: { type: u16, valid: 0..0x8000 }

  TimeCode:
    fields:
      smpte_format: { type: s8, doc: 'The frames in a second, negated.' }
      ticks_per_frame: u8

  Chunk:
    fields:
      type: { type: 'char[4]', default: '"MTrk"' }
      length: { type: u32, hidden: true }
      events: { type: 'Event[]', size: length, if: type == "MTrk" }
      data: { type: 'bytes[length]', if: type != "MTrk" }

  Event:
    fields:
      delta_time: vlq
      time: { value: (_previous.time ?? 0) + delta_time, doc: Ticks since the start of the track. }
      status: { type: u8, if: '_io.peek(1) >= [0x80]', show: hex }
      running_status:
        hidden: true
        value: if (status ?? 0xF0) < 0xF0 then status else _previous.running_status
      in_force:
        hidden: true
        value: status ?? running_status ?? fail("this event has no status, and none came before it")
      message: { value: Message(if in_force < 0xF0 then in_force & 0xF0 else in_force) }
      channel: { value: in_force & 0x0F, if: in_force < 0xF0 }
      body:
        inline: true
        switch: message
        cases:
          [note_off, note_on]: Note
          polyphonic_key_pressure: KeyPressure
          control_change: ControlChange
          program_change: ProgramChange
          channel_pressure: ChannelPressure
          [pitch_wheel_change, song_position_pointer]: Wide
          [time_code_quarter_frame, song_select]: Narrow
          [system_exclusive, escape]: SystemExclusive
          meta: Meta
          _: Nothing

  Data: { type: u8, valid: 0..=127 }
  Key: { type: Data, show: 'f"{notes[_ % 12]}{_ / 12 - 1}"' }

  Note: { fields: { key: Key, velocity: Data } }
  KeyPressure: { fields: { key: Key, pressure: Data } }
  ControlChange: { fields: { controller: Data, value: Data } }
  ProgramChange: { fields: { program: Data } }
  ChannelPressure: { fields: { pressure: Data } }
  SystemExclusive: { fields: { data: 'bytes[vlq]' } }
  Narrow: { fields: { value: Data } }
  Wide: { fields: { value: FourteenBits } }
  Nothing: { fields: {} }

  FourteenBits:
    let: { lsb: Data, msb: Data }
    value: msb << 7 | lsb
    write: { lsb: _ & 0x7F, msb: _ >> 7 }

  Meta:
    fields:
      type: MetaType
      length: { type: vlq, hidden: true }
      value:
        size: length
        switch: type
        cases:
          sequence_number: OrBytes<u16>
          0x01..=0x0F: char[]
          [channel_prefix, port]: OrBytes<u8>
          set_tempo: OrBytes<Tempo>
          smpte_offset: OrBytes<SmpteOffset>
          time_signature: OrBytes<TimeSignature>
          key_signature: OrBytes<KeySignature>
          _: bytes[]

  OrBytes<T>: { first_of: [T, 'bytes[]'] }
  Tempo: { type: u24, show: 'if _ > 0 then f"{6e7 / _:.1f} beats a minute" else null' }
  SmpteOffset: { fields: { hr: u8, mn: u8, se: u8, fr: u8, ff: u8 } }

  TimeSignature:
    show: 'f"{numerator}/{pow(2, min(denominator, 32))}"'
    fields:
      numerator: u8
      denominator: { type: u8, doc: A power of two. }
      clocks_per_click: u8
      notated_32nd_notes_per_quarter: u8

  KeySignature:
    fields:
      sharps: { type: s8, doc: Flats are negative. }
      minor: bool

constants:
  notes: [C, C#, D, D#, E, F, F#, G, G#, A, A#, B]

enums:
  Format: { type: u16, values: [single_track, simultaneous_tracks, independent_tracks] }
  Message:
    type: u8
    values:
      note_off: 0x80
      note_on: 0x90
      polyphonic_key_pressure: 0xA0
      control_change: 0xB0
      program_change: 0xC0
      channel_pressure: 0xD0
      pitch_wheel_change: 0xE0
      system_exclusive: 0xF0
      time_code_quarter_frame: 0xF1
      song_position_pointer: 0xF2
      song_select: 0xF3
      escape: 0xF7
      meta: 0xFF
  MetaType:
    type: u8
    values:
      sequence_number: 0x00
      text: 0x01
      copyright_notice: 0x02
      track_name: 0x03
      instrument_name: 0x04
      lyric: 0x05
      marker: 0x06
      cue_point: 0x07
      program_name: 0x08
      device_name: 0x09
      channel_prefix: 0x20
      port: 0x21
      end_of_track: 0x2F
      set_tempo: 0x51
      smpte_offset: 0x54
      time_signature: 0x58
      key_signature: 0x59
      sequencer_specific: 0x7F
