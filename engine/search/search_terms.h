// What a search may use in place of a view's boxes, and of plain distances.
#pragma once

#include "absl/functional/function_ref.h"
#include "engine/search/crossings.h"

namespace airlane {

// A graph of boxes that Box::key() tells apart.
class Cells {
 public:
  using Visit = absl::FunctionRef<void(const Box&)>;

  virtual ~Cells() = default;
  virtual void VisitNeighbours(const Box& cell, Visit visit) = 0;
};

class Prices {
 public:
  virtual ~Prices() = default;

  // Rewrites the first `count` exits from `cell`, which was entered at `entry`.
  virtual void Adjust(const Box& cell, const Voxel& origin,
                      const SearchPoint& entry, size_t count,
                      Crossings& exits) const = 0;
};

struct SearchTerms {
  Cells* cells = nullptr;  // The two ends must then be among them.
  const Prices* pricing = nullptr;
};

}  // namespace airlane
