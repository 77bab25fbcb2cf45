# `@csv` and `@tsv`, which jaq's library lacks. As in `--format csv`, text that starts like a formula gets an apostrophe.

def _row($name; $separator; text):
  if type != "array" then error("\($name) takes an array, and this is \(type)") end
  | map(
      if type == "string" then (if .[:1] == "\t" or (ltrim | .[:1] | . == "=" or . == "+" or . == "-" or . == "@") then "'" + . end) | text
      elif type == "null" then ""
      elif type == "array" or type == "object" then error("\($name) cannot put an \(type) in a cell")
      else tojson end)
  | join($separator);

def @csv: _row("@csv"; ","; "\"" + (split("\"") | join("\"\"")) + "\"");

def @tsv: _row("@tsv"; "\t"; reduce (["\\", "\\\\"], ["\t", "\\t"], ["\n", "\\n"], ["\r", "\\r"]) as [$from, $to] (.; split($from) | join($to)));
