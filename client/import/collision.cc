#include "client/import/collision.h"

#include <optional>
#include <span>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace airlane {
namespace {

using Use = Verdict::Use;

struct Proxy {
  std::vector<std::string>
      targets;  // What the object that it stands for may be called.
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

std::optional<Proxy> ProxyOf(absl::string_view full_name) {
  // Blender numbers the copies of an object.
  const auto [name, copy] = SplitNumber(full_name, '.');

  // One mesh may hold several convex pieces, so its hull could shut a doorway.
  for (const absl::string_view prefix : {"UCX_", "UBX_", "USP_", "UCP_"}) {
    if (!absl::StartsWithIgnoreCase(name, prefix)) continue;
    const absl::string_view target = name.substr(prefix.size());
    return Proxy{{absl::StrCat(target, copy),
                  absl::StrCat(SplitNumber(target, '_').first, copy)},
                 Use::kFilled};
  }

  const absl::string_view stem =
      name.substr(0, name.find_last_not_of("0123456789_ ") + 1);
  const size_t at = stem.find_last_of("-_$");
  if (at == absl::string_view::npos) return std::nullopt;
  const std::string suffix = absl::AsciiStrToLower(stem.substr(at + 1));
  const bool is_drawn = suffix == "col" || suffix == "convcol";
  if (!is_drawn && suffix != "colonly" && suffix != "convcolonly") {
    return std::nullopt;
  }
  Proxy proxy{{},
              absl::StartsWith(suffix, "conv") ? Use::kHull : Use::kSurface,
              is_drawn};
  if (!is_drawn) proxy.targets = {absl::StrCat(stem.substr(0, at), copy)};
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
      if (!ProxyOf(object.node->name)) {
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

// A proxy takes its object's place, or goes with it if all of that is excluded.
void PairProxies(std::span<Verdict> verdicts) {
  DrawnObjects drawn(verdicts);
  for (Verdict& verdict : verdicts) {
    const std::string& name = verdict.object->node->name;
    const std::optional<Proxy> proxy = ProxyOf(name);
    if (!proxy || verdict.use == Use::kNone) continue;
    const std::span<Verdict> surfaces =
        drawn.BehindProxy(*proxy, BoundsOf(*verdict.object));
    if (!surfaces.empty() && absl::c_all_of(surfaces, [](const Verdict& each) {
          return each.is_excluded;
        })) {
      verdict.use = Use::kNone;
      verdict.reason = absl::StrCat("its object is ", surfaces.front().reason);
    }
    for (Verdict& surface : surfaces) {
      if (std::exchange(surface.use, Use::kNone) != Use::kNone) {
        surface.reason = absl::StrCat("replaced by ", name);
      }
    }
  }
}

void Choose(const std::optional<Proxy>& proxy, Collision collision,
            Verdict& verdict) {
  if (proxy && UsesProxies(collision)) {
    verdict.use = proxy->use;
  } else if (proxy && !proxy->is_drawn) {
    verdict.reason = "a collision proxy";
    verdict.is_unused_proxy = true;
  } else if (collision == Collision::kOnlyProxies) {
    verdict.reason = "not a collision proxy";
  } else {
    verdict.use = collision == Collision::kHulls ? Use::kHull : Use::kSurface;
  }
}

}  // namespace

const std::map<std::string, Collision>& CollisionsByName() {
  static const auto& names = *new std::map<std::string, Collision>{
      {"render", Collision::kRender},
      {"proxies", Collision::kProxies},
      {"only-proxies", Collision::kOnlyProxies},
      {"hulls", Collision::kHulls}};
  return names;
}

std::vector<Verdict> Judge(const Model& model, const std::string& layer,
                           Collision collision, bool fill, NameFilter& filter) {
  std::vector<Verdict> verdicts;
  for (const ModelObject& object : model.objects) {
    const std::optional<Proxy> proxy = ProxyOf(object.node->name);
    for (const Surface& surface : object.surfaces) {
      Verdict& verdict = verdicts.emplace_back(
          Verdict{&object, &surface, NamesOf(object, surface, layer)});
      // A proxy goes wherever the object that it stands for does.
      std::vector<std::string>& nodes = verdict.names.nodes;
      if (proxy) {
        nodes.insert(nodes.end(), proxy->targets.begin(), proxy->targets.end());
      }
      if (const std::optional<Rejection> rejection =
              filter.Rejects(verdict.names)) {
        verdict.reason = rejection->reason;
        verdict.is_excluded = rejection->is_excluded;
      } else {
        Choose(proxy, collision, verdict);
      }
      if (fill && verdict.use == Use::kSurface) verdict.use = Use::kFilled;
    }
  }
  if (UsesProxies(collision)) PairProxies(verdicts);
  return verdicts;
}

bool HasProxies(const Model& model) {
  return absl::c_any_of(model.objects, [](const ModelObject& object) {
    return ProxyOf(object.node->name).has_value();
  });
}

}  // namespace airlane
