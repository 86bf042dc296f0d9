// Typed access to TOML tables, for the scene file reader.
#pragma once

#include <toml++/toml.h>

#include <array>
#include <cmath>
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
    std::string names;
    for (const auto& [choice, unused] : choices) {
      absl::StrAppend(&names, names.empty() ? "" : ", ", choice);
    }
    Fail(*Find(key), absl::StrCat("`", key, "` must be one of ", names));
  }

  // Calls `read` for each [[key]] table, and fails on any key of that table
  // that `read` did not ask for.
  void ForEach(const std::string& key,
               absl::FunctionRef<void(TomlTable&)> read) {
    const toml::node* node = Find(key);
    if (node == nullptr || (node->is_array() && node->as_array()->empty())) {
      return;
    }
    if (!node->is_array_of_tables()) {
      Fail(*node,
           "`" + key + "` is a list of tables; head each with double brackets");
      return;
    }
    for (const toml::node& item : *node->as_array()) {
      TomlTable table(*item.as_table(), status_);
      read(table);
      table.RefuseOtherKeys();
    }
  }

  bool IsList(const std::string& key) const { return table_[key].is_array(); }

  // Fails on any key that no call has asked for.
  void RefuseOtherKeys() {
    for (const auto& [key, node] : table_) {
      if (known_.contains(key.str())) continue;
      Fail(node,
           absl::StrCat("unknown key `", std::string(key.str()),
                        "`; here there may be ", absl::StrJoin(known_, ", ")));
    }
  }

  // Reports an error at the table's first line.
  void Fail(absl::string_view problem) { Fail(table_, problem); }

 private:
  const toml::node* Find(const std::string& key) {
    known_.insert(key);
    return table_.get(key);
  }

  void Fail(const toml::node& node, absl::string_view problem) {
    status_.Update(absl::InvalidArgumentError(
        absl::StrCat("line ", node.source().begin.line, ": ", problem)));
  }

  static bool Convert(const toml::node& node, bool& value) {
    value = node.value_or(false);
    return node.is_boolean();
  }

  static bool Convert(const toml::node& node, double& value) {
    value = node.value_or(kInfinity);
    return node.is_number() && std::isfinite(value);
  }

  static bool Convert(const toml::node& node, std::string& value) {
    value = node.value_or("");
    return node.is_string();
  }

  static bool Convert(const toml::node& node, Vec3& value) {
    std::array<double, 3> n{};
    const bool valid = Convert(node, n);
    value = {n[0], n[1], n[2]};
    return valid;
  }

  static bool Convert(const toml::node& node, Aabb& value) {
    std::array<Vec3, 2> corners{};
    const bool valid = Convert(node, corners);
    value = {corners[0], corners[1]};
    return valid;
  }

  static bool Convert(const toml::node& node, Rotation& value) {
    std::array<double, 4> n{};
    const bool valid = Convert(node, n);
    value = {n[0], n[1], n[2], n[3]};
    return valid && n != std::array<double, 4>{};
  }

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
