format: paradise_cameras
doc: |
  Burnout Paradise's camera moves: the takes of an ICETakeDictionary.
  The file does not describe a take's 48 elements. Their order and widths are those of the retail game.
imports: [paradise]
align: natural
bits: msb
target_align: 4

types:
  ICETakeDictionary:
    fields:
      miNumEntries: s32
      miDictionarySize: paradise.ResourceSize
      mpaIndex: { type: 'DictEntry[miNumEntries]*', key: mKey, target_align: 16 }
  DictEntry:
    fields:
      mKey: { type: u64, show: hex, doc: The CRC-32 of the take's name in lower case. }
      mpData: ICETakeData*
      mxUserFlags: { type: u32, show: hex }

  ICETakeData:
    show: macTakeName
    fields:
      _: pad[8]
      miGuid: s32
      macTakeName: char[32]
      mfLength: f32
      muAllocated: u32
      mElementCounts:
        type: ICEElementCount[12]
        doc: For the channels main, blend, focus, shake, time, tag, overlay, letterbox, fade, post-FX, assembly and shake data.
      indices: u16[mElementCounts.map(max(_.mu16Intervals - 2, 0)).sum]
      parameters: u16[mElementCounts.map(max(_.mu16Intervals - 1, 0)).sum]
      EYE_X: { type: 'f32[mElementCounts[0].mu16Keys]', align: 4 }
      EYE_Y: f32[mElementCounts[0].mu16Keys]
      EYE_Z: f32[mElementCounts[0].mu16Keys]
      LOOK_X: f32[mElementCounts[0].mu16Keys]
      LOOK_Y: f32[mElementCounts[0].mu16Keys]
      LOOK_Z: f32[mElementCounts[0].mu16Keys]
      DUTCH: Run(10, mElementCounts[0].mu16Keys)
      TANGENT_EYE: Run(6, mElementCounts[0].mu16Keys)
      TANGENT_LOOK: Run(6, mElementCounts[0].mu16Keys)
      LENS_LENGTH: Run(9, mElementCounts[0].mu16Keys)
      CAMERA_BLEND_AMOUNT: Run(7, mElementCounts[1].mu16Keys)
      CAMERA_LAG_AMOUNT: Run(7, mElementCounts[1].mu16Keys)
      NEAR_FOCUS: Run(16, mElementCounts[2].mu16Keys)
      FAR_FOCUS: Run(16, mElementCounts[2].mu16Keys)
      BLUR_FALLOFF: Run(7, mElementCounts[2].mu16Keys)
      BLUR_INTENSITY: Run(7, mElementCounts[2].mu16Keys)
      TANGENT_RAWFOCUS: Run(6, mElementCounts[2].mu16Keys)
      SHAKE_AMPLITUDE: Run(7, mElementCounts[3].mu16Keys)
      SHAKE_FREQUENCY: Run(7, mElementCounts[3].mu16Keys)
      TIME_SCALE: Run(7, mElementCounts[4].mu16Keys)
      LETTERBOX: Run(7, mElementCounts[7].mu16Keys)
      FADE: Run(7, mElementCounts[8].mu16Keys)
      SHAKE_QUAT_X: Run(16, mElementCounts[11].mu16Keys)
      SHAKE_QUAT_Y: Run(16, mElementCounts[11].mu16Keys)
      SHAKE_QUAT_Z: Run(16, mElementCounts[11].mu16Keys)
      SHAKE_POS_X: Run(16, mElementCounts[11].mu16Keys)
      SHAKE_POS_Y: Run(16, mElementCounts[11].mu16Keys)
      SHAKE_POS_Z: Run(16, mElementCounts[11].mu16Keys)
      CUBIC_EYE: Run(1, mElementCounts[0].mu16Intervals)
      CUBIC_LOOK: Run(1, mElementCounts[0].mu16Intervals)
      SPACE_EYE: Run(4, mElementCounts[0].mu16Intervals)
      SPACE_LOOK: Run(4, mElementCounts[0].mu16Intervals)
      AVATAR_EYE: Run(5, mElementCounts[0].mu16Intervals)
      AVATAR_LOOK: Run(5, mElementCounts[0].mu16Intervals)
      CONSTRAIN_TO_CARS: Run(1, mElementCounts[0].mu16Intervals)
      CONSTRAIN_TO_WORLD: Run(1, mElementCounts[0].mu16Intervals)
      BLEND_CURVE: Run(3, mElementCounts[1].mu16Intervals)
      INTERPOLATE_TYPE: Run(2, mElementCounts[1].mu16Intervals)
      CUBIC_RAWFOCUS: Run(1, mElementCounts[2].mu16Intervals)
      RAWFOCUS_OVERRIDE: Run(1, mElementCounts[2].mu16Intervals)
      SHAKE_TYPE: Run(5, mElementCounts[3].mu16Intervals)
      EVENT_TAG: Run(32, mElementCounts[5].mu16Intervals)
      OVERLAY: Run(4, mElementCounts[6].mu16Intervals)
      FADE_TO_COLOR: Run(3, mElementCounts[8].mu16Intervals)
      POSTFX_HOOK: Run(32, mElementCounts[9].mu16Intervals)
      TAKE_START: Run(16, mElementCounts[10].mu16Intervals)
      TAKE_NUMBER: Run(32, mElementCounts[10].mu16Intervals)
      CONTAINS_SUBTAKE: Run(1, mElementCounts[10].mu16Intervals)
  ICEElementCount:
    fields: { mu16Intervals: u16, mu16Keys: u16 }

  Run:
    doc: An element's values as they are stored, from the highest bit on, in whole words. Fractions are not scaled.
    params: { width: u8, count: u16 }
    align: 4
    fields:
      values: Code(width)[count]
  Code:
    params: { width: u8 }
    type: bits[width]
