// The few functions of Godot's extension interface that the add-on calls, as
// they have been since Godot 4.4. Declaring them here means that the add-on
// builds without Godot. `godot --dump-gdextension-interface` documents them.
#pragma once

#include <array>
#include <cstdint>

namespace airlane::godot {

// Godot's numbers for the types of a Variant.
enum class Type : int32_t {
  kNil = 0,
  kBool = 1,
  kInt = 2,
  kFloat = 3,
  kString = 4,
  kVector3 = 9,
  kQuaternion = 15,
  kAabb = 16,
  kStringName = 21,
  kDictionary = 27,
  kArray = 28,
  kBytes = 29,
  kInt32s = 30,
  kFloat32s = 32,
  kVector3s = 36,
};

struct CallError {
  int32_t error = 0;
  int32_t argument = 0;
  int32_t expected = 0;
};

struct PropertyInfo {
  Type type = Type::kNil;
  const void* name = nullptr;
  const void* class_name = nullptr;
  uint32_t hint = 0;
  const void* hint_string = nullptr;
  uint32_t usage = 0;
};

struct MethodInfo {
  const void* name = nullptr;
  const void* user = nullptr;
  void (*call)(const void* user, void* instance, const void* const* arguments,
               int64_t count, void* result, CallError* error) = nullptr;
  void* typed_call = nullptr;
  uint32_t flags = 0;
  uint8_t has_result = 0;
  const PropertyInfo* result = nullptr;
  int32_t result_metadata = 0;
  uint32_t argument_count = 0;
  const PropertyInfo* arguments = nullptr;
  const int32_t* argument_metadata = nullptr;
  uint32_t default_count = 0;
  const void* defaults = nullptr;
};

struct ClassInfo {
  uint8_t is_virtual = 0;
  uint8_t is_abstract = 0;
  uint8_t is_exposed = 0;
  uint8_t is_runtime = 0;
  std::array<void*, 19> callbacks{};  // A class with no instances needs none.
};

struct Initialization {
  int32_t least_level;
  void* user;
  void (*initialize)(void* user, int32_t level);
  void (*deinitialize)(void* user, int32_t level);
};

using Function = void (*)();
using Converter = void (*)(void* to, const void* from);
using Destructor = void (*)(void* value);
using Accessor = void* (*)(const void* variant);

// Each member has the name that Godot exports it under.
struct EngineApi {
  // Returns false if this Godot lacks any of them.
  bool Load(Function (*find)(const char* name));

  void (*variant_new_copy)(void* to, const void* from);
  void (*variant_destroy)(void* variant);
  void (*variant_construct)(Type, void* to, const void* const* arguments,
                            int32_t count, CallError*);
  void (*variant_call)(const void* self, const void* method,
                       const void* const* arguments, int64_t count,
                       void* result, CallError*);
  void (*variant_get)(const void* self, const void* key, void* result,
                      uint8_t* is_valid);
  void (*variant_set)(void* self, const void* key, const void* value,
                      uint8_t* is_valid);
  Type (*variant_get_type)(const void* variant);
  Converter (*get_variant_from_type_constructor)(Type);
  Converter (*get_variant_to_type_constructor)(Type);
  Accessor (*variant_get_ptr_internal_getter)(Type);
  Destructor (*variant_get_ptr_destructor)(Type);
  int64_t (*string_new_with_utf8_chars_and_len2)(void* to, const char* text,
                                                 int64_t size);
  int64_t (*string_to_utf8_chars)(const void* string, char* text, int64_t room);
  void (*string_name_new_with_utf8_chars)(void* to, const char* text);
  void* (*packed_byte_array_operator_index)(void* array, int64_t index);
  void* (*packed_int32_array_operator_index)(void* array, int64_t index);
  void* (*packed_float32_array_operator_index)(void* array, int64_t index);
  void* (*packed_vector3_array_operator_index)(void* array, int64_t index);
  void (*classdb_register_extension_class4)(void* library, const void* name,
                                            const void* parent,
                                            const ClassInfo*);
  void (*classdb_register_extension_class_method)(void* library,
                                                  const void* class_name,
                                                  const MethodInfo*);
  void (*classdb_unregister_extension_class)(void* library, const void* name);
};

// Loaded once, before Godot can call anything else.
inline EngineApi api{};

}  // namespace airlane::godot
