// Writes the answer for each subject of inspection.proto.
#pragma once

#include "airlane/v1/inspection.pb.h"
#include "engine/runtime/worlds/traffic.h"
#include "engine/world/snapshot.h"

namespace airlane {

// These are in cells.cc.
absl::Status WriteCells(const Snapshot& snapshot, const v1::CellList& request,
                        v1::CellList::Answer& out);
absl::Status WriteCensus(const Snapshot& snapshot, const v1::Census& request,
                         v1::Census::Answer& out);
absl::Status WriteFamily(const Snapshot& snapshot,
                         const v1::NodeFamily& request,
                         v1::NodeFamily::Answer& out);

// These are in things.cc.
void WriteScenery(const Snapshot& snapshot, const v1::Scenery& request,
                  v1::Scenery::Answer& out);
absl::Status WriteThings(const Snapshot& snapshot, const v1::Things& request,
                         v1::Things::Answer& out);
absl::Status WriteFaces(const Snapshot& snapshot, const v1::ThingFaces& request,
                        v1::ThingFaces::Answer& out);
absl::Status WriteSchedules(const Snapshot& snapshot,
                            const v1::Schedules& request,
                            v1::Schedules::Answer& out);

// These are in clients.cc.
void WriteTraffic(const Grid& grid, const WorldTraffic::Reading& traffic,
                  v1::Traffic::Answer& out);
void WriteAgents(const Snapshot& snapshot, const WorldTraffic& traffic,
                 const v1::AgentList& request, v1::AgentList::Answer& out);
void WriteAgent(const Snapshot& snapshot, const WorldTraffic& traffic,
                const v1::AgentDetail& request, v1::AgentDetail::Answer& out);

}  // namespace airlane
