#include "client/import/name_filter.h"

#include <fnmatch.h>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace airlane {
namespace {

// Also compares literally, so that a name with brackets matches itself.
bool AnyMatches(absl::string_view pattern,
                const std::vector<std::string>& names) {
  const std::string glob(pattern);
  return absl::c_any_of(names, [&](const std::string& name) {
    return !name.empty() &&
           (absl::EqualsIgnoreCase(name, glob) ||
            fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0);
  });
}

}  // namespace

bool NameFilter::Pattern::Matches(const Names& names) const {
  absl::string_view glob = text;
  if (absl::ConsumePrefix(&glob, "node:")) return AnyMatches(glob, names.nodes);
  if (absl::ConsumePrefix(&glob, "material:")) {
    return AnyMatches(glob, names.materials);
  }
  if (absl::ConsumePrefix(&glob, "layer:")) {
    return AnyMatches(glob, names.layers);
  }
  return AnyMatches(glob, names.nodes) || AnyMatches(glob, names.materials) ||
         AnyMatches(glob, names.layers);
}

NameFilter::NameFilter(const std::vector<std::string>& include,
                       const std::vector<std::string>& exclude)
    : includes_all_(include.empty()) {
  for (const std::string& text : include) patterns_.push_back({false, text});
  for (const std::string& text : exclude) patterns_.push_back({true, text});
}

std::optional<Rejection> NameFilter::Rejects(const Names& names) {
  bool included = includes_all_;
  std::optional<Rejection> rejection;
  for (Pattern& pattern : patterns_) {
    if (!pattern.Matches(names)) continue;
    pattern.matched = true;
    included = included || !pattern.excludes;
    if (pattern.excludes && !rejection) {
      rejection = {absl::StrCat("excluded by \"", pattern.text, "\""), true};
    }
  }
  return rejection || included ? rejection : Rejection{"not included", false};
}

std::vector<std::string> NameFilter::Unmatched() const {
  std::vector<std::string> unmatched;
  for (const Pattern& pattern : patterns_) {
    if (pattern.matched) continue;
    unmatched.push_back(absl::StrCat(pattern.excludes ? "exclude" : "include",
                                     " \"", pattern.text, "\""));
  }
  return unmatched;
}

}  // namespace airlane
