format: paradise_lists
doc: |
  Burnout Paradise's VehicleList, PlayerCarColours and ChallengeList, as the last versions of the game have them.
imports: [paradise]
align: natural
target_align: 16

types:
  VehicleListResource:
    fields:
      muNumVehicles: u32
      mpEntries: { type: 'VehicleListEntry[muNumVehicles]*', key: mId }
      _: pad[8]
  VehicleListEntry:
    show: macVehicleName
    fields:
      mId: paradise.Name
      mParentId: paradise.Name
      mDefaultWheelName: char[32]
      macVehicleName: char[64]
      macManufacturerName: char[32]
      mGamePlayData: VehicleListEntryGamePlayData
      mAttribCollectionKey: u64
      mAudioData: VehicleListEntryAudioData
      unknown_E8: u32[4]
      muCategory: { type: u32, show: hex }
      muCarType: ECarType:4
      muVehicleType: EVehicleType:4
      muLiveryType: ELiveryType
      muTopSpeedNormal: u8
      muTopSpeedBoost: u8
      muTopSpeedNormalGUIStat: u8
      muTopSpeedBoostGUIStat: u8
      muColourIndex: u8
      muPaletteIndex: u8
  VehicleListEntryGamePlayData:
    fields:
      mfDamageLimit: f32
      mxFlags: { type: u32, show: hex }
      muBoostBarLength: u8
      muUnlockRank: u8
      muBoostCapacity: u8
      muStrengthStat: u8
  VehicleListEntryAudioData:
    fields:
      mExhaustName: paradise.Name
      mExhaustEntityKey: u64
      mEngineEntityKey: u64
      mEngineName: paradise.Name
      mRivalUnlockName: paradise.Hash32
      mWonCarVoiceOverKey: u64
      mRivalReleasedVoiceOverKey: u64
      muiMusicLoopContentSpec: paradise.Hash32
      muiAIExhaustIndex: u8
      muiAIExhaustIndex2ndPick: u8
      muiAIExhaustIndex3rdPick: u8

  GlobalColourPalette:
    fields:
      mItems: { type: 'PlayerCarColourPalette[5]', doc: 'Gloss, metallic, pearlescent, special and party.' }
  PlayerCarColourPalette:
    fields:
      mpPaintColours: paradise.Vector4[miNumColours]*
      mpPearlColours: paradise.Vector4[miNumColours]*
      miNumColours: s32

  ChallengeListResource:
    fields:
      muNumChallenges: u32
      mpEntries: { type: 'ChallengeListEntry[muNumChallenges]*', key: mChallengeID }
      _: pad[8]
  ChallengeListEntry:
    fields:
      maAction: ChallengeListEntryAction[2]
      macDescriptionStringID: char[16]
      macTitleStringID: char[16]
      mChallengeID: u64
      mCarID: paradise.Name
      muCarType: u8
      miCarColourIndex: s8
      miCarColourPaletteIndex: s8
      muNumPlayers: { type: u8, show: hex, doc: 0x22 is for two players and 0x33 for three. }
      muNumActions: u8
      muDifficulty: EChallengeDifficulty
      muEntitlementGroup: u8
  ChallengeListEntryAction:
    fields:
      muActionType: EChallengeActionType
      muCoopType: EChallengeCoopType
      mxModifier: ChallengeModifier
      muCombineActionType: ECombineActionType
      muNumLocations: u8
      mauLocationType: ELocationType[4]
      maLocationData:
        for: i in 0..4
        type: LocationData(mauLocationType[i])
      muNumTargets: u8
      maiTargetValue: s32[2]
      mau8TargetDataType: EChallengeDataType[2]
      mfTimeLimit: f32
      mfConvoyTime: f32
      muPropType: u32
  LocationData:
    doc: A union. Districts and counties take its first four bytes.
    params: { kind: ELocationType }
    align: 8
    size: 8
    fields:
      id: { switch: kind, cases: { DISTRICT: u32, COUNTY: u32, _: u64 } }

enums:
  ECarType: { type: u8, values: [E_CARTYPE_DANGER, E_CARTYPE_AGGRESSION, E_CARTYPE_STUNTS, E_CARTYPE_NONE, E_CARTYPE_LOCKED, E_CARTYPE_INVALID] }
  EVehicleType: { type: u8, values: [CAR, BIKE, PLANE] }
  ELiveryType:
    type: u8
    values: [E_LIVERY_DEFAULT, E_LIVERY_COLOUR, E_LIVERY_PATTERN, E_LIVERY_SILVER, E_LIVERY_GOLD, E_LIVERY_COMMUNITY]
  EChallengeDifficulty: { type: u8, values: [EASY, MEDIUM, HARD, VERY_HARD] }
  EChallengeActionType:
    type: u8
    values:
      {
        MINIMUM_SPEED: 0, IN_AIR: 1, AIR_DISTANCE: 2, LEAP_CARS: 3, DRIFT: 4, NEAR_MISS: 5, BARREL_ROLLS: 6, ONCOMING: 7, FLATSPIN: 8,
        LAND_SUCCESSFUL: 9, ROAD_RULE_TIME: 10, ROAD_RULE_CRASH: 11, PLAYER_POWER_PARKING: 12, TRAFFIC_POWER_PARKING: 13,
        CRASH_INTO_PLAYER: 14, BURNOUTS: 15, MEET_UP: 16, BILLBOARD: 17, BOOST_TIME: 18, BARREL_ROLLS_REVERSE: 19,
        FLATSPIN_REVERSE: 20, LAND_SUCCESSFUL_REVERSE: 21, STUNT_SCORE: 39, CORKSCREW: 40, TAKEDOWNS: 50,
      }
  EChallengeCoopType:
    type: u8
    values: [ONCE, INDIVIDUAL, INDIVIDUAL_ACCUMULATION, SIMULTANEOUS, CUMULATIVE, AVERAGE, INDIVIDUAL_SEQUENCE]
  ECombineActionType:
    type: u8
    values: { CHAIN: 0, FAILURE_RESETS_CHAIN: 1, FAILURE_RESETS_EVERYONE: 2, SIMULTANEOUS: 4, INDEPENDENT: 5 }
  ELocationType: { type: u8, values: [ANYWHERE, DISTRICT, COUNTY, TRIGGER, ROAD, ROAD_NO_MARKER] }
  EChallengeDataType:
    type: u8
    values:
      [
        CRASHES, NEAR_MISS, ONCOMING, DRIFT, AIR, AIR_DISTANCE, BARREL_ROLLS, FLAT_SPINS, CARS_LEAPT, SPEED_ROAD_RULE,
        CRASH_ROAD_RULE, SUCCESSFUL_LANDINGS, BURNOUTS, POWER_PARKS, PERCENTAGE, MEET_UP, BILLBOARDS, BOOST_TIME, CONVOY_POSITION,
        DISTANCE, CHAIN, MULTIPLIER, STUNT_SCORE, CORKSCREW, SUPER_JUMP, INTERSTATE_LAP, TAKEDOWNS, VERT_TAKEDOWN, AERIAL_NEAR_MISS,
        REV_DRIVING, REV_ONCOMING, TARGET, BIKES_LEAPT, WHEELIE, WHEELIE_NEAR_MISS, WHEELIE_ONCOMING, ONCOMING_NEAR_MISS,
        DISTANCE_TRAVELED,
      ]

flags:
  ChallengeModifier: { type: u8, values: [WITHOUT_CRASHING, PRISTINE, HEAD_ON, IN_AIR, BANK_FOR_SUCCESS] }
