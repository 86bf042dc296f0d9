#pragma once

#include <toml++/toml.h>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/geometry/shape.h"

namespace airlane {

// Reads the keys of a TOML table into typed values. A key that is absent leaves
// its value alone. The first mistake goes to `status`, with its line, so a
// caller reads every key and checks once.
class TomlTable {
 public:
  TomlTable(const toml::table& table, absl::Status& status)
      : table_(table), status_(status) {}

  // Returns whether the key is there.
  template <typename T>
  bool Read(const std::string& key, T& value) {
    const toml::node* node = Find(key);
    if (node != nullptr && !Convert(*node, value)) {
      Fail(*node, absl::StrCat("`", key, "` must be ", Kind(value)));
    }
    return node != nullptr;
  }

  template <typename T>
  bool Read(const std::string& key, std::optional<T>& value) {
    T read{};
    if (Read(key, read)) value = read;
    return value.has_value();
  }

  template <typename T, typename Value>
  void ReadChoice(const std::string& key,
                  const std::map<std::string, T>& choices, Value& value) {
    std::string name;
    if (!Read(key, name)) return;
    if (const auto found = choices.find(absl::AsciiStrToLower(name));
        found != choices.end()) {
      value = found->second;
      return;
    }
    Fail(*Find(key),
         absl::StrCat("`", key, "` must be one of ",
                      absl::StrJoin(choices, ", ",
                                    [](std::string* out, const auto& choice) {
                                      *out += choice.first;
                                    })));
  }

  // Reads each [[key]], and refuses the keys of it that `read` did not ask for.
  void ForEach(const std::string& key,
               absl::FunctionRef<void(TomlTable&)> read);

  bool IsList(const std::string& key) const { return table_[key].is_array(); }
  void RefuseOtherKeys();

  // Blames the table as a whole.
  void Fail(absl::string_view problem) { Fail(table_, problem); }

 private:
  const toml::node* Find(const std::string& key);
  void Fail(const toml::node& node, absl::string_view problem);

  static bool Convert(const toml::node& node, bool& value);
  static bool Convert(const toml::node& node, double& value);
  static bool Convert(const toml::node& node, std::string& value);
  static bool Convert(const toml::node& node, Vec3& value);
  static bool Convert(const toml::node& node, Aabb& value);
  static bool Convert(const toml::node& node, Rotation& value);

  template <typename T>
  static bool Convert(const toml::node& node, std::vector<T>& values) {
    if (!node.is_array()) return false;
    values.clear();
    for (const toml::node& item : *node.as_array()) {
      if (!Convert(item, values.emplace_back())) return false;
    }
    return true;
  }

  template <typename T, size_t kSize>
  static bool Convert(const toml::node& node, std::array<T, kSize>& values) {
    std::vector<T> list;
    if (!Convert(node, list) || list.size() != kSize) return false;
    std::copy(list.begin(), list.end(), values.begin());
    return true;
  }

  static std::string Kind(bool /*value*/) { return "true or false"; }
  static std::string Kind(double /*value*/) { return "a finite number"; }
  static std::string Kind(const std::string& /*value*/) {
    return "text in quotes";
  }
  static std::string Kind(const Vec3& /*value*/) { return "[x, y, z]"; }
  static std::string Kind(const Aabb& /*value*/) {
    return "[[x, y, z], [x, y, z]]";
  }
  static std::string Kind(const Rotation& /*value*/) {
    return "a quaternion, [x, y, z, w]";
  }
  static std::string Kind(const std::array<double, 2>& /*value*/) {
    return "a list of two numbers";
  }
  template <typename T>
  static std::string Kind(const std::vector<T>& /*values*/) {
    return "a list, with each item " + Kind(T{});
  }

  const toml::table& table_;
  absl::Status& status_;
  std::set<std::string, std::less<>> known_;
};

}  // namespace airlane
