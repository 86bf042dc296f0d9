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

using Use = Verdict::Use;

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

// Godot reads the last word of a name as an order to its importer.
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

// The suffix for which Godot drops the object, or nothing. A name such as
// Floor_navmesh means that only if the level is known to be Godot's.
std::string DroppingSuffix(const ModelObject& object,
                           const std::string& engine) {
  for (const ModelNode* node = object.node.get(); node != nullptr;
       node = node->parent.get()) {
    const Suffixed name = SplitSuffix(node->name);
    const bool is_order =
        engine == "godot" ||
        (name.separator == '-' && engine != "unreal" && engine != "unity");
    const bool is_own = node == object.node.get();
    if (is_order &&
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
  // Blender numbers the copies of an object.
  const auto [name, copy] = SplitNumber(object.node->name, '.');

  // One mesh may hold several convex pieces, so its hull could shut a doorway.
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

// Finds the object that a proxy stands for. Instances may share a name, so that
// is the nearest that it touches.
class DrawnObjects {
 public:
  struct Drawn {
    std::span<Verdict> surfaces;
    Aabb bounds;
  };

  explicit DrawnObjects(std::span<Verdict> verdicts) {
    for (size_t first = 0; first < verdicts.size();) {
      const ModelObject& object = *verdicts[first].object;
      AIRLANE_ASSERT(!object.surfaces.empty());
      if (!ProxyOf(object)) {
        by_name_[object.node->name].push_back(
            {verdicts.subspan(first, object.surfaces.size()),
             BoundsOf(object)});
      }
      first += object.surfaces.size();
    }
  }

  // Empty if there is none.
  std::span<Verdict> BehindProxy(const Proxy& proxy, const Aabb& bounds) {
    std::span<Verdict> nearest;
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

// A proxy goes with its object if all of that is excluded, and may otherwise
// take its place.
void PairProxies(std::span<Verdict> verdicts, bool replace) {
  DrawnObjects drawn(verdicts);
  for (Verdict& verdict : verdicts) {
    const std::string& name = verdict.object->node->name;
    const std::optional<Proxy> proxy = ProxyOf(*verdict.object);
    if (!proxy || proxy->targets.empty() || verdict.use == Use::kNone) continue;
    const std::span<Verdict> surfaces =
        drawn.BehindProxy(*proxy, BoundsOf(*verdict.object));
    if (!surfaces.empty() &&
        std::ranges::all_of(surfaces, &Verdict::is_excluded)) {
      verdict.use = Use::kNone;
      verdict.reason = absl::StrCat("its object is ", surfaces.front().reason);
    }
    if (!replace) continue;
    for (Verdict& surface : surfaces) {
      if (std::exchange(surface.use, Use::kNone) != Use::kNone) {
        surface.reason = absl::StrCat("replaced by ", name);
      }
    }
  }
}

void Choose(const std::optional<Proxy>& proxy, Collision collision,
            Verdict& verdict) {
  if (proxy && (collision == Collision::kAll || PrefersProxies(collision))) {
    verdict.use = proxy->use;
  } else if (proxy && !proxy->is_drawn) {
    verdict.reason = "a collision proxy";
    verdict.is_unused_proxy = true;
  } else if (!proxy && verdict.object->role == ObjectRole::kHidden) {
    verdict.reason = "hidden";
    verdict.is_hidden = true;
  } else if (collision == Collision::kOnlyProxies) {
    verdict.reason = "not a collision proxy";
  } else {
    verdict.use = collision == Collision::kHulls ? Use::kHull : Use::kSurface;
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

std::vector<Verdict> Judge(const Model& model, const BlockingRules& rules,
                           NameFilter& filter) {
  std::vector<Verdict> verdicts;
  for (const ModelObject& object : model.objects) {
    const std::optional<Proxy> proxy = ProxyOf(object);
    const std::string dropped = DroppingSuffix(object, rules.engine);
    for (const Surface& surface : object.surfaces) {
      Verdict& verdict = verdicts.emplace_back(
          Verdict{&object, &surface, NamesOf(object, surface, rules.layer)});
      // A proxy goes wherever the object that it stands for does.
      std::vector<std::string>& nodes = verdict.names.nodes;
      if (proxy) {
        nodes.insert(nodes.end(), proxy->targets.begin(), proxy->targets.end());
      }
      if (const std::optional<Rejection> rejection =
              filter.Rejects(verdict.names)) {
        verdict.reason = rejection->reason;
        verdict.is_excluded = rejection->is_excluded;
      } else if (!dropped.empty()) {
        verdict.reason = absl::StrCat("Godot drops what is named -", dropped);
      } else {
        Choose(proxy, rules.collision, verdict);
      }
      if (rules.fill && verdict.use == Use::kSurface) {
        verdict.use = Use::kFilled;
      }
    }
  }
  if (HasProxies(model)) PairProxies(verdicts, PrefersProxies(rules.collision));
  return verdicts;
}

bool HasProxies(const Model& model) {
  return std::ranges::any_of(model.objects, [](const ModelObject& object) {
    return ProxyOf(object).has_value();
  });
}

}  // namespace airlane
