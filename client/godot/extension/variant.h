// Godot's dynamic value, in which GDScript's arguments and results come and go.
#pragma once

#include <airlane.h>

#include <concepts>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/godot/extension/engine_api.h"

namespace airlane::godot {

// As Godot lays it out, in a build with single precision.
struct Vector3 {
  static Vector3 From(const airlane_vec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y),
            static_cast<float>(v.z)};
  }
  airlane_vec3 ToC() const { return {x, y, z}; }

  float x, y, z;
};

// A StringName, which is how Godot names classes and methods.
class Name {
 public:
  explicit Name(const char* text) {
    api.string_name_new_with_utf8_chars(&data_, text);
  }
  Name(const Name&) = delete;
  Name& operator=(const Name&) = delete;
  ~Name() { api.variant_get_ptr_destructor(Type::kStringName)(&data_); }

 private:
  uintptr_t data_ = 0;
};

// It has the layout of Godot's Variant. Reading one as a type that it does not
// hold gives zero or nothing, which suits the C API's defaults.
class Variant {
 public:
  Variant() = default;
  Variant(const Variant& other) { api.variant_new_copy(this, &other); }
  Variant& operator=(Variant other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  ~Variant() { api.variant_destroy(this); }

  // NOLINTBEGIN(google-explicit-constructor): these are literals of Godot's
  // values.
  template <std::integral Int>
  Variant(Int value) : Variant(Type::kInt, static_cast<int64_t>(value)) {}
  Variant(double value) : Variant(Type::kFloat, value) {}
  Variant(const char* text);
  Variant(const airlane_vec3& v) : Variant(Type::kVector3, Vector3::From(v)) {}
  Variant(const airlane_box& box);
  // NOLINTEND(google-explicit-constructor)

  static Variant Dictionary(
      std::initializer_list<std::pair<const char*, Variant>> entries);

  // An Array or a packed array, full of zeros.
  static Variant OfSize(Type type, size_t size);
  static Variant Points(std::span<const airlane_vec3> points);

  Type type() const { return api.variant_get_type(this); }
  size_t size() const { return Call("size").As<size_t>(); }

  // For any arithmetic type.
  template <typename Number>
  Number As() const {
    return type() == Type::kFloat
               ? static_cast<Number>(Convert<double>(Type::kFloat))
               : static_cast<Number>(Convert<int64_t>(Type::kInt));
  }
  std::string AsText() const;
  airlane_vec3 AsVector() const { return Read<Vector3>(Type::kVector3).ToC(); }
  airlane_quat AsRotation() const;
  airlane_box AsBox() const;
  std::vector<airlane_vec3> AsPoints() const;

  // The items of a packed array of that type.
  template <typename Item>
  std::span<Item> Items(Type wanted) const {
    const size_t count = type() == wanted ? size() : 0;
    return {count == 0 ? nullptr : static_cast<Item*>(FirstItem()), count};
  }

  // An entry of a dictionary or an array, or null.
  Variant operator[](const Variant& key) const;
  void Set(const Variant& key, const Variant& value);
  Variant Call(const char* method) const;
  Variant Call(const char* method, const Variant& argument) const;

 private:
  template <typename Value>
  Variant(Type type, const Value& value) {
    api.get_variant_from_type_constructor(type)(this, &value);
  }

  template <typename Value>
  Value Convert(Type to) const {
    Value value{};
    api.get_variant_to_type_constructor(to)(&value, this);
    return value;
  }
  template <typename Value>
  Value Read(Type wanted) const {
    return type() == wanted ? Convert<Value>(wanted) : Value{};
  }
  void* FirstItem() const;

  std::array<uint64_t, 3> data_{};  // All zero is null.
};

}  // namespace airlane::godot
