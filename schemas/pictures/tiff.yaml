format: tiff
doc: |
  A TIFF or BigTIFF picture, or Exif data. It follows TIFF 6.0 and Exif 2.32, and so reads DNG and most raw photos too.
detect:
  magic: [[II, 42, 0], [MM, 0, 42], [II, 43, 0], [MM, 0, 43]]
layouts:
  little: { endian: little, pointer: 4, mark: II, version: 42 }
  big: { endian: big, pointer: 4, mark: MM, version: 42 }
  little64: { endian: little, pointer: 8, mark: II, version: 43 }
  big64: { endian: big, pointer: 8, mark: MM, version: 43 }
target_align: 2
constants:
  sizes: { 1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8, 129: 1 }
  # Pixel formats, by the photometric interpretation and the bits of each sample.
  formats: { '1 1': CI1, '1 2': CI2, '1 4': I4, '1 8': L8, '1 8 8': LA8, '2 8 8 8': RGB8, '2 8 8 8 8': RGBA8, '3 4': CI4, '3 8': CI8 }
functions:
  values: (entries, tag) => entries.find(_.tag == tag).value
  number: (entries, tag, default) => if values(entries, tag) == null then default else values(entries, tag)[0]

types:
  Tiff:
    fields:
      byte_order: { type: 'char[2]', valid: _ == _layout.mark }
      version: { type: u16, valid: _ == _layout.version }
      offset_size: { if: version == 43, type: u16, valid: 8 }
      _: { if: version == 43, type: 'pad[2]' }
      ifd: Ifd*

  Ifd:
    doc: An image file directory. The `next` one is a further page, or in Exif the thumbnail.
    fields:
      entries: Entries<Tag>
      strips: { if: 'values(entries, Tag::StripByteCounts) != null', type: 'Pieces(entries, Tag::StripOffsets, Tag::StripByteCounts)' }
      tiles: { if: 'values(entries, Tag::TileByteCounts) != null', type: 'Pieces(entries, Tag::TileOffsets, Tag::TileByteCounts)' }
      thumbnail:
        if: number(entries, Tag::JPEGInterchangeFormatLength, 0) > 0
        at: entries.find(_.tag == JPEGInterchangeFormat).value[0]
        type: bytes[entries.find(_.tag == JPEGInterchangeFormatLength).value[0]]
        holds: jpeg
      image:
        if: >-
          strips != null and format != null and number(entries, Tag::Compression, 1) == 1 and number(entries, Tag::FillOrder, 1) == 1
          and (depths.size == 1 or number(entries, Tag::PlanarConfiguration, 1) == 1)
        image:
          width: width
          height: number(entries, Tag::ImageLength, 0)
          format: format
          data: pixels
          pitch: (width * depths.sum + 7) / 8
          palette: if map == null then null else (0..map.size).map(map[_ % 3 * (map.size / 3) + _ / 3] >> 8).to_bytes
          palette_format: RGB8
      next: Ifd*

      width: { hidden: true, value: 'number(entries, Tag::ImageWidth, 0)' }
      depths: { hidden: true, value: 'values(entries, Tag::BitsPerSample) ?? [1]' }
      map: { hidden: true, value: 'values(entries, Tag::ColorMap)' }
      format: { hidden: true, value: 'formats[number(entries, Tag::PhotometricInterpretation, 0).to_s + " " + depths.join(" ")]' }
      pixels: { hidden: true, if: strips != null, type: 'bytes[]', in: strips }
  Pieces:
    params: { entries: any, offsets: Tag, sizes: Tag }
    for: i in 0..entries.find(_.tag == offsets).count
    at: entries.find(_.tag == offsets).value[i]
    type: bytes[entries.find(_.tag == sizes).value[i]]

  Directory<T>:
    fields: { entries: Entries<T> }
  Entries<T>:
    switch: _layout.pointer
    cases:
      4: { type: 'Entry<T>[u16]', key: tag }
      8: { type: 'Entry<T>[u64]', key: tag }
  Entry<T>:
    size: 4 + 2 * _layout.pointer
    fields:
      tag: T
      type: FieldType
      count:
        type: usize
        warn: 'if tag.to_i == 37500 then f"the MakerNote has moved to {value._offset}, and any offsets in it have not followed" else null'
      value:
        switch: count * (sizes[type.to_i] ?? 0) <= _layout.pointer
        cases: { true: 'Value(tag.to_i, type, count)', false: 'Value(tag.to_i, type, count)*' }

  Value:
    params: { tag: u16, type: FieldType, count: u32 }
    switch: if sizes[type.to_i] == _layout.pointer or type == LONG then tag else 0
    cases:
      330: Ifd*[count]
      34665: Directory<Tag>*
      34853: Directory<GpsTag>*
      40965: Directory<InteroperabilityTag>*
      _:
        switch: type
        cases:
          [BYTE, UNDEFINED]: { size: count, switch: tag, cases: { 700: Text, _: 'bytes[]' } }
          [ASCII, UTF8]: { size: count, first_of: [cstring, { type: cstring, encoding: latin1 }, Text] }
          SHORT: u16[count]
          [LONG, IFD]: u32[count]
          [LONG8, IFD8]: u64[count]
          RATIONAL: Rational<u32>[count]
          SBYTE: s8[count]
          SSHORT: s16[count]
          SLONG: s32[count]
          SLONG8: s64[count]
          SRATIONAL: Rational<s32>[count]
          FLOAT: f32[count]
          DOUBLE: f64[count]
          _: bytes[_layout.pointer]
  Text: { first_of: ['char[]', { type: 'char[]', encoding: latin1 }] }
  Rational<T>:
    fields: { numerator: T, denominator: T }

enums:
  FieldType:
    type: u16
    values:
      {
        BYTE: 1, ASCII: 2, SHORT: 3, LONG: 4, RATIONAL: 5, SBYTE: 6, UNDEFINED: 7, SSHORT: 8, SLONG: 9, SRATIONAL: 10,
        FLOAT: 11, DOUBLE: 12, IFD: 13, LONG8: 16, SLONG8: 17, IFD8: 18, UTF8: 129,
      }
  Tag:
    type: u16
    values:
      {
        NewSubfileType: 254, SubfileType: 255, ImageWidth: 256, ImageLength: 257, BitsPerSample: 258, Compression: 259,
        PhotometricInterpretation: 262, Threshholding: 263, FillOrder: 266, DocumentName: 269, ImageDescription: 270,
        Make: 271, Model: 272, StripOffsets: 273, Orientation: 274, SamplesPerPixel: 277, RowsPerStrip: 278,
        StripByteCounts: 279, MinSampleValue: 280, MaxSampleValue: 281, XResolution: 282, YResolution: 283,
        PlanarConfiguration: 284, PageName: 285, XPosition: 286, YPosition: 287, T4Options: 292, T6Options: 293,
        ResolutionUnit: 296, PageNumber: 297, TransferFunction: 301, Software: 305, DateTime: 306, Artist: 315,
        HostComputer: 316, Predictor: 317, WhitePoint: 318, PrimaryChromaticities: 319, ColorMap: 320, TileWidth: 322,
        TileLength: 323, TileOffsets: 324, TileByteCounts: 325, SubIFDs: 330, InkSet: 332, ExtraSamples: 338,
        SampleFormat: 339, JPEGTables: 347, JPEGInterchangeFormat: 513, JPEGInterchangeFormatLength: 514,
        YCbCrCoefficients: 529, YCbCrSubSampling: 530, YCbCrPositioning: 531, ReferenceBlackWhite: 532, XMP: 700,
        CFARepeatPatternDim: 33421, Copyright: 33432, ExposureTime: 33434, FNumber: 33437, ModelPixelScale: 33550,
        IPTC: 33723, ModelTiepoint: 33922, Photoshop: 34377, ExifIFD: 34665, ICCProfile: 34675, GeoKeyDirectory: 34735,
        GeoDoubleParams: 34736, GeoAsciiParams: 34737, ExposureProgram: 34850, GPSInfoIFD: 34853,
        PhotographicSensitivity: 34855, SensitivityType: 34864, RecommendedExposureIndex: 34866, ExifVersion: 36864,
        DateTimeOriginal: 36867, DateTimeDigitized: 36868, OffsetTime: 36880, OffsetTimeOriginal: 36881,
        OffsetTimeDigitized: 36882, ComponentsConfiguration: 37121, CompressedBitsPerPixel: 37122,
        ShutterSpeedValue: 37377, ApertureValue: 37378, BrightnessValue: 37379, ExposureBiasValue: 37380,
        MaxApertureValue: 37381, SubjectDistance: 37382, MeteringMode: 37383, LightSource: 37384, Flash: 37385,
        FocalLength: 37386, SubjectArea: 37396, MakerNote: 37500, UserComment: 37510, SubSecTime: 37520,
        SubSecTimeOriginal: 37521, SubSecTimeDigitized: 37522, FlashpixVersion: 40960, ColorSpace: 40961,
        PixelXDimension: 40962, PixelYDimension: 40963, InteroperabilityIFD: 40965, FocalPlaneXResolution: 41486,
        FocalPlaneYResolution: 41487, FocalPlaneResolutionUnit: 41488, SensingMethod: 41495, FileSource: 41728,
        SceneType: 41729, CFAPattern: 41730, CustomRendered: 41985, ExposureMode: 41986, WhiteBalance: 41987,
        DigitalZoomRatio: 41988, FocalLengthIn35mmFilm: 41989, SceneCaptureType: 41990, GainControl: 41991,
        Contrast: 41992, Saturation: 41993, Sharpness: 41994, SubjectDistanceRange: 41996, ImageUniqueID: 42016,
        CameraOwnerName: 42032, BodySerialNumber: 42033, LensSpecification: 42034, LensMake: 42035, LensModel: 42036,
        LensSerialNumber: 42037, MPFVersion: 45056, NumberOfImages: 45057, MPEntry: 45058, DNGVersion: 50706,
        UniqueCameraModel: 50708, DNGPrivateData: 50740,
      }
  GpsTag:
    type: u16
    values:
      [
        GPSVersionID, GPSLatitudeRef, GPSLatitude, GPSLongitudeRef, GPSLongitude, GPSAltitudeRef, GPSAltitude,
        GPSTimeStamp, GPSSatellites, GPSStatus, GPSMeasureMode, GPSDOP, GPSSpeedRef, GPSSpeed, GPSTrackRef, GPSTrack,
        GPSImgDirectionRef, GPSImgDirection, GPSMapDatum, GPSDestLatitudeRef, GPSDestLatitude, GPSDestLongitudeRef,
        GPSDestLongitude, GPSDestBearingRef, GPSDestBearing, GPSDestDistanceRef, GPSDestDistance, GPSProcessingMethod,
        GPSAreaInformation, GPSDateStamp, GPSDifferential, GPSHPositioningError,
      ]
  InteroperabilityTag: { type: u16, values: { InteroperabilityIndex: 1, InteroperabilityVersion: 2 } }
