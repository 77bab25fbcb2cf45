magic: bnd2
version: 2
platform: PS3
resource_count: 3
flags: [compressed, has_names]
resources:
  - id: 0x11BA68C
    name: readme
    type: 112
    imports: []
    data: {$file: resources/notes.bin}
  - id: 0x569CD18A
    name: vfx_props_collection
    type: VFXPropCollection
    imports: []
    data:
      mpPropTable:
        - mPropID: 0x41A20
          mpPropStates: {$ref: "#mpPropStateTable-0"}
          muNumPropStates: 2
        - mPropID: 0x41B37
          mpPropStates: {$ref: "#mpPropStateTable-2"}
          muNumPropStates: 1
        - mPropID: 0x50C11
          mpPropStates: {$ref: "#mpPropStateTable-3"}
          muNumPropStates: 1
      muPropTableSize: 3
      mpPropStateTable:
        - $label: mpPropStateTable-0
          mpVFXMaterial: {$ref: "#mpMaterialTable-0"}
          muNumVFXMaterials: 1
          mpCoronaType: {$ref: "#mpCoronaTable-0"}
          muNumCoronas: 1
        - mpVFXMaterial: {$ref: "#mpMaterialTable-1"}
          muNumVFXMaterials: 1
          mpCoronaType: null
          muNumCoronas: 0
        - $label: mpPropStateTable-2
          mpVFXMaterial: {$ref: "#mpMaterialTable-2"}
          muNumVFXMaterials: 1
          mpCoronaType: null
          muNumCoronas: 0
        - $label: mpPropStateTable-3
          mpVFXMaterial: {$ref: "#mpMaterialTable-3"}
          muNumVFXMaterials: 1
          mpCoronaType: {$ref: "#mpCoronaTable-1"}
          muNumCoronas: 2
      muPropStateTableSize: 4
      mpMaterialTable:
        - $label: mpMaterialTable-0
          mType: VFXMaterialTypeNone
          mNumLocators: 0
          mpLocators: null
        - $label: mpMaterialTable-1
          mType: VFXMaterialTypeMetal
          mNumLocators: 2
          mpLocators: {$ref: "#mpLocatorTable-0"}
        - $label: mpMaterialTable-2
          mType: VFXMaterialTypeWater
          mNumLocators: 1
          mpLocators: {$ref: "#mpLocatorTable-2"}
        - $label: mpMaterialTable-3
          mType: VFXMaterialTypePlastic
          mNumLocators: 0
          mpLocators: null
      muMaterialTableSize: 4
      mpLocatorTable:
        - $label: mpLocatorTable-0
          mPosition: {x: 0.0, y: 5.5, z: 1.25}
          mHashedName: 0x7172FBF3
          macDebugLefName: "fx://props/LampSparks.lef"
        - mPosition: {x: 0.0, y: 5.25, z: 1.25}
          mHashedName: 0x929B37FD
          macDebugLefName: "fx://props/GlassShower.lef"
        - $label: mpLocatorTable-2
          mPosition: {x: 0.0, y: 0.5, z: 0.0}
          mHashedName: 0x592A901A
          macDebugLefName: "fx://props/HydrantJet.lef"
      muLocatorTableSize: 3
      mpCoronaTable:
        - $label: mpCoronaTable-0
          mTransform:
            xAxis: {x: 1.0, y: 0.0, z: 0.0}
            yAxis: {x: 0.0, y: 1.0, z: 0.0}
            zAxis: {x: 0.0, y: 0.0, z: 1.0}
            wAxis: {x: 0.0, y: 5.5, z: 1.5}
          mpTypeData: {$ref: "#mpCoronaTypeDataTable-0"}
          mrTimeOffset: 0.0
        - $label: mpCoronaTable-1
          mTransform:
            xAxis: {x: 1.0, y: 0.0, z: 0.0}
            yAxis: {x: 0.0, y: 1.0, z: 0.0}
            zAxis: {x: 0.0, y: 0.0, z: 1.0}
            wAxis: {x: -0.75, y: 1.0, z: 0.0}
          mpTypeData: {$ref: "#mpCoronaTypeDataTable-1"}
          mrTimeOffset: 0.0
        - mTransform:
            xAxis: {x: 1.0, y: 0.0, z: 0.0}
            yAxis: {x: 0.0, y: 1.0, z: 0.0}
            zAxis: {x: 0.0, y: 0.0, z: 1.0}
            wAxis: {x: 0.75, y: 1.0, z: 0.0}
          mpTypeData: {$ref: "#mpCoronaTypeDataTable-1"}
          mrTimeOffset: 0.5
      muCoronaTableSize: 3
      mpCoronaTypeDataTable:
        - $label: mpCoronaTypeDataTable-0
          mnID: 7001
          mType: VFXCorona_Texture_2
          mrTimeOn: 1.0
          mrTimeOff: 0.0
          mrSizeMin: 1.5
          mrSizeMax: 2.0
          mrMasterTime: 0.0
          mbSynchronised: false
        - $label: mpCoronaTypeDataTable-1
          mnID: 7002
          mType: VFXCorona_Texture_5
          mrTimeOn: 0.5
          mrTimeOff: 0.5
          mrSizeMin: 0.25
          mrSizeMax: 0.75
          mrMasterTime: 1.0
          mbSynchronised: true
      muCoronaDataTableSize: 2
      muVersion: 3
  - id: 0xCFEACD8D
    name: sunset
    type: Texture
    imports: []
    data:
      format: COMPRESSED_DXT1
      color_format: COMPRESSED_DXT1
      is_swizzled: true
      is_normalized: true
      mipmap: 7
      dimension: "2D"
      cubemap: false
      remap: 0xAAE4
      width: 64
      height: 64
      depth: 1
      location: local
      pitch: 0
      offset: 0x0
      buffer: 0x0
      storeType: "2D"
      storeFlags: 0x0
      image: {$file: resources/sunset.data.image.png}
    buffers:
      - ""
      - {$file: resources/sunset.buffers/1.bin}
