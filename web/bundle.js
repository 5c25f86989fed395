// node bundle.js FOLDER: writes the page's script and style there, each as a C++ raw string
// literal.
import { writeFileSync } from "node:fs";
import { argv } from "node:process";

import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: { page: "src/main.tsx" },
  outdir: argv[2],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  write: false,
});
for (const { path, text } of outputFiles) {
  writeFileSync(`${path}.inc`, `R"embedded(${text})embedded"\n`);
}
