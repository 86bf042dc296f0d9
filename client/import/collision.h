// Decides what each part of a model contributes to a level.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/import/model.h"
#include "client/import/name_filter.h"

namespace airlane {

// A proxy is an object whose name says that it is for collision: UCX_Rock_01,
// UBX_, USP_ and UCP_ in Unreal; Rock-colonly, -convcolonly, -col and -convcol
// in Godot. A collider that a glTF declares is a proxy too.
enum class Collision {
  kAll,      // The triangles that are drawn, and the proxies.
  kRender,   // The triangles that are drawn, so no proxy that is not.
  kProxies,  // Proxies, and the triangles of objects that have none.
  kOnlyProxies,
  kHulls,  // The convex hull of each object that is drawn.
};

// Whether proxies take the place of their objects.
inline bool PrefersProxies(Collision collision) {
  return collision == Collision::kProxies ||
         collision == Collision::kOnlyProxies;
}

// As the command line and scene files spell them.
const std::map<std::string, Collision>& CollisionsByName();

struct Verdict {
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
  std::string layer{};   // One more for every surface, unless it is empty.
  std::string engine{};  // It decides which objects an import drops.
};

// One for each surface, in the model's order.
std::vector<Verdict> Judge(const Model& model, const BlockingRules& rules,
                           NameFilter& filter);

bool HasProxies(const Model& model);

}  // namespace airlane
