// The real programs, on free loopback ports.

import { create, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:http2";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { TickRequestSchema } from "../generated/airlane/v1/ticks_pb";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BIN = process.env.AIRLANE_BIN_DIR ?? join(ROOT, "build/bin");

// A game that runs each line of its input, and then says how many it has run.
const GAME = `
import json, random, sys, time, airlane
world = airlane.World(server=sys.argv[1], name=sys.argv[2])
def play(seconds):
    for _ in range(round(30 * seconds)):
        world.tick(1 / 30)
for done, line in enumerate(sys.stdin, 1):
    exec(json.loads(line))
    print(f"(ran {done})", flush=True)
`;

export class Running {
  output = "";
  private readonly child: ChildProcess;
  private readonly ended;

  constructor(program: string, words: string[], env: NodeJS.ProcessEnv) {
    this.child = spawn(resolve(BIN, program), words, { env });
    this.ended = once(this.child, "close");
    for (const stream of [this.child.stdout, this.child.stderr])
      stream.on("data", (text) => this.child.emit("printed", (this.output += text)));
  }

  /** Waits for the pattern, and returns its group. */
  async printed(pattern: RegExp) {
    while (!pattern.test(this.output)) {
      const more = await Promise.race([once(this.child, "printed"), this.ended.then(() => false)]);
      if (!more) throw new Error(`a program ended before it printed ${pattern}: ${this.output}`);
    }
    return this.output.match(pattern)[1];
  }

  url() {
    return this.printed(/(http:\S+\/)\s/);
  }

  type(line: string) {
    this.child.stdin.write(`${line}\n`);
  }

  signal(signal: NodeJS.Signals) {
    this.child.kill(signal);
  }

  /** Returns its exit code. */
  async stop(signal: NodeJS.Signals = "SIGTERM") {
    this.child.kill(signal);
    return (await this.ended)[0];
  }
}

export class Programs {
  readonly folder = mkdtempSync(join(tmpdir(), "airlane-viewer-"));
  private readonly running: Running[] = [];
  /** For every program that starts later. */
  readonly env = { ...process.env };
  private address = "127.0.0.1:0";

  start(program: string, ...words: string[]) {
    this.running.push(new Running(program, words, this.env));
    return this.running.at(-1);
  }

  /** Runs a line of shell that starts with `airlane`, and returns its lines of JSON. */
  list(line: string) {
    const env = { ...this.env, PATH: `${BIN}:${process.env.PATH}`, AIRLANE_SERVER: this.address };
    const printed = execFileSync("sh", ["-c", `${line} --json`], { cwd: this.folder, env, stdio: "pipe" });
    return printed
      .toString()
      .split("\n")
      .filter(Boolean)
      .map((each) => JSON.parse(each));
  }

  /** The same, but only the last. */
  shell(line: string) {
    return this.list(line).at(-1);
  }

  write(name: string, text: string) {
    writeFileSync(join(this.folder, name), text);
  }

  /** A second one takes the address of the first. */
  async server(...flags: string[]) {
    const server = this.start(
      "airlane-server",
      "--in-memory",
      "--listen",
      this.address,
      "--metrics-listen",
      "127.0.0.1:0",
      ...flags,
    );
    this.address = await server.printed(/grpc=(\S+) /);
    return Object.assign(server, { address: this.address });
  }

  /** A server that takes only TLS and tokens, of which each role has one. Later programs trust it. */
  secureServer() {
    const [certificate, key, tokens] = ["crt", "key", "tokens"].map((name) => join(this.folder, name));
    const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"];
    execFileSync(
      "openssl",
      ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, "-keyout", key, "-out", certificate],
      { stdio: "pipe" },
    );
    const rows = ["admin", "update", "query"].map((role) => `token-of-the-role-${role} ${role}\n`);
    this.write("tokens", `airlane-tokens 1\n${rows.join("")}`);
    this.env.AIRLANE_TLS_CA = certificate;
    return this.server("--tls-cert", certificate, "--tls-key", key, "--tokens", tokens);
  }

  takeRole(role: string) {
    this.env.AIRLANE_TOKEN = `token-of-the-role-${role}`;
  }

  viewMap(file: string) {
    return this.start("airlane", "view", "--map", join(this.folder, file), "--listen", "127.0.0.1:0").url();
  }

  viewWorld(world: string, ...flags: string[]) {
    return this.start(
      "airlane",
      "view",
      "--world",
      world,
      "--server",
      this.address,
      "--listen",
      "127.0.0.1:0",
      ...flags,
    ).url();
  }

  /** Returns a function that runs Python in a game, which has `world` and `play(seconds)`, and stands still otherwise. */
  game(world: string) {
    this.env.PYTHONPATH = join(BIN, "../python");
    const game = this.start("/usr/bin/python3", "-B", "-c", GAME, this.address, world);
    let lines = 0;
    return (...code: string[]) => {
      game.type(JSON.stringify(code.join("\n")));
      return game.printed(new RegExp(`\\(ran (${++lines})\\)`));
    };
  }

  /** Sends one tick on a gRPC stream, which stays open until the server is killed. */
  tick(request: MessageInitShape<typeof TickRequestSchema>) {
    const message = toBinary(TickRequestSchema, create(TickRequestSchema, request));
    const prefix = Buffer.alloc(5);
    prefix.writeUInt32BE(message.length, 1);
    const session = connect(`http://${this.address}`).on("error", () => session.destroy());
    session
      .request({
        ":method": "POST",
        ":path": "/airlane.v1.TickService/Tick",
        "content-type": "application/grpc",
        te: "trailers",
      })
      .on("error", () => session.destroy())
      .resume()
      .write(Buffer.concat([prefix, message]));
  }

  demo({ address }: { address: string }) {
    return this.start("airlane-demo", address, "--hunt-only", "--seconds", "600");
  }

  async stopAll() {
    for (const each of this.running.reverse()) await each.stop("SIGKILL");
    rmSync(this.folder, { recursive: true });
  }
}
