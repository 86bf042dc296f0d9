#include "engine/graph/box_graph.h"

#include <algorithm>

#include "engine/base/parallel_for.h"

namespace airlane {

BoxGraph::BoxGraph(const Octree& tree, int threads, Interrupt interrupt)
    : records_((tree.root() == nullptr ? 0 : tree.root()->boxes.end) + 1) {
  tree.ForEachBoxIn(tree.extent(),
                    [&](const Box& box) { records_[box.id].box = box; });

  // Each slice of boxes lists its neighbours apart, and the lists are joined.
  constexpr size_t kSlice = 1024;
  const auto slice_of = [&](size_t slice) {
    return std::span(records_).subspan(
        slice * kSlice, std::min(kSlice, size() - slice * kSlice));
  };
  std::vector<std::vector<Link>> lists((size() + kSlice - 1) / kSlice);
  ParallelFor(lists.size(), threads, [&](size_t slice) {
    if (interrupt()) return;
    std::vector<Link> list;
    for (Record& record : slice_of(slice)) {
      record.first_neighbour = static_cast<uint32_t>(list.size());
      tree.ForEachBoxIn(record.box.voxels.Grown(1), [&](const Box& other) {
        if (other.voxels.SharesFaceWith(record.box.voxels)) {
          list.emplace_back(other);
        }
      });
    }
    lists[slice].assign(list.begin(), list.end());
  });

  size_t total = 0;
  for (const std::vector<Link>& list : lists) total += list.size();
  neighbours_.reserve(total);
  for (size_t slice = 0; slice < lists.size(); ++slice) {
    for (Record& record : slice_of(slice)) {
      record.first_neighbour += static_cast<uint32_t>(neighbours_.size());
    }
    neighbours_.insert(neighbours_.end(), lists[slice].begin(),
                       lists[slice].end());
  }
  records_.back().first_neighbour = static_cast<uint32_t>(total);
}

size_t BoxGraph::MemoryBytes() const {
  return records_.capacity() * sizeof(Record) +
         neighbours_.capacity() * sizeof(Link);
}

}  // namespace airlane
