#include "engine/world/alterations.h"

namespace airlane {

bool Part::IsNear(const Vec3& from, const Vec3& to, double radius) const {
  SweepProbe probe(placement.ToLocal(from), placement.ToLocal(to),
                   radius + map->level().triangle_error);
  map->Examine(probe);
  return probe.found();
}

std::vector<Edit> Alterations::ToEdits() const {
  std::vector<Edit> edits;
  for (const Part* part : parts.SortedByName()) {
    edits.emplace_back(part->AsEdit());
  }
  for (const Part* ship : ships.SortedByName()) {
    edits.emplace_back(ship->AsEdit());
  }
  for (const Hole* hole : holes.SortedByName()) {
    edits.emplace_back(hole->AsEdit());
  }
  for (const AddHole* hole : hidden.SortedByName()) edits.emplace_back(*hole);
  for (const AddLink* link : links.SortedByName()) edits.emplace_back(*link);
  if (streaming.enabled) edits.emplace_back(streaming);
  return edits;
}

}  // namespace airlane
