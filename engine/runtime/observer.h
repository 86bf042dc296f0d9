// How a runtime tells its host what it does. The server turns these calls into
// Prometheus metrics and log lines.
#pragma once

#include <chrono>
#include <span>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "engine/agents/agent.h"
#include "engine/search/path.h"
#include "engine/spatial/queries.h"
#include "engine/world/edit.h"

namespace airlane {

enum class Severity : uint8_t { kInfo, kWarning, kError };

// Its methods are called on any thread, and must be brief.
class Observer {
 public:
  using Time = std::chrono::nanoseconds;

  // An observer that ignores everything.
  static Observer& None() {
    static Observer none;
    return none;
  }

  virtual ~Observer() = default;

  virtual void Log(Severity /*severity*/, absl::string_view /*message*/) {}

  virtual void RecordQueueWait(Time /*time*/) {}
  virtual void RecordPath(const Path& /*path*/) {}
  virtual void RecordQuery(const SpatialQuery& /*query*/) {}
  virtual void RecordAvoidance(size_t /*agents*/) {}
  virtual void RecordEdits(std::span<const Edit> /*edits*/,
                           const EditResult& /*result*/) {}
  virtual void RecordExpiry(size_t /*obstacles*/,
                            const EditResult& /*result*/) {}
  virtual void RecordLapsedLease() {}

  // A write of one update. ABORTED means a conflict with another replica.
  virtual void RecordStoreWrite(const absl::Status& /*status*/, Time /*time*/) {
  }
  virtual void RecordReplay(size_t /*updates*/) {}

  // These concern tick streams. The last three take a change, up or down.
  virtual void RecordTick(Time /*time*/) {}
  virtual void RecordRefusedRequest() {}
  virtual void RecordBlockedPath() {}
  virtual void RecordAgentStep(Time /*time*/) {}
  virtual void CountAgents(AgentState /*state*/, int /*change*/) {}
  virtual void CountStreams(int /*change*/) {}
  virtual void CountTrackedPaths(int /*change*/) {}

  // Called first on each thread that the runtime starts.
  virtual void OnThreadStart(const char* /*name*/) {}

  // A long search has ended, and may have freed much memory.
  virtual void OnLongSearchEnd() {}
};

}  // namespace airlane
