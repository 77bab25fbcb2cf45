// node compile.js SCHEMA.ksy: prints the Python that Kaitai Struct makes of it.
const schema = require("js-yaml").load(require("fs").readFileSync(process.argv[2], "utf8"));
require("kaitai-struct-compiler")
  .compile("python", schema, null, false)
  .then((files) => console.log(Object.values(files).join("\n")));
