format: paradise_attribs
doc: |
  An AttribSys vault of Burnout Paradise, with the attributes that tune a vehicle.
  Its fixups are plain numbers, so values can change but nothing can change its size.
imports: [paradise]

types:
  Vault:
    fields:
      vlt_offset: u32
      vlt_size: u32
      bin_offset: u32
      bin_size: u32
      vlt: { type: 'Chunk[]', at: vlt_offset, size: fixed(vlt_size), target_align: 16 }
      fixups:
        hidden: true
        doc: Those of `vlt`, which come last.
        value: vlt.find(_.tag == PtrN).body.reverse.take_while(_.mPtrType != SET_TARGET)
      collections: { hidden: true, value: vlt.find(_.tag == DatN).body }
      known:
        hidden: true
        doc: For each known class with one collection, the class and where its attributes start.
        value: >-
          collections.filter(c => c.mClass.name != null and collections.count(d => d.mClass == c.mClass) == 1)
            .map(c => [c.mClass.to_i, fixups.find(f => f.mFixupOffset == c.mLayout._offset - vlt_offset).mOffset])
            .filter(_[1] != null).sort_by(_[1])
      bin: { type: 'Bin(known, bin_size)', at: bin_offset, size: fixed(bin_size), target_align: 16 }

  Bin:
    params: { known: any, size: u32 }
    fields:
      head: { type: 'bytes[fixed(if known.size == 0 then size else known[0][1])]', doc: 'The texts, and attributes of other classes.' }
      attributes:
        for: i in 0..known.size
        name: Class(known[i][0]).name
        size: fixed((if i + 1 < known.size then known[i + 1][1] else size) - known[i][1])
        type: Attributes(Class(known[i][0]))
  Attributes:
    params: { class: Class }
    fields:
      values:
        inline: true
        switch: class
        cases:
          physicsvehiclebaseattribs: physicsvehiclebaseattribs
          physicsvehiclebodyrollattribs: physicsvehiclebodyrollattribs
          physicsvehicleboostattribs: physicsvehicleboostattribs
          physicsvehiclecollisionattribs: physicsvehiclecollisionattribs
          physicsvehicledriftattribs: physicsvehicledriftattribs
          physicsvehicleengineattribs: physicsvehicleengineattribs
          physicsvehiclehandling: physicsvehiclehandling
          physicsvehiclesteeringattribs: physicsvehiclesteeringattribs
          physicsvehiclesuspensionattribs: physicsvehiclesuspensionattribs
          camerabumperbehaviour: camerabumperbehaviour
          cameraexternalbehaviour: cameraexternalbehaviour
          burnoutcargraphicsasset: burnoutcargraphicsasset
      rest: { type: 'bytes[]', doc: What lies before the next known class. }

  Chunk:
    fields:
      tag: Tag
      size: u32
      body:
        switch: tag
        cases:
          Vers: paradise.Hash64
          DepN: Dependencies
          DatN: { type: 'CollectionLoadData[]', while: _start + size - _io.pos >= 48 }
          ExpN: Exports
          PtrN: PtrRef[fixed((size - 8) / 16)]
          _: bytes[fixed(size - 8)]
      padding: bytes[fixed(_start + size - _io.pos)]
  Dependencies:
    fields:
      count: u64
      ids: paradise.Hash64[count]
      name_offsets: u32[count]
      names: cstring[count]
  CollectionLoadData:
    fields:
      mKey: paradise.Hash64
      mClass: Class
      mParent: paradise.Hash64
      mTableReserve: u32
      mTableKeyShift: u32
      mNumEntries: u32
      mNumTypes: u16
      mTypesLen: u16
      mLayout: u32
      _: pad[4]
      types: paradise.Hash64[mTypesLen]
      entries: AttribEntry[mNumEntries]
  AttribEntry:
    fields: { mKey: paradise.Hash64, mData: paradise.Hash32, mType: u16, mNodeFlags: u8, mEntryFlags: u8 }
  Exports:
    fields: { count: u64, entries: 'ExportEntry[count]' }
  ExportEntry:
    fields: { mID: paradise.Hash64, mType: paradise.Hash64, mDataBytes: u32, mDataOffset: u32 }
  PtrRef:
    fields: { mFixupOffset: u32, mPtrType: PtrType, mIndex: u16, mOffset: u64 }

  RefSpec:
    fields: { mClassKey: Class, mCollectionKey: paradise.Hash64, _: 'pad[8]' }
  Vector4:
    fields: { x: f32, y: f32, z: f32, w: f32 }
  physicsvehiclebaseattribs:
    fields:
      {
        RearRightWheelPosition: Vector4, FrontRightWheelPosition: Vector4, CoMOffset: Vector4, BrakeScaleToFactor: Vector4,
        YawDampingOnTakeOff: f32, TractionLineLength: f32, TimeForFullBrake: f32, SurfaceRoughnessFactor: f32,
        SurfaceRearGripFactor: f32, SurfaceFrontGripFactor: f32, SurfaceDragFactor: f32, RollLimitOnTakeOff: f32,
        RollDampingOnTakeOff: f32, RearWheelMass: f32, RearTireStaticFrictionCoefficient: f32, RearTireLongForceBias: f32,
        RearTireDynamicFrictionCoefficient: f32, RearTireAdhesiveLimit: f32, RearLongGripCurvePeakSlipRatio: f32,
        RearLongGripCurvePeakCoefficient: f32, RearLongGripCurveFloorSlipRatio: f32, RearLongGripCurveFallCoefficient: f32,
        RearLatGripCurvePeakSlipRatio: f32, RearLatGripCurvePeakCoefficient: f32, RearLatGripCurveFloorSlipRatio: f32,
        RearLatGripCurveFallCoefficient: f32, RearLatGripCurveDriftPeakSlipRatio: f32, PowerToRear: f32, PowerToFront: f32,
        PitchDampingOnTakeOff: f32, MaxSpeed: f32, MagicBrakeFactorTurning: f32, MagicBrakeFactorStraightLine: f32,
        LowSpeedTyreFrictionTractionControl: f32, LowSpeedThrottleTractionControl: f32, LowSpeedDrivingSpeed: f32,
        LockBrakeScale: f32, LinearDrag: f32, HighSpeedAngularDamping: f32, FrontWheelMass: f32,
        FrontTireStaticFrictionCoefficient: f32, FrontTireLongForceBias: f32, FrontTireDynamicFrictionCoefficient: f32,
        FrontTireAdhesiveLimit: f32, FrontLongGripCurvePeakSlipRatio: f32, FrontLongGripCurvePeakCoefficient: f32,
        FrontLongGripCurveFloorSlipRatio: f32, FrontLongGripCurveFallCoefficient: f32, FrontLatGripCurvePeakSlipRatio: f32,
        FrontLatGripCurvePeakCoefficient: f32, FrontLatGripCurveFloorSlipRatio: f32, FrontLatGripCurveFallCoefficient: f32,
        FrontLatGripCurveDriftPeakSlipRatio: f32, DrivingMass: f32, DriveTimeDeformLimitX: f32, DriveTimeDeformLimitPosZ: f32,
        DriveTimeDeformLimitNegZ: f32, DriveTimeDeformLimitNegY: f32, DownForceZOffset: f32, DownForce: f32,
        CrashExtraYawVelocityFactor: f32, CrashExtraRollVelocityFactor: f32, CrashExtraPitchVelocityFactor: f32,
        CrashExtraLinearVelocityFactor: f32, AngularDrag: f32,
      }
  physicsvehiclebodyrollattribs:
    fields:
      {
        WheelLongForceHeightOffset: f32, WheelLatForceHeightOffset: f32, WeightTransferDecayZ: f32, WeightTransferDecayX: f32,
        RollSpringStiffness: f32, RollSpringDampening: f32, PitchSpringStiffness: f32, PitchSpringDampening: f32,
        FactorOfWeightZ: f32, FactorOfWeightX: f32,
      }
  physicsvehicleboostattribs:
    fields:
      {
        MaxBoostSpeed: f32, BoostRule: s32, BoostKickTime: f32, BoostKickMinTime: f32, BoostKickMaxTime: f32,
        BoostKickMaxStartSpeed: f32, BoostKickHeightOffset: f32, BoostKickAcceleration: f32, BoostKick: f32,
        BoostHeightOffset: f32, BoostBase: f32, BoostAcceleration: f32, BlueMaxBoostSpeed: f32, BlueBoostKickTime: f32,
        BlueBoostKick: f32, BlueBoostBase: f32,
      }
  physicsvehiclecollisionattribs:
    fields: { BodyBox: Vector4 }
  physicsvehicledriftattribs:
    fields:
      {
        DriftScaleToYawTorque: Vector4, WheelSlip: f32, TimeToCapScale: f32, TimeForNaturalDrift: f32,
        SteeringDriftScaleFactor: f32, SideForcePeakDriftAngle: f32, SideForceMagnitude: f32, SideForceDriftSpeedCutOff: f32,
        SideForceDriftAngleCutOff: f32, SideForceDirftScaleCutOff: f32, NeutralTimeToReduceDrift: f32,
        NaturalYawTorqueCutOffAngle: f32, NaturalYawTorque: f32, NaturalDriftTimeToReachBaseSlip: f32, NaturalDriftStartSlip: f32,
        NaturalDriftScaleDecay: f32, MinSpeedForDrift: f32, InitialDriftPushTime: f32, InitialDriftPushScaleLimit: f32,
        InitialDriftPushDynamicInc: f32, InitialDriftPushBaseInc: f32, GripFromSteering: f32, GripFromGasLetOff: f32,
        GripFromBrake: f32, GasDriftScaleFactor: f32, ForcedDriftTimeToReachBaseSlip: f32, ForcedDriftStartSlip: f32,
        DriftTorqueFallOff: f32, DriftSidewaysDamping: f32, DriftMaxAngle: f32, DriftAngularDamping: f32,
        CounterSteeringDriftScaleFactor: f32, CappedScale: f32, BrakingDriftScaleFactor: f32,
        BaseCounterSteeringDriftScaleFactor: f32,
      }
  physicsvehicleengineattribs:
    fields:
      {
        TorqueScales2: Vector4, TorqueScales1: Vector4, GearUpRPMs2: Vector4, GearUpRPMs1: Vector4, GearRatios2: Vector4,
        GearRatios1: Vector4, TransmissionEfficiency: f32, TorqueFallOffRPM: f32, MaxTorque: f32, MaxRPM: f32,
        LSDMGearUpSpeed: f32, GearChangeTime: f32, FlyWheelInertia: f32, FlyWheelFriction: f32, EngineResistance: f32,
        EngineLowEndTorqueFactor: f32, EngineBraking: f32, Differential: f32,
      }
  physicsvehiclehandling:
    fields:
      {
        PhysicsVehicleSuspensionAttribs: RefSpec, PhysicsVehicleSteeringAttribs: RefSpec, PhysicsVehicleEngineAttribs: RefSpec,
        PhysicsVehicleDriftAttribs: RefSpec, PhysicsVehicleCollisionAttribs: RefSpec, PhysicsVehicleBoostAttribs: RefSpec,
        PhysicsVehicleBodyRollAttribs: RefSpec, PhysicsVehicleBaseAttribs: RefSpec,
      }
  physicsvehiclesteeringattribs:
    fields:
      {
        TimeForLock: f32, StraightReactionBias: f32, SpeedForMinAngle: f32, SpeedForMaxAngle: f32, MinAngle: f32, MaxAngle: f32,
        AiPidCoefficientP: f32, AiPidCoefficientI: f32, AiPidCoefficientDriftP: f32, AiPidCoefficientDriftI: f32,
        AiPidCoefficientDriftD: f32, AiPidCoefficientD: f32, AiMinLookAheadDistanceForDrift: f32, AiLookAheadTimeForDrift: f32,
      }
  physicsvehiclesuspensionattribs:
    fields:
      {
        UpwardMovement: f32, TimeToDampAfterLanding: f32, Strength: f32, SpringLength: f32, RearHeight: f32,
        MaxYawDampingOnLanding: f32, MaxVertVelocityDampingOnLanding: f32, MaxRollDampingOnLanding: f32,
        MaxPitchDampingOnLanding: f32, InAirDamping: f32, FrontHeight: f32, DownwardMovement: f32, Dampening: f32,
      }
  camerabumperbehaviour:
    fields:
      {
        ZOffset: f32, YOffset: f32, YawSpring: f32, RollSpring: f32, PitchSpring: f32, FieldOfView: f32, BoostFieldOfView: f32,
        BodyRollScale: f32, BodyPitchScale: f32, AccelerationResponse: f32, AccelerationDampening: f32,
      }
  cameraexternalbehaviour:
    fields:
      {
        ZDistanceScale: f32, ZAndTiltCutoffSpeedMPH: f32, YawSpring: f32, TiltCameraScale: f32, TiltAroundCar: f32,
        SlideZOffsetMax: f32, SlideYScale: f32, SlideXScale: f32, PivotZOffset: f32, PivotLength: f32, PivotHeight: f32,
        PitchSpring: f32, FieldOfView: f32, DriftYawSpring: f32, DownAngle: f32, BoostFieldOfViewZoom: f32, BoostFieldOfView: f32,
      }
  burnoutcargraphicsasset:
    fields: { PlayerPalletteIndex: s32, PlayerColourIndex: s32 }

functions:
  # An edit cannot solve this for `size`, so one that needs another size is refused.
  fixed: size => max(size, 0)

enums:
  Tag:
    type: u32
    values: { Vers: 0x56657273, DepN: 0x4465704E, StrN: 0x5374724E, DatN: 0x4461744E, ExpN: 0x4578704E, PtrN: 0x5074724E }
  PtrType: { type: u16, values: { END: 0, SET_TARGET: 2, DEPENDENCY_RELATIVE: 3 } }
  Class:
    type: u64
    values:
      physicsvehiclebaseattribs: 0xF79C545E141DFFA6
      physicsvehiclebodyrollattribs: 0x2E3B1DC7D248445E
      physicsvehicleboostattribs: 0xEADE7049AF7AB31E
      physicsvehiclecollisionattribs: 0xDF956BC0568F138C
      physicsvehicledriftattribs: 0x3F9370FCF8D767AC
      physicsvehicleengineattribs: 0xF850281CA54C9B92
      physicsvehiclehandling: 0x966121397B502EED
      physicsvehiclesteeringattribs: 0x43462C59212A23CC
      physicsvehiclesuspensionattribs: 0x4297B5841F5231CF
      camerabumperbehaviour: 0xF3E3F8EF855F4F99
      cameraexternalbehaviour: 0xE9EDA3B8C4EA3C84
      burnoutcargraphicsasset: 0xF0FF4DFD660F5A54
