// A batch of items for a runtime in this process, such as path requests. It
// keeps copies of them, and deletes itself once it has replied.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "engine/base/status_macros.h"
#include "engine/runtime/batch_call.h"

namespace airlane {

// In this process, only the call's timeout cancels it.
inline absl::Status AsTimeout(const absl::Status& status) {
  return absl::IsCancelled(status)
             ? absl::DeadlineExceededError(
                   "the embedded runtime did not answer in time")
             : status;
}

template <typename Item, typename Result>
class EmbeddedCall final : private BatchCall {
 public:
  using Reply = absl::StatusOr<Stamped<std::vector<Result>>>;
  using Answerer = absl::StatusOr<Result> (*)(const Workspace&, const Item&,
                                              size_t index);

  // `done` is called once, on any thread, perhaps before this returns.
  static void Run(RuntimeCore& runtime, const Registry::Found& world,
                  const Revision& least, Instant deadline,
                  std::span<const Item> items, Answerer answer,
                  std::function<void(Reply)> done) {
    if (!world.ok()) return done(world.status());
    (new EmbeddedCall(runtime, items, answer, std::move(done)))
        ->Start(*world, least, items.size(), Instant::clock::now(), deadline);
  }

 private:
  EmbeddedCall(RuntimeCore& runtime, std::span<const Item> items,
               Answerer answer, std::function<void(Reply)> done)
      : BatchCall(runtime),
        items_(items.begin(), items.end()),
        answer_(answer),
        done_(std::move(done)) {}

  void Prepare(const Revision& revision, size_t items) override {
    results_ = {std::vector<Result>(items), revision};
  }

  absl::Status Answer(size_t item, const Workspace& workspace) override {
    AIRLANE_ASSIGN_OR_RETURN(results_.value[item],
                             answer_(workspace, items_[item], item));
    return absl::OkStatus();
  }

  void Conclude(const absl::Status& status) override {
    const std::function<void(Reply)> done = std::move(done_);
    Reply reply = status.ok() ? Reply(std::move(results_)) : AsTimeout(status);
    delete this;
    done(std::move(reply));
  }

  const std::vector<Item> items_;
  const Answerer answer_;
  std::function<void(Reply)> done_;
  Stamped<std::vector<Result>> results_;
};

}  // namespace airlane
