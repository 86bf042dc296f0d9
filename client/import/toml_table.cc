#include "client/import/toml_table.h"

#include <cmath>

namespace airlane {

void TomlTable::ForEach(const std::string& key,
                        absl::FunctionRef<void(TomlTable&)> read) {
  const toml::node* node = Find(key);
  if (node == nullptr || (node->is_array() && node->as_array()->empty())) {
    return;
  }
  if (!node->is_array_of_tables()) {
    Fail(*node,
         absl::StrCat("`", key,
                      "` is a list of tables; head each with double brackets"));
    return;
  }
  for (const toml::node& item : *node->as_array()) {
    TomlTable table(*item.as_table(), status_);
    read(table);
    table.RefuseOtherKeys();
  }
}

void TomlTable::RefuseOtherKeys() {
  for (const auto& [key, node] : table_) {
    if (known_.contains(key.str())) continue;
    Fail(node,
         absl::StrCat("unknown key `", std::string(key.str()),
                      "`; here there may be ", absl::StrJoin(known_, ", ")));
  }
}

const toml::node* TomlTable::Find(const std::string& key) {
  known_.insert(key);
  return table_.get(key);
}

void TomlTable::Fail(const toml::node& node, absl::string_view problem) {
  status_.Update(absl::InvalidArgumentError(
      absl::StrCat("line ", node.source().begin.line, ": ", problem)));
}

bool TomlTable::Convert(const toml::node& node, bool& value) {
  value = node.value_or(false);
  return node.is_boolean();
}

bool TomlTable::Convert(const toml::node& node, double& value) {
  value = node.value_or(kInfinity);
  return node.is_number() && std::isfinite(value);
}

bool TomlTable::Convert(const toml::node& node, std::string& value) {
  value = node.value_or("");
  return node.is_string();
}

bool TomlTable::Convert(const toml::node& node, Vec3& value) {
  std::array<double, 3> n{};
  const bool valid = Convert(node, n);
  value = {n[0], n[1], n[2]};
  return valid;
}

bool TomlTable::Convert(const toml::node& node, Aabb& value) {
  std::array<Vec3, 2> corners{};
  const bool valid = Convert(node, corners);
  value = {corners[0], corners[1]};
  return valid;
}

bool TomlTable::Convert(const toml::node& node, Rotation& value) {
  std::array<double, 4> n{};
  const bool valid = Convert(node, n);
  value = {n[0], n[1], n[2], n[3]};
  return valid && n != std::array<double, 4>{};
}

}  // namespace airlane
