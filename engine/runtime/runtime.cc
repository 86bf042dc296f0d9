#include "engine/runtime/runtime.h"

#include "engine/runtime/runtime_core.h"

namespace airlane {
namespace {

// Updates and searches take turns of this length, so that neither starves.
constexpr std::chrono::milliseconds kTurn(1);

}  // namespace

Runtime::Runtime(const RuntimeOptions& options)
    : core_(std::make_shared<RuntimeCore>(options)) {}

bool Runtime::Work(std::chrono::nanoseconds budget) {
  return core_->Work(After(budget));
}

bool RuntimeCore::Work(Instant until) {
  Executor& updates = registry_.executor();
  Executor& searches = pool_.executor();
  updates.PostDueAlarms();
  // Each call makes some progress, however small its budget.
  while (updates.HasWork() || searches.HasWork()) {
    searches_go_ = searches.HasWork() && !(searches_go_ && updates.HasWork());
    (searches_go_ ? searches : updates).RunTurn(std::min(until, After(kTurn)));
    if (Instant::clock::now() >= until) break;
  }
  return updates.HasWork() || searches.HasWork();
}

void RuntimeCore::Await(const std::future<void>& done) {
  while (!registry_.executor().has_own_threads() &&
         done.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    if (!Work(After(kTurn))) done.wait_for(kTurn);
  }
  done.wait();
}

}  // namespace airlane
