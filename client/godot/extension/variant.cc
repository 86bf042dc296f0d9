#include "client/godot/extension/variant.h"

#include <algorithm>
#include <cstring>

namespace airlane::godot {

Variant::Variant(const char* text) {
  uintptr_t string = 0;
  api.string_new_with_utf8_chars_and_len2(
      &string, text, static_cast<int64_t>(std::strlen(text)));
  api.get_variant_from_type_constructor(Type::kString)(this, &string);
  api.variant_get_ptr_destructor(Type::kString)(&string);
}

Variant::Variant(const airlane_box& box)
    : Variant(Type::kAabb,
              std::array{
                  Vector3::From(box.low),
                  Vector3::From({box.high.x - box.low.x, box.high.y - box.low.y,
                                 box.high.z - box.low.z})}) {}

Variant Variant::Dictionary(
    std::initializer_list<std::pair<const char*, Variant>> entries) {
  Variant dictionary;
  CallError error;
  api.variant_construct(Type::kDictionary, &dictionary, nullptr, 0, &error);
  for (const auto& [key, value] : entries) dictionary.Set(key, value);
  return dictionary;
}

Variant Variant::OfSize(Type type, size_t size) {
  Variant array;
  CallError error;
  api.variant_construct(type, &array, nullptr, 0, &error);
  array.Call("resize", size);
  return array;
}

Variant Variant::Points(std::span<const airlane_vec3> points) {
  Variant array = OfSize(Type::kVector3s, points.size());
  if (!points.empty())
    std::ranges::transform(points, static_cast<Vector3*>(array.FirstItem()),
                           Vector3::From);
  return array;
}

std::string Variant::AsText() const {
  if (type() != Type::kString && type() != Type::kStringName) return "";
  auto string = Convert<uintptr_t>(Type::kString);
  const int64_t size = api.string_to_utf8_chars(&string, nullptr, 0);
  std::string text(static_cast<size_t>(size), '\0');
  api.string_to_utf8_chars(&string, text.data(), size);
  api.variant_get_ptr_destructor(Type::kString)(&string);
  return text;
}

airlane_quat Variant::AsRotation() const {
  const auto [x, y, z, w] = Read<std::array<float, 4>>(Type::kQuaternion);
  return {x, y, z, w};
}

airlane_box Variant::AsBox() const {
  const auto [low, size] = Read<std::array<Vector3, 2>>(Type::kAabb);
  return {low.ToC(), {low.x + size.x, low.y + size.y, low.z + size.z}};
}

std::vector<airlane_vec3> Variant::AsPoints() const {
  const auto items = Items<const Vector3>(Type::kVector3s);
  std::vector<airlane_vec3> points(items.size());
  std::ranges::transform(items, points.begin(), &Vector3::ToC);
  return points;
}

Variant Variant::operator[](const Variant& key) const {
  Variant entry;
  uint8_t is_valid = 0;
  api.variant_get(this, &key, &entry, &is_valid);
  return entry;
}

void Variant::Set(const Variant& key, const Variant& value) {
  uint8_t is_valid = 0;
  api.variant_set(this, &key, &value, &is_valid);
}

Variant Variant::Call(const char* method) const {
  Variant result;
  CallError error;
  const Name name(method);
  api.variant_call(this, &name, nullptr, 0, &result, &error);
  return result;
}

Variant Variant::Call(const char* method, const Variant& argument) const {
  Variant result;
  CallError error;
  const Name name(method);
  const void* const arguments[] = {&argument};
  api.variant_call(this, &name, arguments, 1, &result, &error);
  return result;
}

void* Variant::FirstItem() const {
  void* array = api.variant_get_ptr_internal_getter(type())(this);
  switch (type()) {
    case Type::kInt32s:
      return api.packed_int32_array_operator_index(array, 0);
    case Type::kFloat32s:
      return api.packed_float32_array_operator_index(array, 0);
    case Type::kVector3s:
      return api.packed_vector3_array_operator_index(array, 0);
    default:
      return api.packed_byte_array_operator_index(array, 0);
  }
}

}  // namespace airlane::godot
