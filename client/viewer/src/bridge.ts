// The page's calls to the program that serves it: client/bridge/bridge.cc.

import {
  create,
  fromBinary,
  toBinary,
  type DescMessage,
  type Message,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type { AgentOrderSchema } from "../generated/airlane/v1/agents_pb";
import {
  InspectRequestSchema,
  InspectResponseSchema,
  RedirectAgentRequestSchema,
  RedirectAgentResponseSchema,
  type InspectResponse,
} from "../generated/airlane/v1/inspection_pb";
import {
  ListObstaclesRequestSchema,
  ListObstaclesResponseSchema,
  UpdateWorldRequestSchema,
  UpdateWorldResponseSchema,
  type Obstacle,
  type UpdateSchema,
  type UpdateWorldResponse,
} from "../generated/airlane/v1/obstacles_pb";
import {
  FindPathRequestSchema,
  FindPathResponseSchema,
  type Path,
  type PathQuerySchema,
} from "../generated/airlane/v1/paths_pb";
import {
  QueryRequestSchema,
  QueryResponseSchema,
  type SpatialAnswer,
  type SpatialQuerySchema,
} from "../generated/airlane/v1/spatial_pb";
import { during } from "./activity";

export interface Setup {
  title: string;
  /** The options that give `airlane route` the same map or world. */
  target: string[];
  live: boolean;
  editable: boolean;
  demo: boolean;
}

export type PathQuery = Exclude<MessageInitShape<typeof PathQuerySchema>, Message>;
export type Order = MessageInitShape<typeof AgentOrderSchema>;
export type Update = MessageInitShape<typeof UpdateSchema>;

/** The viewer's program, its server or its world cannot be reached. Other failures are plain Errors. */
export class LinkError extends Error {}

// gRPC's DEADLINE_EXCEEDED, NOT_FOUND and UNAVAILABLE.
const LINK_CODES = ["4", "5", "14"];

async function send(path: string, body?: Uint8Array | string): Promise<Uint8Array> {
  let response: Response;
  let bytes: Uint8Array;
  try {
    response = await during(fetch(path, body === undefined ? {} : { method: "POST", body }));
    bytes = new Uint8Array(await during(response.arrayBuffer()));
  } catch {
    throw new LinkError("the viewer's program does not answer");
  }
  const code = response.headers.get("grpc-status") ?? "0";
  if (response.ok && code === "0") return bytes;
  const message = new TextDecoder().decode(bytes);
  throw LINK_CODES.includes(code) ? new LinkError(message) : new Error(message);
}

async function call<In extends DescMessage, Out extends DescMessage>(
  method: string,
  input: In,
  output: Out,
  request: MessageInitShape<In>,
): Promise<MessageShape<Out>> {
  return fromBinary(output, await send(`rpc/${method}`, toBinary(input, create(input, request))));
}

export async function sendJson(path: string, body?: object): Promise<unknown> {
  return JSON.parse(new TextDecoder().decode(await send(path, body && JSON.stringify(body))));
}

interface Oneof {
  case: string | undefined;
  value?: unknown;
}
type Cases<T extends Oneof | undefined> = NonNullable<NonNullable<T>["case"]>;
type Value<T, Case> = Extract<T, { case: Case; value: unknown }>["value"];

type Subject = MessageInitShape<typeof InspectRequestSchema>["subject"];
type Finding<Case> = Value<InspectResponse["subject"], Case>;

export interface Stamp {
  epoch: bigint;
  revision: bigint;
}

export async function inspect<Case extends Cases<Subject>>(
  subject: Case,
  value: Value<Subject, Case>,
): Promise<Finding<Case> & Stamp> {
  const reply = await call("Inspect", InspectRequestSchema, InspectResponseSchema, {
    subject: { case: subject, value } as Subject,
  });
  const { epoch = 0n, number = 0n } = reply.revision ?? {};
  return { ...reply.subject.value, epoch, revision: number } as Finding<Case> & Stamp;
}

/** Requests each page of results only after the previous one has been handled. */
export async function* pages<Page extends { nextPage: bigint }>(
  read: (page: bigint) => Promise<Page>,
): AsyncGenerator<Page> {
  let next = 0n;
  do {
    const page = await read(next);
    yield page;
    next = page.nextPage;
  } while (next !== 0n);
}

export async function findPath(query: PathQuery): Promise<Path> {
  const { path } = await call("FindPath", FindPathRequestSchema, FindPathResponseSchema, { query });
  if (!path) throw new Error("the reply has no path");
  return path;
}

type Question = MessageInitShape<typeof SpatialQuerySchema>["kind"];
type Answer<Case> = Value<SpatialAnswer["kind"], Case>;

export async function ask<Case extends Cases<Question>>(
  kind: Case,
  value: Value<Question, Case>,
): Promise<Answer<Case>> {
  const reply = await call("Query", QueryRequestSchema, QueryResponseSchema, {
    query: { kind: { case: kind, value } as Question },
  });
  return reply.answer?.kind.value as Answer<Case>;
}

export async function listObstacles(): Promise<Obstacle[]> {
  return (await call("ListObstacles", ListObstaclesRequestSchema, ListObstaclesResponseSchema, {})).obstacles;
}

export interface AgentKey {
  stream: number;
  agent: bigint;
}

export async function redirect({ stream, agent }: AgentKey, order: Order): Promise<void> {
  await call("RedirectAgent", RedirectAgentRequestSchema, RedirectAgentResponseSchema, {
    stream,
    agent,
    order,
  });
}

export function update(...updates: Update[]): Promise<UpdateWorldResponse> {
  return call("UpdateWorld", UpdateWorldRequestSchema, UpdateWorldResponseSchema, { batch: { updates } });
}
