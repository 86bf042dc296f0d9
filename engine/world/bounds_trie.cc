#include "engine/world/bounds_trie.h"

#include <bit>
#include <cmath>
#include <functional>
#include <utility>

#include "engine/base/invariant.h"

namespace airlane {
namespace {

// An entry's key in the trie, as a string of bits: the centre's three
// coordinates, interleaved from the highest bit down, and then the name.
class Key {
 public:
  Key(const Vec3& center, absl::string_view name) : name_(name) {
    for (int axis = 0; axis < 3; ++axis) {
      const double place = std::clamp(center[axis], -kFarthest, kFarthest);
      steps_[static_cast<size_t>(axis)] =
          static_cast<uint64_t>(std::llround(place * kStepsPerUnit)) ^ kSignBit;
    }
  }

  size_t BitAt(size_t bit) const {
    if (bit < kPlaceBits) return steps_[bit % 3] >> (63 - bit / 3) & 1;
    bit -= kPlaceBits;
    return size_t{ByteAt(bit / 8)} >> (7 - bit % 8) & 1;
  }

  // The index of the first bit that differs. The names must differ.
  size_t FirstDifference(const Key& other) const {
    size_t first = kPlaceBits;
    for (size_t axis = 0; axis < 3; ++axis) {
      const int same = std::countl_zero(steps_[axis] ^ other.steps_[axis]);
      first = std::min(first, 3 * static_cast<size_t>(same) + axis);
    }
    if (first < kPlaceBits) return first;
    size_t byte = 0;
    while (ByteAt(byte) == other.ByteAt(byte)) ++byte;
    const int same = std::countl_zero(
        static_cast<uint8_t>(ByteAt(byte) ^ other.ByteAt(byte)));
    return kPlaceBits + 8 * byte + static_cast<size_t>(same);
  }

 private:
  static constexpr double kStepsPerUnit = 1024;
  static constexpr double kFarthest = 1e15;
  static constexpr uint64_t kSignBit = uint64_t{1} << 63;
  static constexpr size_t kPlaceBits = size_t{3} * 64;

  uint8_t ByteAt(size_t index) const {
    return index < name_.size() ? static_cast<uint8_t>(name_[index]) : 0;
  }

  std::array<uint64_t, 3> steps_{};
  absl::string_view name_;
};

}  // namespace

uint64_t BoundsTrie::BitsOf(const Tags& tags) {
  uint64_t bits = 0;
  for (const std::string& tag : tags) {
    bits |= uint64_t{1} << std::hash<std::string>()(tag) % 64;
  }
  return bits;
}

void BoundsTrie::Insert(const Entry& entry, NodePtr& node) {
  const Vec3 center = entry.bounds.center();
  if (node == nullptr) {
    node = std::make_shared<Node>(Node{entry, center});
    return;
  }
  const Key key(center, entry.name);
  const size_t bit = key.FirstDifference(Key(node->center, node->all.name));
  if (node->is_leaf() || bit < node->bit) {
    auto fork = std::make_shared<Node>(Node{entry, center, bit});
    fork->halves[1 - key.BitAt(bit)] = std::move(node);
    node = std::move(fork);
  }
  Node& fork = Own(node);
  Insert(entry, fork.halves[key.BitAt(fork.bit)]);
  Refit(fork);
}

void BoundsTrie::Erase(const Entry& entry, NodePtr& node) {
  if (node->is_leaf()) {
    AIRLANE_ASSERT(node->all.item == entry.item);
    node = nullptr;
    return;
  }
  Node& fork = Own(node);
  const size_t half = Key(entry.bounds.center(), entry.name).BitAt(fork.bit);
  Erase(entry, fork.halves[half]);
  if (fork.halves[half] == nullptr) {
    node = NodePtr(std::move(fork.halves[1 - half]));
  } else {
    Refit(fork);
  }
}

// Copy on write. A node that no other trie holds is safe to change in place.
BoundsTrie::Node& BoundsTrie::Own(NodePtr& node) {
  if (node.use_count() != 1) node = std::make_shared<Node>(*node);
  return *node;
}

void BoundsTrie::Refit(Node& fork) {
  fork.all = fork.halves[0]->all;
  fork.center = fork.halves[0]->center;
  fork.all.bounds.Include(fork.halves[1]->all.bounds);
  fork.all.tag_bits |= fork.halves[1]->all.tag_bits;
}

}  // namespace airlane
