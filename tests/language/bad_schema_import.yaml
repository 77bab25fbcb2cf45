format: importer
x-data: 01
imports: [bad_schema_unquoted]
types:
  Root:
    fields:
      whole: bad_schema_unquoted
      part: bad_schema_unquoted.Part
      size: { value: bad_schema_unquoted.SIZE }
