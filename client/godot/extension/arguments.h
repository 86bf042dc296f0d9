// Reads GDScript's dictionaries as the C API's structs. Their keys are the
// structs' field names.
#pragma once

#include <memory>

#include "client/godot/extension/variant.h"

namespace airlane::godot {

// The arguments of one call. It keeps alive all that the structs point to.
class Arguments {
 public:
  explicit Arguments(std::span<const void* const> values) : values_(values) {}

  // Null if the caller left it out.
  Variant operator[](size_t index) const {
    return index < values_.size() ? *static_cast<const Variant*>(values_[index])
                                  : Variant();
  }

  // Every call about a map or a world has that first.
  airlane_map map() const { return {(*this)[0].As<uint64_t>()}; }
  airlane_world world() const { return {(*this)[0].As<uint64_t>()}; }

  const char* Text(const Variant& text) { return Keep(text.AsText()).c_str(); }
  airlane_shape Shape(const Variant& given);
  const airlane_bake_options* BakeOptions(const Variant& given,
                                          const Variant& progress);
  const airlane_world_options* WorldOptions(const Variant& given);
  const airlane_thing_options* ThingOptions(const Variant& given);
  const airlane_link_options* LinkOptions(const Variant& given);
  const airlane_path_options* PathOptions(const Variant& given);
  const airlane_agent_options* AgentOptions(const Variant& given);
  const airlane_order* Order(const Variant& given);
  const airlane_tactic* Tactic(const Variant& given);
  const airlane_node_options* NodeOptions(const Variant& given);

 private:
  template <typename Value>
  Value& Keep(Value value) {
    return *static_cast<Value*>(
        kept_.emplace_back(std::make_shared<Value>(std::move(value))).get());
  }

  // Converts each item of an array, and sets a pointer and a count to the
  // results.
  template <typename Item, typename Convert>
  void ReadList(const Variant& array, const Item*& items, size_t& count,
                Convert convert);

  template <typename Struct>
  Struct& New() {
    auto& made = Keep(Struct{});
    made.struct_size = sizeof(Struct);
    return made;
  }

  void ReadPoints(const Variant& array, const airlane_vec3*& points,
                  size_t& count);
  airlane_names Names(const Variant& array);

  std::span<const void* const> values_;
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace airlane::godot
