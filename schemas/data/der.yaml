format: der
doc: ASN.1 in DER or BER, as in certificates and keys. It follows X.690. A length keeps its width.
detect:
  names: ['*.der', '*.cer', '*.crt', '*.crl', '*.p7b', '*.p12', '*.pfx', '*.csr']
  fit: values.size == 1 and values[0].tag == SEQUENCE and values[0].content.size > 1
endian: big
constants:
  known:
    1.2.840.10045.2.1: ecPublicKey
    1.2.840.10045.3.1.7: prime256v1
    1.2.840.10045.4.3.2: ecdsa-with-SHA256
    1.2.840.10045.4.3.3: ecdsa-with-SHA384
    1.2.840.113549.1.1.1: rsaEncryption
    1.2.840.113549.1.1.5: sha1WithRSAEncryption
    1.2.840.113549.1.1.11: sha256WithRSAEncryption
    1.2.840.113549.1.7.1: data
    1.2.840.113549.1.7.2: signedData
    1.2.840.113549.1.9.1: emailAddress
    1.3.101.112: Ed25519
    2.5.4.3: commonName
    2.5.4.6: countryName
    2.5.4.7: localityName
    2.5.4.8: stateOrProvinceName
    2.5.4.10: organizationName
    2.5.4.11: organizationalUnitName
    2.5.29.14: subjectKeyIdentifier
    2.5.29.15: keyUsage
    2.5.29.17: subjectAltName
    2.5.29.19: basicConstraints
    2.5.29.35: authorityKeyIdentifier
    2.5.29.37: extKeyUsage

types:
  File:
    fields:
      values: Value[]

  Value:
    bits: msb
    fields:
      class: Class:2
      is_constructed: bool:1
      number: { type: 'u8:5', hidden: true }
      high_number: { if: number == 31, type: vlq, hidden: true }
      tag: { value: if class == universal then Tag(high_number ?? number) else high_number ?? number }
      short: { type: u8, hidden: true }
      long: { if: short > 0x80, switch: short, cases: { 0x81: u8, 0x82: u16, 0x83: u24, 0x84: u32 }, hidden: true }
      length: { value: long ?? short, hidden: true }
      content:
        switch: short == 0x80
        cases:
          true: { type: 'Value[]', until: _.number == 0 and _.class == universal }
          false: { type: 'Content(is_constructed, if class == universal then number else 0, length)', size: length }

  Content:
    params: { is_constructed: bool, number: u8, length: u32 }
    switch: if is_constructed then Tag::SEQUENCE else Tag(number)
    cases:
      SEQUENCE: Value[]
      BOOLEAN: bool
      [INTEGER, ENUMERATED]: { switch: length, cases: { 1: s8, 2: s16, 3: s24, 4: s32, _: 'bytes[]' } }
      BIT_STRING: BitString
      OBJECT_IDENTIFIER: ObjectIdentifier
      UTF8String: { first_of: ['char[]', 'bytes[]'] }
      [NumericString, PrintableString, T61String, IA5String, UTCTime, GeneralizedTime, VisibleString, GeneralString]:
        { type: 'char[]', encoding: latin1 }
      BMPString: { type: 'char[]', encoding: utf-16be }
      _: bytes[]

  BitString:
    fields: { unused_bits: u8, bits: 'bytes[]' }

  ObjectIdentifier:
    fields:
      id: { value: '[[min(arcs[0] / 40, 2), arcs[0] - 40 * min(arcs[0] / 40, 2)], arcs.slice(1)].flat_map(_).join(".")' }
      name: { if: 'known[id] != null', value: 'known[id]' }
      arcs: { type: 'vlq[]', hidden: true }

enums:
  Class: { type: u8, values: [universal, application, context, private] }
  Tag:
    type: u8
    values:
      { END: 0, BOOLEAN: 1, INTEGER: 2, BIT_STRING: 3, OCTET_STRING: 4, NULL: 5, OBJECT_IDENTIFIER: 6, REAL: 9, ENUMERATED: 10,
        UTF8String: 12, SEQUENCE: 16, SET: 17, NumericString: 18, PrintableString: 19, T61String: 20, IA5String: 22,
        UTCTime: 23, GeneralizedTime: 24, VisibleString: 26, GeneralString: 27, BMPString: 30 }
