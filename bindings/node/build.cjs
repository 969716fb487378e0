// Builds the addon into native/. npm runs it before it packs, and for an install from git.
const { spawnSync } = require("node:child_process");
const { rmSync } = require("node:fs");
const { availableParallelism } = require("node:os");
const path = require("node:path");

const root = path.join(__dirname, "../..");
const folder = path.join(root, "build-node");
const headers = [
  require("node-api-headers").include_dir,
  path.dirname(require.resolve("node-addon-api")),
];

function cmake(...words) {
  // npm reads its scripts' stdout for `pack --json`.
  const { error, status } = spawnSync("cmake", words, { stdio: ["ignore", 2, 2] });
  if (error) {
    console.error(
      "Building nowline needs CMake. On Debian 12, run: sudo apt-get install cmake g++ make",
    );
  }
  if (status !== 0) {
    process.exit(1);
  }
}

cmake(
  `-S${root}`,
  `-B${folder}`,
  "--log-level=WARNING",
  "-DNOWLINE_PROGRAM=OFF",
  "-DNOWLINE_BINDINGS=node",
  `-DNOWLINE_NODE_HEADERS=${headers.join(";")}`,
  ...(process.env.CMAKE_ARGS?.split(" ") ?? []),
);
cmake("--build", folder, "--parallel", String(availableParallelism()));
rmSync(path.join(__dirname, "native"), { recursive: true, force: true });
cmake("--install", folder, "--component", "addon", "--strip", "--prefix", __dirname);
