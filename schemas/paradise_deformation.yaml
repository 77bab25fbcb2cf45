format: paradise_deformation
doc: |
  How a vehicle of Burnout Paradise bends and breaks: its StreamedDeformation resource.
imports: [paradise]
align: natural
target_align: 16

types:
  StreamedDeformationSpec:
    fields:
      miVersionNumber: { type: s32, valid: 1 }
      maTagPointData: TagPointSpec[miNumberOfTagPoints]*
      miNumberOfTagPoints: s32
      maDrivenPointData: IKDrivenPointSpec[miNumberOfDrivenPoints]*
      miNumberOfDrivenPoints: s32
      maIKPartData: IKBodyPartSpec[miNumberOfIKParts]*
      miNumberOfIKParts: s32
      maGlassPaneData: GlassPaneSpec[miNumGlassPanes]*
      miNumGlassPanes: s32
      mGenericTags: LocatorPointSpecList
      mCameraTags: LocatorPointSpecList
      mLightTags: LocatorPointSpecList
      mHandlingBodyDimensions: Vector3
      maWheelSpecs: WheelSpec[4]
      maDeformationSensorSpecs: SensorSpec[20]
      mCarModelSpaceToHandlingBodySpaceTransform: paradise.Matrix44Affine
      mu8SpecID: u8
      mu8NumVehicleBodies: u8
      mu8NumDeformationSensors: u8
      mu8NumGraphicsParts: u8
      mCurrentCOMOffset: Vector3
      mMeshOffset: Vector3
      mRigidBodyOffset: Vector3
      mCollisionOffset: Vector3
      mInertiaTensor: Vector3
  Vector3: paradise.Vector3

  TagPointSpec:
    fields:
      mOffsetFromAAndWeightA: paradise.Vector4
      mOffsetFromBAndWeightB: paradise.Vector4
      mInitialPositionAndDetachThreshold: paradise.Vector4
      mfWeightA: f32
      mfWeightB: f32
      mfDetachThresholdSquared: f32
      miDeformationSensorA: s16
      miDeformationSensorB: s16
      miJointIndex: s8
      mbSkinnedPoint: bool
  IKDrivenPointSpec:
    fields: { mInitialPos: Vector3, mfDistanceFromA: f32, mfDistanceFromB: f32, miTagPointIndexA: s16, miTagPointIndexB: s16 }
  IKBodyPartSpec:
    fields:
      mGraphicsTransform: paradise.Matrix44Affine
      mBBoxSkinData: BodyPartBBoxSpec
      mpaJointSpecs: DeformationJointSpec[miNumJoints]*
      miNumJoints: s32
      miPartGraphics: s32
      miStartIndexOfDrivenPoints: s32
      miNumberOfDrivenPoints: s32
      miStartIndexOfTagPoints: s32
      miNumberOfTagPoints: s32
      mePartType: s32
  BodyPartBBoxSpec:
    fields:
      mOrientation: paradise.Matrix44Affine
      maCornerSkinData: BBoxPointSkinData[8]
      mCentreSkinData: BBoxPointSkinData
      mJointSkinData: BBoxPointSkinData
  BBoxPointSkinData:
    fields: { mVertex: Vector3, mafWeights: 'f32[3]', mauBoneIndices: 'u8[3]' }
  DeformationJointSpec:
    fields:
      mJointPosition: Vector3
      mJointAxis: Vector3
      mJointDefaultDirection: Vector3
      mfMaxJointAngle: f32
      mfJointDetachThreshold: f32
      meJointType: s32
  GlassPaneSpec:
    fields:
      mNormal: Vector3
      maCornerPositionOffsets: Vector3[4]
      maiPointIndex: s16[4]
      mabSkinToControlPoint: bool[4]
      miParentBodyPart: s16
      miCrackSensor: s16
      miSmashSensor: s16
      mePartType: s32
  LocatorPointSpecList:
    fields:
      muNumLocators: u32
      mpaLocatorPoints: LocatorPointSpec[muNumLocators]*
  LocatorPointSpec:
    fields: { mLocatorMatrix: paradise.Matrix44Affine, meTagPointType: s32, miIkPartIndex: s16, mu8SkinPoint: u8 }
  WheelSpec:
    fields: { mPosition: Vector3, mScale: Vector3, liTagPointIndex: s32 }
  SensorSpec:
    fields:
      mInitialOffset: Vector3
      maDirectionParams: f32[6]
      mfRadius: f32
      maNextSensor: u8[6]
      mu8SceneIndex: u8
      mu8AbsorbtionLevel: u8
      mau8NextBoundarySensor: u8[2]
