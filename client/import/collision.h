// Decides what each part of a model contributes to a level.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/import/model.h"
#include "client/import/name_filter.h"

namespace airlane {

// Which geometry blocks. A collision proxy is an object whose name marks it as
// collision geometry: the prefixes UCX_, UBX_, USP_ and UCP_ in Unreal, as in
// UCX_Rock_01, and the suffixes -colonly, -convcolonly, -col and -convcol in
// Godot. A collider that a glTF file declares is a proxy too.
enum class Collision {
  kAll,      // The triangles that are drawn, and the proxies.
  kRender,   // Only drawn triangles, so no invisible proxies.
  kProxies,  // Proxies, and the triangles of objects that have none.
  kOnlyProxies,
  kHulls,  // The convex hull of each object that is drawn.
};

// Whether proxies take the place of their objects.
inline bool PrefersProxies(Collision collision) {
  return collision == Collision::kProxies ||
         collision == Collision::kOnlyProxies;
}

// The modes, by their names on the command line and in scene files.
const std::map<std::string, Collision>& CollisionsByName();

// Whether one surface blocks, and as what.
struct SurfaceDecision {
  enum class Use { kNone, kSurface, kFilled, kHull };

  const ModelObject* object;
  const Surface* surface;
  Names names;
  Use use = Use::kNone;
  std::string reason{};  // Why it is not used.
  bool is_excluded = false;
  bool is_unused_proxy = false;
  bool is_hidden = false;
};

struct BlockingRules {
  Collision collision = Collision::kAll;
  bool fill = false;
  std::string layer{};   // If not empty, an extra layer for every surface.
  std::string engine{};  // Decides whether Godot's suffixes drop objects.
};

// Returns a decision for each surface, in the model's order.
std::vector<SurfaceDecision> DecideSurfaces(const Model& model,
                                            const BlockingRules& rules,
                                            NameFilter& filter);

bool HasProxies(const Model& model);

}  // namespace airlane
