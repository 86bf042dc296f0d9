#include "client/import/collision.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/base/invariant.h"

namespace airlane {
namespace {

using Use = SurfaceDecision::Use;

struct Proxy {
  // Possible names of the object that the proxy stands for.
  std::vector<std::string> targets;
  Use use;
  bool is_drawn = false;
};

// Splits off an ending such as "_01" or ".001", if there is one.
std::pair<absl::string_view, absl::string_view> SplitNumber(
    absl::string_view name, char separator) {
  const size_t at = name.find_last_not_of("0123456789");
  if (at == absl::string_view::npos || at + 1 == name.size() ||
      name[at] != separator) {
    return {name, ""};
  }
  return {name.substr(0, at), name.substr(at)};
}

// A name split at its last word, which Godot's importer reads as a hint.
struct Suffixed {
  absl::string_view stem;
  char separator = '\0';
  std::string suffix{};  // In lower case.
};

Suffixed SplitSuffix(absl::string_view name) {
  name = name.substr(0, name.find_last_not_of("0123456789_. ") + 1);
  const size_t at = name.find_last_of("-_$");
  if (at == absl::string_view::npos) return {name};
  return {name.substr(0, at), name[at],
          absl::AsciiStrToLower(name.substr(at + 1))};
}

// Returns the suffix that makes Godot drop the object, or "". A suffix after an
// underscore, as in Floor_navmesh, counts only if the engine is Godot.
std::string DroppingSuffix(const ModelObject& object,
                           const std::string& engine) {
  for (const ModelNode* node = object.node.get(); node != nullptr;
       node = node->parent.get()) {
    const Suffixed name = SplitSuffix(node->name);
    const bool is_hint =
        engine == "godot" ||
        (name.separator == '-' && engine != "unreal" && engine != "unity");
    const bool is_own = node == object.node.get();
    if (is_hint &&
        (name.suffix == "noimp" ||
         (is_own && (name.suffix == "navmesh" || name.suffix == "occonly")))) {
      return name.suffix;
    }
  }
  return "";
}

std::optional<Proxy> ProxyOf(const ModelObject& object) {
  if (object.role == ObjectRole::kConvexCollider) return Proxy{{}, Use::kHull};
  if (object.role == ObjectRole::kConcaveCollider) {
    return Proxy{{}, Use::kSurface};
  }
  // Blender appends .001 and so on to the copies of an object.
  const auto [name, copy] = SplitNumber(object.node->name, '.');

  // Unreal's proxies are filled, not replaced by their hulls: one mesh may hold
  // several convex pieces, whose joint hull could close a doorway.
  for (const absl::string_view prefix : {"UCX_", "UBX_", "USP_", "UCP_"}) {
    if (!absl::StartsWithIgnoreCase(name, prefix)) continue;
    const absl::string_view target = name.substr(prefix.size());
    return Proxy{{absl::StrCat(target, copy),
                  absl::StrCat(SplitNumber(target, '_').first, copy)},
                 Use::kFilled};
  }

  const auto [stem, separator, suffix] = SplitSuffix(name);
  const bool is_drawn = suffix == "col" || suffix == "convcol";
  if (!is_drawn && suffix != "colonly" && suffix != "convcolonly") {
    return std::nullopt;
  }
  Proxy proxy{{},
              absl::StartsWith(suffix, "conv") ? Use::kHull : Use::kSurface,
              is_drawn};
  if (!is_drawn) proxy.targets = {absl::StrCat(stem, copy)};
  return proxy;
}

Names NamesOf(const ModelObject& object, const Surface& surface,
              const std::string& layer) {
  Names names{{}, {surface.material}, surface.layers};
  for (const ModelNode* node = object.node.get(); node != nullptr;
       node = node->parent.get()) {
    names.nodes.push_back(node->name);
    names.layers.push_back(node->layer);
  }
  names.nodes.push_back(surface.mesh);
  names.layers.push_back(layer);
  std::erase(names.layers, "");
  return names;
}

Aabb BoundsOf(const ModelObject& object) {
  Aabb bounds;
  for (const Surface& surface : object.surfaces) {
    for (const Triangle& triangle : *surface.triangles) {
      bounds.Include(Apply(object.transform, triangle).bounds());
    }
  }
  return bounds;
}

// Finds the object that a proxy stands for. Instances may share a name, so it
// picks the nearest one whose bounds touch the proxy's.
class DrawnObjects {
 public:
  struct Drawn {
    std::span<SurfaceDecision> surfaces;
    Aabb bounds;
  };

  explicit DrawnObjects(std::span<SurfaceDecision> decisions) {
    for (size_t first = 0; first < decisions.size();) {
      const ModelObject& object = *decisions[first].object;
      AIRLANE_ASSERT(!object.surfaces.empty());
      if (!ProxyOf(object)) {
        by_name_[object.node->name].push_back(
            {decisions.subspan(first, object.surfaces.size()),
             BoundsOf(object)});
      }
      first += object.surfaces.size();
    }
  }

  // Returns the object's surfaces, or none if there is no such object.
  std::span<SurfaceDecision> FindTarget(const Proxy& proxy,
                                        const Aabb& bounds) {
    std::span<SurfaceDecision> nearest;
    for (const std::string& target : proxy.targets) {
      double least = kInfinity;
      for (const Drawn& drawn : by_name_[target]) {
        const double distance =
            glm::distance(drawn.bounds.center(), bounds.center());
        if (!drawn.bounds.Touches(bounds) || distance >= least) continue;
        least = distance;
        nearest = drawn.surfaces;
      }
      if (!nearest.empty()) break;
    }
    return nearest;
  }

 private:
  absl::flat_hash_map<std::string, std::vector<Drawn>> by_name_;
};

// Leaves a proxy out if all of its object is excluded. With `replace`, also
// leaves out each object that has a proxy.
void PairProxies(std::span<SurfaceDecision> decisions, bool replace) {
  DrawnObjects drawn(decisions);
  for (SurfaceDecision& decision : decisions) {
    const std::string& name = decision.object->node->name;
    const std::optional<Proxy> proxy = ProxyOf(*decision.object);
    if (!proxy || proxy->targets.empty() || decision.use == Use::kNone) {
      continue;
    }
    const std::span<SurfaceDecision> surfaces =
        drawn.FindTarget(*proxy, BoundsOf(*decision.object));
    if (!surfaces.empty() &&
        std::ranges::all_of(surfaces, &SurfaceDecision::is_excluded)) {
      decision.use = Use::kNone;
      decision.reason = absl::StrCat("its object is ", surfaces.front().reason);
    }
    if (!replace) continue;
    for (SurfaceDecision& surface : surfaces) {
      if (std::exchange(surface.use, Use::kNone) != Use::kNone) {
        surface.reason = absl::StrCat("replaced by ", name);
      }
    }
  }
}

void ChooseUse(const std::optional<Proxy>& proxy, Collision collision,
               SurfaceDecision& decision) {
  if (proxy && (collision == Collision::kAll || PrefersProxies(collision))) {
    decision.use = proxy->use;
  } else if (proxy && !proxy->is_drawn) {
    decision.reason = "a collision proxy";
    decision.is_unused_proxy = true;
  } else if (!proxy && decision.object->role == ObjectRole::kHidden) {
    decision.reason = "hidden";
    decision.is_hidden = true;
  } else if (collision == Collision::kOnlyProxies) {
    decision.reason = "not a collision proxy";
  } else {
    decision.use = collision == Collision::kHulls ? Use::kHull : Use::kSurface;
  }
}

}  // namespace

const std::map<std::string, Collision>& CollisionsByName() {
  static const auto& names = *new std::map<std::string, Collision>{
      {"all", Collision::kAll},
      {"render", Collision::kRender},
      {"proxies", Collision::kProxies},
      {"only-proxies", Collision::kOnlyProxies},
      {"hulls", Collision::kHulls}};
  return names;
}

std::vector<SurfaceDecision> DecideSurfaces(const Model& model,
                                            const BlockingRules& rules,
                                            NameFilter& filter) {
  std::vector<SurfaceDecision> decisions;
  for (const ModelObject& object : model.objects) {
    const std::optional<Proxy> proxy = ProxyOf(object);
    const std::string dropped = DroppingSuffix(object, rules.engine);
    for (const Surface& surface : object.surfaces) {
      SurfaceDecision& decision = decisions.emplace_back(SurfaceDecision{
          &object, &surface, NamesOf(object, surface, rules.layer)});
      // A pattern that matches an object's name also matches its proxies.
      std::vector<std::string>& nodes = decision.names.nodes;
      if (proxy) {
        nodes.insert(nodes.end(), proxy->targets.begin(), proxy->targets.end());
      }
      if (const std::optional<Rejection> rejection =
              filter.Rejects(decision.names)) {
        decision.reason = rejection->reason;
        decision.is_excluded = rejection->is_excluded;
      } else if (!dropped.empty()) {
        decision.reason = absl::StrCat("Godot drops what is named -", dropped);
      } else {
        ChooseUse(proxy, rules.collision, decision);
      }
      if (rules.fill && decision.use == Use::kSurface) {
        decision.use = Use::kFilled;
      }
    }
  }
  if (HasProxies(model)) {
    PairProxies(decisions, PrefersProxies(rules.collision));
  }
  return decisions;
}

bool HasProxies(const Model& model) {
  return std::ranges::any_of(model.objects, [](const ModelObject& object) {
    return ProxyOf(object).has_value();
  });
}

}  // namespace airlane
