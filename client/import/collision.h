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
// in Godot.
enum class Collision {
  kRender,   // The triangles that are drawn, so no proxy that is not.
  kProxies,  // Proxies, and the triangles of objects that have none.
  kOnlyProxies,
  kHulls,  // The convex hull of each object that is drawn.
};

inline bool UsesProxies(Collision collision) {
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
};

// One for each surface, in the model's order. All are also in `layer`, unless
// that is empty.
std::vector<Verdict> Judge(const Model& model, const std::string& layer,
                           Collision collision, bool fill, NameFilter& filter);

// Whether any object's name makes it a proxy.
bool HasProxies(const Model& model);

}  // namespace airlane
