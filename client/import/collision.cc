#include "client/import/collision.h"

#include <optional>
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

// Instances may share a name, so a proxy stands only for one that it is nearest
// to.
void ReplaceByProxies(std::vector<Verdict>& verdicts) {
  absl::flat_hash_map<std::string,
                      std::vector<std::pair<const ModelObject*, Aabb>>>
      drawn;
  for (const ModelObject* last = nullptr; const Verdict& verdict : verdicts) {
    const ModelObject* object = verdict.object;
    if (std::exchange(last, object) != object && !ProxyOf(object->node->name)) {
      drawn[object->node->name].emplace_back(object, BoundsOf(*object));
    }
  }
  absl::flat_hash_map<const ModelObject*, std::string> replaced;
  for (const Verdict& verdict : verdicts) {
    const std::optional<Proxy> proxy = ProxyOf(verdict.object->node->name);
    if (!proxy || verdict.use == Use::kNone) continue;
    const Aabb bounds = BoundsOf(*verdict.object);
    const ModelObject* nearest = nullptr;
    for (const std::string& target : proxy->targets) {
      double least = kInfinity;
      for (const auto& [object, box] : drawn[target]) {
        const double distance = glm::distance(box.center(), bounds.center());
        if (!box.Touches(bounds) || distance >= least) continue;
        least = distance;
        nearest = object;
      }
      if (nearest != nullptr) break;
    }
    replaced.try_emplace(nearest, verdict.object->node->name);
  }
  for (Verdict& verdict : verdicts) {
    const auto found = replaced.find(verdict.object);
    if (found == replaced.end() || verdict.use == Use::kNone) continue;
    verdict.use = Use::kNone;
    verdict.reason = absl::StrCat("replaced by ", found->second);
  }
}

void Choose(const std::optional<Proxy>& proxy, Collision collision,
            Verdict& verdict) {
  const bool wants_proxies =
      collision == Collision::kProxies || collision == Collision::kOnlyProxies;
  if (proxy && wants_proxies) {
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
      if (std::optional<std::string> reason = filter.Rejects(verdict.names)) {
        verdict.reason = *std::move(reason);
      } else {
        Choose(proxy, collision, verdict);
      }
      if (fill && verdict.use == Use::kSurface) verdict.use = Use::kFilled;
    }
  }
  if (collision == Collision::kProxies) ReplaceByProxies(verdicts);
  return verdicts;
}

bool HasProxies(const Model& model) {
  return absl::c_any_of(model.objects, [](const ModelObject& object) {
    return ProxyOf(object.node->name).has_value();
  });
}

}  // namespace airlane
