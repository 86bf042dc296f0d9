#include "engine/search/sliced_search.h"

#include <utility>

#include "engine/base/fiber.h"

namespace airlane {

SlicedSearch::SlicedSearch(Pathfinder& pathfinder,
                           std::shared_ptr<const Snapshot> snapshot,
                           PathRequest request)
    : fiber_(std::make_unique<Fiber>()) {
  fiber_->Start([this, &pathfinder, snapshot = std::move(snapshot),
                 request = std::move(request)] {
    const auto interrupt = [this] {
      fiber_->GiveWay();
      return abandoned_;
    };
    path_ = pathfinder.Find(*snapshot, request, interrupt).value_or(Path());
  });
}

SlicedSearch::~SlicedSearch() {
  abandoned_ = true;
  if (fiber_->busy()) fiber_->Continue(kNever);
}

std::optional<Path> SlicedSearch::Continue(std::chrono::nanoseconds slice) {
  if (fiber_->busy()) fiber_->Continue(After(slice));
  return path_;
}

}  // namespace airlane
