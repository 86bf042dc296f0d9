// Runs Airlane inside the game's own process. The same game code then works
// with or without a server; only the line that makes the Client differs.
//
//   Runtime runtime({.use_threads = false});
//   Client client(runtime);  // Or, for a server: Client
//   client("10.0.0.5:50051"); client.UploadMap("city", airmap_bytes);
//   client.CreateWorld("match", "city");
//   GameLoop airlane(client);
//   each frame:
//     airlane.Flush();
//     runtime.Work(std::chrono::milliseconds(2));
//
// The runtime is what the server runs too, so ticks, tracking, superseding and
// fair shares among worlds follow the same rules, and paths are the same to the
// last bit. It keeps its maps and worlds in memory. docs/embedding.md is the
// guide.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

#include "engine/base/instant.h"
#include "engine/base/machine.h"

namespace airlane {

struct RuntimeOptions {
  // The most searches that run at a time. Less than 1 counts as 1.
  int workers = UsableCores();

  // The searches that may wait. More are refused with RESOURCE_EXHAUSTED.
  size_t max_queue = 16'384;

  // The most cells that one request may expand, which bounds its time and
  // memory.
  uint32_t max_expansions = 250'000;

  size_t max_worlds = 10'000;

  // The memory for loaded maps. Those that no world uses are unloaded to stay
  // within it.
  size_t map_memory_mib = UsableMemoryBytes() / 2 >> 20;

  // If false, the runtime starts no thread, and works only inside Work() and
  // inside a Client's blocking calls. One thread must then make all calls.
  bool use_threads = true;

  // Hands a job to the game's job system, which then takes the place of the
  // runtime's threads. It is called on any thread, and must only queue the job.
  // A job of searches lasts about a millisecond, and one that updates a world
  // lasts as long as the rebuild. The job system must outlive the runtime and
  // its clients, and its jobs must not make a Client's blocking calls.
  std::function<void(std::function<void()> job)> run_job{};

  // The game's clock, on which obstacles' times to live run out. It may pause,
  // but must not go back. It is called on any thread. Empty means real time.
  std::function<Instant()> clock{};
};

class RuntimeCore;

// A handle: copies, and the clients made from them, share one runtime, which
// ends with the last of them. Thread-safe, unless `use_threads` is false.
class Runtime {
 public:
  explicit Runtime(const RuntimeOptions& options = {});

  // Call this on every frame if the options have no threads, a job system or a
  // clock. It starts what has fallen due. With no threads, it also updates and
  // searches for about `budget`, and pauses long work until the next call.
  // Returns whether any such work is left.
  bool Work(std::chrono::nanoseconds budget = {});

  // For the SDK's own use.
  RuntimeCore& core() const { return *core_; }

 private:
  std::shared_ptr<RuntimeCore> core_;
};

}  // namespace airlane
