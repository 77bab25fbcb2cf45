format: paradise_world
doc: |
  Burnout Paradise's map: TriggerData, AISections, StreetData and ZoneList.
imports: [paradise]
align: natural
target_align: 16

types:
  TriggerData:
    fields:
      miVersionNumber: { type: s32, valid: _ >= 34, doc: Development builds have lower numbers and other structures. }
      muSize: paradise.ResourceSize
      mPlayerStartPosition: paradise.Vector3
      mPlayerStartDirection: paradise.Vector3
      mpLandmarks: Landmark[miLandmarkCount]*
      miLandmarkCount: s32
      miOnlineLandmarkCount: s32
      mpSignatureStunts: SignatureStunt[miSignatureStuntCount]*
      miSignatureStuntCount: s32
      mpGenericRegions: GenericRegion[miGenericRegionCount]*
      miGenericRegionCount: s32
      mpKillzones: Killzone[miKillzoneCount]*
      miKillzoneCount: s32
      mpBlackspots: Blackspot[miBlackspotCount]*
      miBlackspotCount: s32
      mpVFXBoxRegions: VFXBoxRegion[miVFXBoxRegionCount]*
      miVFXBoxRegionCount: s32
      mpRoamingLocations: RoamingLocation[miRoamingLocationCount]*
      miRoamingLocationCount: s32
      mpSpawnLocations: SpawnLocation[miSpawnLocationCount]*
      miSpawnLocationCount: s32
      mppRegions:
        type: RegionPointer[miRegionCount]*
        doc: Every region of the tables above, at its `miRegionIndex`.
        warn: misplaced((0..miRegionCount).find(i => mppRegions[i].miRegionIndex != i))
      miRegionCount: s32
  RegionPointer: { type: TriggerRegion*, target_align: 4 }
  GenericRegionPointer: { type: GenericRegion*, target_align: 4 }
  BoxRegion:
    fields:
      {
        mPositionX: f32, mPositionY: f32, mPositionZ: f32, mRotationX: f32, mRotationY: f32, mRotationZ: f32,
        mDimensionX: f32, mDimensionY: f32, mDimensionZ: f32,
      }
  TriggerRegion:
    fields: { mBoxRegion: BoxRegion, mId: s32, miRegionIndex: s16, meType: RegionType, muPad: u8 }
  Landmark:
    fields:
      super_TriggerRegion: TriggerRegion
      mpaStartingGrids: StartingGrid[miStartingGridCount]*
      miStartingGridCount: s8
      muDesignIndex: u8
      muDistrict: u8
      mu8Flags: { type: u8, doc: Bit 0 marks an online landmark. }
  StartingGrid:
    fields:
      maStartingPositions: paradise.Vector3[8]
      maStartingDirections: paradise.Vector3[8]
  SignatureStunt:
    fields:
      mId: u64
      miCamera: s64
      mppStuntElements: GenericRegionPointer[miStuntElementCount]*
      miStuntElementCount: s32
  GenericRegion:
    fields:
      super_TriggerRegion: TriggerRegion
      miGroupID: s32
      miCameraCut1: s16
      miCameraCut2: s16
      miCameraType1: StuntCameraType
      miCameraType2: StuntCameraType
      meType: GenericRegionType
      miIsOneWay: s8
  Killzone:
    fields:
      mppTriggers: GenericRegionPointer[miTriggerCount]*
      miTriggerCount: s32
      mpRegionIds: u64[miRegionIdCount]*
      miRegionIdCount: s32
  Blackspot:
    fields: { super_TriggerRegion: TriggerRegion, muScoreType: ScoreType, miScoreAmount: s32 }
  VFXBoxRegion:
    fields: { super_TriggerRegion: TriggerRegion }
  RoamingLocation:
    fields: { mPosition: paradise.Vector3, muDistrictIndex: u8 }
  SpawnLocation:
    fields: { mPosition: paradise.Vector3, mDirection: paradise.Vector3, mJunkyardId: u64, muType: SpawnType }

  AISectionsData:
    fields:
      mpaSections:
        type: AISection[muNumSections]*
        key: mId
        warn: >-
          if mpaSections.all(s => s.mpaPortals.all(p => p.mu16LinkSection < muNumSections)) then null
          else "a portal's `mu16LinkSection` is past the last section; those numbers do not follow when sections go or move"
      mpaSectionResetPairs: SectionResetPair[muNumSectionResetPairs]*
      mafSectionMinSpeeds: f32[5]
      mafSectionMaxSpeeds: f32[5]
      muNumSections: u32
      muNumSectionResetPairs: u32
      muVersion: { type: u32, valid: 12 }
      muSizeInBytes: paradise.ResourceSize
  AISection:
    fields:
      mpaPortals: Portal[mu8NumPortals]*
      mpaNoGoLines: BoundaryLine[muNumNoGoLines]*
      mpaCorners: Corner[4]*
      mId: u32
      miSpanIndex: s16
      muNumNoGoLines: u16
      mu8NumPortals: u8
      muSpeed: SectionSpeed
      mu8eDistrict: u8
      mx8Flags: SectionFlags
  Portal:
    fields:
      mPositionX: f32
      mPositionY: f32
      mPositionZ: f32
      mpaBoundaryLines: BoundaryLine[mu8NumBoundaryLines]*
      mu16LinkSection: { type: u16, doc: The number of an item of `mpaSections`. }
      mu8NumBoundaryLines: u8
  BoundaryLine:
    doc: The x and z of its start, then those of its end.
    type: f32[4]
  Corner: f32[2]
  SectionResetPair:
    fields: { meResetSpeed: EResetSpeedType, muStartSectionIndex: u16, muResetSectionIndex: u16 }

  StreetData:
    fields:
      miVersion: { type: s32, valid: [5, 6] }
      miSize: paradise.ResourceSize
      mpaStreets: Street[miStreetCount]*
      mpaJunctions: Junction[miJunctionCount]*
      mpaRoads: { type: 'Road(miVersion)[miRoadCount]*', key: mId }
      mpaChallengeParScores: ChallengeParScoresEntry[miRoadCount]*
      miStreetCount: s32
      miJunctionCount:
        type: s32
        warn: >-
          if (mpaChallengeParScores._offset ?? 0) + _ * 0x28 > _io.size
          then "the game writes one par score for each junction as it loads, and the resource is too short for that" else null
      miRoadCount: s32
  SpanBase:
    fields: { miRoadIndex: s32, miSpanIndex: s16, meSpanType: ESpanType }
  Street:
    fields: { super_SpanBase: SpanBase, mAIInfo: AIInfo }
  AIInfo:
    fields: { muMaxSpeedMPS: u8, muMinSpeedMPS: u8 }
  Junction:
    fields:
      super_SpanBase: SpanBase
      mpaExits: Exit[miExitCount]*
      miExitCount: s32
      macName: char[16]
  Exit:
    fields: { mSpan: s16, mrAngle: f32 }
  Road:
    params: { version: s32 }
    fields:
      mReferencePosition: f32[3]
      mpaSpans: s16[miSpanCount]*
      mId: u64
      miRoadLimitId0: u64
      miRoadLimitId1: u64
      macDebugName: char[16]
      mChallenge: s32
      miSpanCount: s32
      unknown_40: { type: u32, if: version >= 6 }
  ChallengeParScoresEntry:
    fields:
      mDirty: paradise.Hash64
      mValidScores: paradise.Hash64
      maScores: s32[2]
      mRivals: u64[2]

  ZoneList:
    fields:
      mpPoints: paradise.Vector2[muTotalPoints]*
      mpZones: { type: 'Zone[muTotalZones]*', key: muZoneId }
      mpuZonePointStarts: u32[muTotalZones]*
      mpiZonePointCounts: s16[muTotalZones]*
      muTotalZones: u32
      muTotalPoints: u32
  Zone:
    align: 16
    fields:
      mpPoints: paradise.Vector2[miNumPoints]*
      mpSafeNeighbours: Neighbour[miNumSafeNeighbours]*
      mpUnsafeNeighbours: Neighbour[miNumUnsafeNeighbours]*
      muZoneId: u64
      miZoneType: s16
      miNumPoints: s16
      miNumSafeNeighbours: s16
      miNumUnsafeNeighbours: s16
      muFlags: u32
  Neighbour:
    align: 16
    fields: { mpZone: ZoneStart*, muFlags: eNeighbourFlags }
  ZoneStart:
    doc: A zone up to its id. To show all of it would repeat the whole map at every neighbour.
    fields: { _: 'pad[16]', muZoneId: u64 }

functions:
  misplaced: 'i => if i == null then null else f"item {i} has another `miRegionIndex`, which must be its number here"'

enums:
  RegionType: { type: u8, values: [E_TYPE_LANDMARK, E_TYPE_BLACKSPOT, E_TYPE_GENERIC_REGION, E_TYPE_VFXBOX_REGION] }
  StuntCameraType: { type: s8, values: [E_STUNT_CAMERA_TYPE_NO_CUTS, E_STUNT_CAMERA_TYPE_CUSTOM, E_STUNT_CAMERA_TYPE_NORMAL] }
  GenericRegionType:
    doc: As in the last versions of the game. The first ones lack the bike shop, so their numbers after it are one less.
    type: u8
    values:
      [
        E_TYPE_JUNK_YARD, E_TYPE_BIKE_SHOP, E_TYPE_GAS_STATION, E_TYPE_BODY_SHOP, E_TYPE_PAINT_SHOP, E_TYPE_CAR_PARK,
        E_TYPE_SIGNATURE_TAKEDOWN, E_TYPE_KILLZONE, E_TYPE_JUMP, E_TYPE_SMASH, E_TYPE_SIGNATURE_CRASH,
        E_TYPE_SIGNATURE_CRASH_CAMERA, E_TYPE_ROAD_LIMIT, E_TYPE_OVERDRIVE_BOOST, E_TYPE_OVERDRIVE_STRENGTH, E_TYPE_OVERDRIVE_SPEED,
        E_TYPE_OVERDRIVE_CONTROL, E_TYPE_TIRE_SHOP, E_TYPE_TUNING_SHOP, E_TYPE_PICTURE_PARADISE, E_TYPE_TUNNEL, E_TYPE_OVERPASS,
        E_TYPE_BRIDGE, E_TYPE_WAREHOUSE, E_TYPE_LARGE_OVERHEAD_OBJECT, E_TYPE_NARROW_ALLEY, E_TYPE_PASS_TUNNEL,
        E_TYPE_PASS_OVERPASS, E_TYPE_PASS_BRIDGE, E_TYPE_PASS_WAREHOUSE, E_TYPE_PASS_LARGEOVERHEADOBJECT, E_TYPE_PASS_NARROWALLEY,
        E_TYPE_RAMP, E_TYPE_GOLD, E_TYPE_ISLAND_ENTITLEMENT,
      ]
  ScoreType: { type: u8, values: [E_SCORE_TYPE_DISTANCE, E_SCORE_TYPE_CAR_COUNT] }
  SpawnType: { type: u8, values: [E_TYPE_PLAYER_SPAWN, E_TYPE_CAR_SELECT_LEFT, E_TYPE_CAR_SELECT_RIGHT, E_TYPE_CAR_UNLOCK] }
  SectionSpeed:
    type: u8
    values: [E_SECTION_SPEED_VERY_SLOW, E_SECTION_SPEED_SLOW, E_SECTION_SPEED_NORMAL, E_SECTION_SPEED_FAST, E_SECTION_SPEED_VERY_FAST]
  EResetSpeedType:
    type: u32
    values:
      [
        CUSTOM, NONE, SLOW, FAST, SLOW_NORTH_FACE, SLOW_SOUTH_FACE, SLOW_EAST_FACE, SLOW_WEST_FACE, SLOW_REVERSE, STOP_REVERSE,
        STOP_NORTH_FACE, STOP_SOUTH_FACE, STOP_EAST_FACE, STOP_WEST_FACE, STOP_NORTH_EAST_FACE, STOP_SOUTH_WEST_FACE,
        NONE_AND_IGNORE, WEST_AND_IGNORE, REVERSE_AND_IGNORE, REVERSE_AND_IGNORE_SLOW, EAST_AND_IGNORE,
      ]
  ESpanType: { type: s32, values: [STREET, JUNCTION] }

flags:
  SectionFlags: { type: u8, values: [SHORTCUT, NO_RESET, IN_AIR, SPLIT, JUNCTION, TERMINATOR, AI_SHORTCUT, AI_INTERSTATE_EXIT] }
  eNeighbourFlags: { type: u32, values: [E_NEIGHBOURFLAG_RENDER, E_NEIGHBOURFLAG_IMMEDIATE] }
