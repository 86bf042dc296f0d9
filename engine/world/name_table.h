// A copy-on-write hash table, for the things that a world holds by name.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Immutable items, by their `name`. Copies share most of their storage, so a
// copy is cheap, changing it leaves the original alone, and comparing two
// versions skips what they share. A returned pointer is valid until the table
// is changed.
template <typename Item>
class NameTable {
 public:
  size_t size() const { return size_; }

  // A quick test that reads no item. True proves that both tables hold the same
  // items. False proves nothing.
  bool IsCopyOf(const NameTable& other) const {
    return buckets_ == other.buckets_;
  }

  const Item* Find(absl::string_view name) const {
    const Key key = KeyOf(name);
    const Bucket& entries = bucket(key.first % kBuckets);
    const auto found = LowerBound(entries, key);
    return found != entries.end() && found->key == key ? found->item.get()
                                                       : nullptr;
  }

  // In no fixed order.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (size_t index = 0; index < kBuckets; ++index) {
      for (const Entry& entry : bucket(index)) visit(*entry.item);
    }
  }

  std::vector<const Item*> SortedByName() const {
    std::vector<const Item*> sorted;
    ForEach([&](const Item& item) { sorted.push_back(&item); });
    std::ranges::sort(sorted, {}, &Item::name);
    return sorted;
  }

  // Calls visit(old, now) for each name that was put or erased since `before`.
  // An argument is null if that version of the table lacks the name.
  template <typename Visit>
  void ForEachChangeSince(const NameTable& before, Visit visit) const {
    for (size_t index = 0; index < kBuckets; ++index) {
      if (buckets_[index] == before.buckets_[index]) continue;
      auto old = before.bucket(index).begin();
      const auto old_end = before.bucket(index).end();
      for (const Entry& now : bucket(index)) {
        for (; old != old_end && old->item != now.item && old->key < now.key;
             ++old) {
          visit(old->item.get(), nullptr);
        }
        if (old != old_end && old->item == now.item) {
          ++old;
        } else {
          const bool replaced = old != old_end && old->key == now.key;
          visit(replaced ? old++->item.get() : nullptr, now.item.get());
        }
      }
      for (; old != old_end; ++old) visit(old->item.get(), nullptr);
    }
  }

  // Replaces any item of the same name.
  const Item& Put(Item item) {
    auto shared = std::make_shared<const Item>(std::move(item));
    const Item& kept = *shared;
    Entry entry{KeyOf(shared->name), std::move(shared)};
    Bucket& entries = Own(entry.key.first % kBuckets);
    const auto place = LowerBound(entries, entry.key);
    if (place != entries.end() && place->key == entry.key) {
      *place = std::move(entry);
    } else {
      entries.insert(place, std::move(entry));
      ++size_;
    }
    return kept;
  }

  void Erase(absl::string_view name) {
    if (Find(name) == nullptr) return;
    const Key key = KeyOf(name);
    Bucket& entries = Own(key.first % kBuckets);
    entries.erase(LowerBound(entries, key));
    --size_;
  }

 private:
  static constexpr size_t kBuckets = 64;

  // The hash comes first, so that a search seldom reads a name.
  using Key = std::pair<size_t, absl::string_view>;
  struct Entry {
    Key key;  // Views the item's own name.
    std::shared_ptr<const Item> item;
  };
  using Bucket = std::vector<Entry>;  // By key.

  static Key KeyOf(absl::string_view name) {
    return {absl::Hash<absl::string_view>()(name), name};
  }

  static auto LowerBound(auto& entries, const Key& key) {
    return std::ranges::lower_bound(entries, key, {}, &Entry::key);
  }

  const Bucket& bucket(size_t index) const {
    static const Bucket kEmpty;
    return buckets_[index] == nullptr ? kEmpty : *buckets_[index];
  }

  // Copy on write. A bucket that no other table holds is safe to change in
  // place, because a table is changed only while its original is alive, and
  // before other threads see it.
  Bucket& Own(size_t index) {
    if (buckets_[index].use_count() != 1) {
      buckets_[index] = std::make_shared<Bucket>(bucket(index));
    }
    return *buckets_[index];
  }

  std::array<std::shared_ptr<Bucket>, kBuckets> buckets_;  // Null if unused.
  size_t size_ = 0;
};

}  // namespace airlane
