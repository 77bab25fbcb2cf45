format: paradise
doc: |
  What Burnout Paradise's resources share: vectors, ids, sizes and the names of their types.
  The `paradise_*` schemas have the resources, which `bnd2` reads in the byte order of the bundle.
align: natural

types:
  Vector3:
    doc: The room for a fourth float is unused.
    align: 16
    fields: { x: f32, y: f32, z: f32 }
  Vector2:
    align: 16
    fields: { x: f32, y: f32 }
  Vector4:
    align: 16
    fields: { x: f32, y: f32, z: f32, w: f32 }
  Matrix44Affine:
    fields: { xAxis: Vector3, yAxis: Vector3, zAxis: Vector3, wAxis: Vector3 }
  Matrix44:
    fields: { xAxis: Vector4, yAxis: Vector4, zAxis: Vector4, wAxis: Vector4 }

  Name:
    doc: A CgsID that stands for up to 12 letters, as the digits of a number in base 40.
    type: u64
    show: >- # A name starts with a letter, so no two numbers have the same.
      if _ < pow(40, 11) or _ >= pow(40, 12) then null
      else (0..12).map(i => letter(_ / pow(40, 11 - i) % 40)).join("").trim
  Hash32: { type: u32, show: hex }
  Hash64: { type: u64, show: hex }
  ResourceSize:
    doc: It may leave out the padding up to a multiple of 16.
    type: u32
    write: if _ <= _io.size and _io.size - _ < 16 then _ else _io.size

functions:
  letter: 'n => " -/0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_".substring(n, n + 1)'

constants:
  type_names:
    {
      0x0: Texture, 0x1: Material, 0x2: RenderableMesh, 0x3: TextFile, 0x4: DrawIndexParams, 0x5: IndexBuffer, 0x6: MeshState,
      0x9: VertexBuffer, 0xA: VertexDescriptor, 0xB: MaterialCRC32, 0xC: Renderable, 0xD: MaterialTechnique, 0xE: TextureState,
      0xF: MaterialState, 0x10: DepthStencilState, 0x11: RasterizerState, 0x12: ShaderProgramBuffer, 0x14: ShaderParameter,
      0x15: RenderableAssembly, 0x16: Debug, 0x17: KdTree, 0x18: VoiceHierarchy, 0x19: Snr, 0x1A: InterpreterData,
      0x1B: AttribSysSchema, 0x1C: AttribSysVault, 0x1D: EntryList, 0x1E: AptData, 0x1F: Popup, 0x21: Font, 0x22: LuaCode,
      0x23: InstanceList, 0x24: CollisionMeshData, 0x25: IdList, 0x26: InstanceCollisionList, 0x27: Language, 0x28: SatNavTile,
      0x29: SatNavTileDirectory, 0x2A: Model, 0x2B: ColourCube, 0x2C: HudMessage, 0x2D: HudMessageList, 0x2E: HudMessageSequence,
      0x2F: HudMessageSequenceDictionary, 0x30: WorldPainter2D, 0x31: PFXHookBundle, 0x32: Shader, 0x40: RawFile,
      0x41: ICETakeDictionary, 0x42: VideoData, 0x43: PolygonSoupList, 0x45: CommsToolListDefinition, 0x46: CommsToolList,
      0x50: BinaryFile, 0x51: AnimationCollection,
      0x2710: CharAnimBankFile, 0x2711: WeaponFile, 0x343E: VFXFile, 0x343F: BearFile, 0x3A98: BkPropInstanceList,
      0xA000: Registry, 0xA020: GenericRwacWaveContent, 0xA021: GinsuWaveContent, 0xA022: AemsBank, 0xA023: Csis, 0xA024: Nicotine,
      0xA025: Splicer, 0xA026: FreqContent, 0xA027: VoiceHierarchyCollection, 0xA028: GenericRwacReverbIRContent,
      0xA029: SnapshotData, 0xB000: ZoneList,
      0x10000: LoopModel, 0x10001: AISections, 0x10002: TrafficData, 0x10003: TriggerData, 0x10004: DeformationModel,
      0x10005: VehicleList, 0x10006: GraphicsSpec, 0x10007: PhysicsSpec, 0x10008: ParticleDescriptionCollection, 0x10009: WheelList,
      0x1000A: WheelGraphicsSpec, 0x1000B: TextureNameMap, 0x1000C: ICEList, 0x1000D: ICEData, 0x1000E: ProgressionData,
      0x1000F: PropPhysics, 0x10010: PropGraphicsList, 0x10011: PropInstanceData, 0x10012: BrnEnvironmentKeyframe,
      0x10013: BrnEnvironmentTimeLine, 0x10014: BrnEnvironmentDictionary, 0x10015: GraphicsStub, 0x10016: StaticSoundMap,
      0x10018: StreetData, 0x10019: VFXMeshCollection, 0x1001A: MassiveLookupTable, 0x1001B: VFXPropCollection,
      0x1001C: StreamedDeformation, 0x1001D: ParticleDescription, 0x1001E: PlayerCarColours, 0x1001F: ChallengeList,
      0x10020: FlaptFile, 0x10021: ProfileUpgrade, 0x10023: VehicleAnimation, 0x10024: BodypartRemapData, 0x10025: LUAList,
      0x10026: LUAScript,
      0x11000: BkSoundWeapon, 0x11001: BkSoundGunsu, 0x11002: BkSoundBulletImpact, 0x11003: BkSoundBulletImpactList,
      0x11004: BkSoundBulletImpactStream,
    }
