// The parts of a runtime: its maps, its worlds, and the workers that search
// them. The gRPC server and the SDK's embedded back end are both adapters over
// it.
#pragma once

#include <future>
#include <memory>
#include <utility>

#include "engine/runtime/observer.h"
#include "engine/runtime/runtime.h"
#include "engine/runtime/scheduling/worker_pool.h"
#include "engine/runtime/worlds/registry.h"

namespace airlane {

// Where maps and worlds outlast the process. With null, they are only in
// memory.
struct Stores {
  std::shared_ptr<MapArchive> maps{};
  std::shared_ptr<WorldStore> worlds{};
};

// Thread-safe, unless its options forbid threads.
class RuntimeCore {
 public:
  // The observer must outlive it.
  explicit RuntimeCore(const RuntimeOptions& options,
                       Observer& observer = Observer::None(),
                       Stores stores = {})
      : observer_(observer),
        stores_(std::move(stores)),
        maps_(stores_.maps, options.map_memory_mib << 20, observer),
        registry_(maps_, observer, options, stores_.worlds.get()),
        pool_(options, observer) {}

  Observer& observer() const { return observer_; }
  MapStore& maps() { return maps_; }
  Registry& registry() { return registry_; }
  WorkerPool& pool() { return pool_; }

  // See Runtime::Work().
  bool Work(Instant until);

  // Waits for `done`, and meanwhile does the work that the host would have to.
  void Await(const std::future<void>& done);

 private:
  Observer& observer_;
  const Stores stores_;
  MapStore maps_;
  Registry registry_;
  WorkerPool pool_;
  bool searches_go_ = false;  // Whose turn it was last. Only with no threads.
};

}  // namespace airlane
