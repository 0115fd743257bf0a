// Bundles the page into the Python package, so that installing Pliant needs no Node.js.
// With --check, it fails if the committed files differ from what the sources give.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

const isCheck = process.argv.includes("--check");
const licence = readFileSync("node_modules/three/LICENSE", "utf8");
const { outputFiles = [] } = await build({
  entryPoints: ["src/page.ts", "src/page.css", "src/index.html"],
  loader: { ".html": "copy" },
  outdir: "../pliant_app/headset/static",
  banner: { js: `/* Built from app/headset_page. It contains three.js:\n\n${licence}*/` },
  legalComments: "none",
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome110", "safari17"],
  write: !isCheck,
});
for (const file of outputFiles) {
  if (!readFileSync(file.path).equals(file.contents)) {
    console.error(`${file.path} is stale; run \`make page\`.`);
    process.exitCode = 1;
  }
}
