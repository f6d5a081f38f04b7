// Times the built package's search against a `sanqi` executable that is held to AVX2. Figures are by
// CPU time, the best of several rounds. It needs bash, which times the executable.
//
// Usage: node bindings/js/tools/benchmark.js EXECUTABLE

import { spawnSync } from "node:child_process";
import { Engine, Game } from "../build/index.js";
import { bench_suite } from "../build/native.js";

// The first runs code that is not yet optimised, and a shared machine disturbs many of the others.
const ROUNDS = 11;
const engine = new Engine();

/** @param {string} name */
async function packageSpeed(name) {
  const started = process.cpuUsage();
  let nodes = 0;
  for (const { game, position, size, depth } of JSON.parse(bench_suite(name)).cases) {
    await engine.clear();
    nodes += (await engine.search(new Game(game, position, { size }), { depth })).nodes;
  }
  const { user, system } = process.cpuUsage(started);
  return nodes / ((user + system) / 1e6);
}

/** @param {string} name */
function executableSpeed(name) {
  const script = 'TIMEFORMAT="%U %S"; time SANQI_SIMD=avx2 "$0" bench --game "$1"';
  const run = spawnSync("bash", ["-c", script, process.argv[2], name], { encoding: "utf8" });
  if (run.status !== 0) throw new Error(run.stderr);
  const [[nodes], [user, system]] = [run.stdout, run.stderr].map((output) =>
    (output.trim().split("\n").at(-1) ?? "").split(" ").map(Number),
  );
  return nodes / (user + system);
}

for (const name of ["gomoku", "xiangqi", "jiaqi"]) {
  let [own, native] = [0, 0];
  for (let round = 0; round < ROUNDS; round += 1) {
    own = Math.max(own, await packageSpeed(name));
    native = Math.max(native, executableSpeed(name));
  }
  const speeds = `${Math.round(own)} nps against ${Math.round(native)}`;
  console.log(`${name}: ${speeds}, or ${(own / native).toFixed(2)}`);
}
