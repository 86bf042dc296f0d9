// node route.js HOST:PORT MAP [PROTO_DIR]: flies a flock round a balloon, in a new world of that map.
// The map needs open air from 5 to 95 on each axis.

import console from "node:console";
import process from "node:process";
import { promisify } from "node:util";

import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [server, map, protos = "/usr/share/airlane/proto"] = process.argv.slice(2);
const world = "node-example";

async function fly(call) {
  const { revision } = await call("ObstacleService", "AddObstacle", {
    world,
    obstacle: {
      name: "balloon",
      shape: { sphere: { radius: 10 } },
      pose: { position: { x: 50, y: 50, z: 50 } },
    },
  });
  const { paths } = await call("PathService", "FindGroupPaths", {
    world,
    query: { goal: { x: 90, y: 50, z: 50 } },
    starts: [10, 12].map((x) => ({ x, y: 50, z: 50 })),
    minRevision: revision,
  });
  for (const path of paths) console.log(`${path.status}: ${path.length.toFixed(0)} m`);
}

async function main() {
  if (!map) throw new Error("usage: node route.js HOST:PORT MAP [PROTO_DIR]");
  // An epoch takes all 64 bits, so it must not become a Number.
  const definition = loadSync(["airlane/v1/obstacles.proto", "airlane/v1/paths.proto"], {
    includeDirs: [protos],
    longs: String,
    enums: String,
    defaults: true,
  });
  const api = grpc.loadPackageDefinition(definition).airlane.v1;
  const clients = {};
  const call = (service, method, request) => {
    const client = (clients[service] ??= new api[service](server, grpc.credentials.createInsecure()));
    return promisify(client[method]).call(client, request);
  };

  await call("WorldService", "CreateWorld", { id: world, map, ephemeral: true });
  try {
    await fly(call);
  } finally {
    await call("WorldService", "DeleteWorld", { id: world });
  }
}

main().catch((error) => {
  console.error(`route.js: ${error.message}`);
  process.exitCode = 1;
});
