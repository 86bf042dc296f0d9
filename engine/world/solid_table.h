// The table that holds a world's obstacles, and the one that holds its zones.
#pragma once

#include <utility>

#include "engine/world/access.h"
#include "engine/world/bounds_trie.h"
#include "engine/world/name_table.h"

namespace airlane {

// A NameTable that also finds its items by their bounds() and by their `tags`,
// without scanning the rest. The order of the visits depends on the contents
// alone.
template <typename Item>
class SolidTable : public NameTable<Item> {
 public:
  template <typename Visit>
  void ForEachIn(const Aabb& box, Visit visit) const {
    ForEachWhere([&](const Aabb& bounds) { return bounds.Touches(box); },
                 visit);
  }

  // Visits the items whose bounds pass `test`. If the test passes a box, it
  // must also pass any box that contains that one.
  template <typename Test, typename Visit>
  void ForEachWhere(Test test, Visit visit) const {
    trie_.ForEach(
        [&](const Aabb& bounds, uint64_t /*tags*/) { return test(bounds); },
        [&](const void* item) { visit(ItemAt(item)); });
  }

  // Visits the items that have any of the tags.
  template <typename Visit>
  void ForEachTagged(const Tags& tags, Visit visit) const {
    const uint64_t wanted = BoundsTrie::BitsOf(tags);
    trie_.ForEach([&](const Aabb& /*bounds*/,
                      uint64_t bits) { return (bits & wanted) != 0; },
                  [&](const void* item) {
                    if (SharesTag(ItemAt(item).tags, tags)) visit(ItemAt(item));
                  });
  }

  // Visits what may beat a seeker's score: see BoundsIndex::Descend().
  template <typename Seeker, typename Visit>
  void Descend(const Seeker& seeker, Visit visit) const {
    trie_.Descend(seeker, [&](const void* item) { visit(ItemAt(item)); });
  }

  void Put(Item item) {
    EraseFromTrie(item.name);
    trie_.Insert(EntryOf(NameTable<Item>::Put(std::move(item))));
  }
  void Erase(absl::string_view name) {
    EraseFromTrie(name);
    NameTable<Item>::Erase(name);
  }

 private:
  static const Item& ItemAt(const void* item) {
    return *static_cast<const Item*>(item);
  }
  static BoundsTrie::Entry EntryOf(const Item& item) {
    return {&item, item.name, item.bounds(), BoundsTrie::BitsOf(item.tags)};
  }
  void EraseFromTrie(absl::string_view name) {
    if (const Item* old = this->Find(name)) trie_.Erase(EntryOf(*old));
  }

  BoundsTrie trie_;
};

}  // namespace airlane
