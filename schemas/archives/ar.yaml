format: ar
doc: A static library or a Debian package. Long names and symbols are read in the System V and the BSD way.
detect:
  names: ['*.a', '*.deb', '*.rlib']
  magic: "!<arch>\n"
encoding: latin1

types:
  Archive:
    fields:
      _: { magic: "!<arch>\n" }
      members: { type: 'Member[]', key: path }

      long_names: { hidden: true, value: 'members.slice(0, min(3, members.size)).find(_.name.trim == "//").data' }

  Member:
    fill: 0x0A
    fields:
      path:
        value: |
          if long_name_at != null then _root.long_names.slice(long_name_at).to_s.match('^(.*?)(/?\n|$)')[1]
          else bsd_name ?? name.match('^(/+|.*?)/? *$')[1]
      name:
        type: char[16]
        doc: 'Padded with spaces. `/12` is at 12 in the long names, and `#1/12` follows the header.'
        write: if _.trim == "" then fail("a member needs a `name`") else _ + (_.size..16).map(" ").join("")
      mtime: { type: 'char[12]', radix: 10, fill: 0x20, default: 0, show: unix_time }
      uid: { type: 'char[6]', radix: 10, fill: 0x20, default: 0 }
      gid: { type: 'char[6]', radix: 10, fill: 0x20, default: 0 }
      mode: { type: 'char[8]', radix: 8, fill: 0x20, default: 0o644, show: 'f"{_:o}"' }
      size: { type: 'char[10]', radix: 10, fill: 0x20 }
      _: { magic: "`\n" }
      bsd_name: { if: bsd_name_size > 0, type: 'char[bsd_name_size]' }
      data:
        size: size - bsd_name_size
        switch: if _index == 0 or name.starts_with("//") then bsd_name ?? name.trim else ""
        cases:
          '"/"': SymbolTable<u32be>
          '"/SYM64/"': SymbolTable<u64be>
          ['"__.SYMDEF"', '"__.SYMDEF SORTED"']: { first_of: [BsdSymbolTable, 'bytes[]'] }
          '"//"': bytes[]
          _: { type: 'bytes[]', holds: auto }
      _1: { type: 'pad[0]', align: 2 }

      long_name_at: { hidden: true, value: 'name.match(''^/([0-9]+)'')[1].to_i' }
      bsd_name_size: { hidden: true, value: 'name.match(''^#1/([0-9]+)'')[1].to_i ?? 0' }

  SymbolTable<Offset>:
    fields:
      count: Offset
      members: MemberOffset<Offset>[count]
      names: cstring[count]

  MemberOffset<Offset>:
    fields:
      offset: { type: Offset, show: hex }
      header: { hidden: true, type: 'bytes[16]', in: _root, at: offset, target_align: 2 }

  BsdSymbolTable:
    fields:
      size: u32
      symbols: { type: 'BsdSymbol[]', size: size }
      names: { type: 'bytes[u32]', hidden: true }

  BsdSymbol:
    fields:
      name_offset: { type: u32, hidden: true }
      name: { type: cstring, in: _parent.names, at: name_offset }
      member: { type: MemberOffset<u32>, inline: true }
