format: paradise_traffic
doc: |
  Burnout Paradise's TrafficData: the lanes, junctions, lights and vehicles of its traffic.
imports: [paradise]
align: natural
target_align: 16

types:
  TrafficData:
    fields:
      muDataVersion: { type: u8, valid: [44, 45], doc: It is 45 from version 1.4 of the game. }
      muNumHulls: u16
      muSizeInBytes: paradise.ResourceSize
      mpPvs: Pvs*
      mpapHulls: Hull(muDataVersion)*[muNumHulls]*
      mpapFlowTypes: FlowType*[muNumFlowTypes]*
      muNumFlowTypes: u16
      muNumVehicleTypes: u16
      muNumVehicleAssets: u8
      muNumVehicleTraits: u8
      muNumKillZones: u16
      muNumKillZoneRegions: u16
      mpaKillZoneIds: u64[muNumKillZones]*
      mpaKillZones: KillZone[muNumKillZones]*
      mpaKillZoneRegions: KillZoneRegion[muNumKillZoneRegions]*
      mpaVehicleTypes: VehicleTypeData[muNumVehicleTypes]*
      mpaVehicleTypesUpdate: VehicleTypeUpdateData[muNumVehicleTypes]*
      mpaVehicleAssets: VehicleAsset[muNumVehicleAssets]*
      mpaVehicleTraits: VehicleTraits[muNumVehicleTraits]*
      mTrafficLights: TrafficLightCollection(muDataVersion)
      muNumPaintColours: u8
      mpaPaintColours: paradise.Vector4[muNumPaintColours]*

  Pvs:
    doc: A grid over the map, with the hulls that can be seen from each cell.
    fields:
      mGridMin: paradise.Vector3
      mCellSize: paradise.Vector3
      mRecipCellSize: paradise.Vector3
      muNumCells_X: u32
      muNumCells_Z: u32
      muNumCells: u32
      mpaHullPvsSets: HullSet[muNumCells]*
  HullSet:
    fields: { mauItems: 'u16[8]', muCount: u32 }

  Hull:
    params: { version: u8 }
    fields:
      muNumSections: u8
      muNumSectionSpans: u8
      muNumJunctions: u8
      muNumStoplines: u8
      muNumNeighbours: u8
      muNumStaticTraffic: u8
      muNumVehicleAssets: u8
      muNumRungs: u16
      muFirstTrafficLight: u16
      muLastTrafficLight: u16
      muNumLightTriggers: u8
      muNumLightTriggersStartData: u8
      mpaSections: Section[muNumSections]*
      mpaRungs: LaneRung[muNumRungs]*
      mpafCumulativeRungLengths: f32[muNumRungs]*
      mpaNeighbourData: Neighbour[muNumNeighbours]*
      mpaSectionSpans: SectionSpan[muNumSectionSpans]*
      mpaStaticTrafficVehicles: StaticTrafficVehicle[muNumStaticTraffic]*
      mpaSectionFlows: SectionFlow[muNumSections]*
      mpaJunctions: JunctionLogicBox(version)[muNumJunctions]*
      mpaStopLines: StopLine[muNumStoplines]*
      mpaLightTriggers: LightTrigger[muNumLightTriggers]*
      mpaLightTriggerStartData: LightTriggerStartData[muNumLightTriggersStartData]*
      mpaLightTriggerJunctionLookup: u8[muNumLightTriggers]*
      mauVehicleAssets: u8[16]
  Section:
    align: 16
    fields:
      muRungOffset: u32
      muNumRungs: u8
      muStopLineOffset: u8
      muNumStopLines: u8
      muSpanIndex: u8
      mauForwardHulls: u16[3]
      mauBackwardHulls: u16[3]
      mauForwardSections: u8[3]
      mauBackwardSections: u8[3]
      muTurnLeftProb: u8
      muTurnRightProb: u8
      muNeighbourOffset: u16
      muLeftNeighbourCount: u8
      muRightNeighbourCount: u8
      muChangeLeftProb: u8
      muChangeRightProb: u8
      mfSpeed: f32
      mfLength: f32
  LaneRung:
    doc: Its two ends, each as x, y, z and an unused float.
    type: f32[8]
  Neighbour:
    fields: { muSection: u8, muSharedLength: u8, muOurStartRung: u8, muTheirStartRung: u8 }
  SectionSpan:
    fields: { muMaxVehicles: u16, mfMaxVehicleRecip: f32 }
  StaticTrafficVehicle:
    fields: { mTransform: paradise.Matrix44Affine, mFlowTypeID: u16, mExistsAtAllChance: u8, muFlags: u8 }
  SectionFlow:
    fields: { muFlowTypeId: u16, muVehiclesPerMinute: u16 }
  JunctionLogicBox:
    params: { version: u8 }
    fields:
      muID: u32
      mauStateTimings: u16[16]
      mauStoppedLightStates: u8[16]
      muNumStates: u8
      muNumLights: u8
      muEventJunctionID: u32
      miOfflineStartDataIndex: s32
      miOnlineStartDataIndex: s32
      miBikeStartDataIndex: { type: s32, if: version >= 45 }
      maTrafficLightControllers: TrafficLightController[8]
      mPosition: paradise.Vector3
  TrafficLightController:
    fields:
      mauTrafficLightIds: u16[2]
      mauStopLineIds: u8[6]
      mauStopLineHulls: u16[6]
      muNumStopLines: u8
      muNumTrafficLights: u8
  StopLine:
    fields: { muParamFixed: u16 }
  LightTrigger:
    fields: { mDimensions: paradise.Vector3, mPosPlusYRot: paradise.Vector4 }
  LightTriggerStartData:
    fields:
      maStartingPositions: paradise.Vector3[8]
      maStartingDirections: paradise.Vector3[8]
      maDestinationIDs: u64[16]
      maeDestinationDifficulties: u8[16]
      muNumStartingPositions: u8
      muNumDestinations: u8
      muNumLanes: u8

  FlowType:
    fields:
      mpauVehicleTypeIds: u16[muNumVehicleTypes]*
      mpauCumulativeProb: u8[muNumVehicleTypes]*
      muNumVehicleTypes: u8
  KillZone:
    fields: { muOffset: u16, muCount: u8 }
  KillZoneRegion:
    fields: { muHull: u16, muSection: u8, muStartRung: u8, muEndRung: u8 }
  VehicleTypeData:
    fields: { muTrailerFlowTypeId: u16, mxVehicleFlags: u8, muVehicleClass: u8, muInitialDirt: u8, muAssetId: u8, muTraitsId: u8 }
  VehicleTypeUpdateData:
    fields: { mfWheelRadius: f32, mfSuspensionRoll: f32, mfSuspensionPitch: f32, mfSuspensionTravel: f32, mfMass: f32 }
  VehicleAsset:
    fields: { mVehicleId: paradise.Name }
  VehicleTraits:
    fields:
      mfSwervingAmountModifier: f32
      mfAcceleration: f32
      muCuttingUpChance: u8
      muTailgatingChance: u8
      muPatience: u8
      muTantrumAttackCumProb: u8
      muTantrumStopCumProb: u8

  TrafficLightCollection:
    params: { version: u8 }
    fields:
      muNumTrafficLights: u16
      muNumTrafficLightTypes: u16
      muNumCoronas: { switch: version, cases: { 44: u8, _: u16 } }
      mpaPosAndYRotations: paradise.Vector4[muNumTrafficLights]*
      mpaInstanceIDs: u32[muNumTrafficLights]*
      mpauInstanceTypes: u8[muNumTrafficLights]*
      mpaTrafficLightTypes: TrafficLightType[muNumTrafficLightTypes]*
      mpaCoronaTypes: u8[muNumCoronas]*
      mpaCoronaPositions: paradise.Vector3[muNumCoronas]*
      mauInstanceHashOffsets: u16[129]
      mpauInstanceHashTable: u32[muNumTrafficLights]*
      mpauInstanceHashToIndexLookup: u16[muNumTrafficLights]*
  TrafficLightType:
    fields: { muCoronaOffset: u8, muNumCoronas: u8 }
