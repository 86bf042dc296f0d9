#include "client/godot/extension/engine_api.h"

namespace airlane::godot {

bool EngineApi::Load(Function (*find)(const char* name)) {
  bool has_all = true;
  const auto load = [&]<typename Pointer>(Pointer& function, const char* name) {
    function = reinterpret_cast<Pointer>(find(name));
    has_all = has_all && function != nullptr;
  };
#define AIRLANE_LOAD(name) load(name, #name)
  AIRLANE_LOAD(variant_new_copy);
  AIRLANE_LOAD(variant_destroy);
  AIRLANE_LOAD(variant_construct);
  AIRLANE_LOAD(variant_call);
  AIRLANE_LOAD(variant_get);
  AIRLANE_LOAD(variant_set);
  AIRLANE_LOAD(variant_get_type);
  AIRLANE_LOAD(get_variant_from_type_constructor);
  AIRLANE_LOAD(get_variant_to_type_constructor);
  AIRLANE_LOAD(variant_get_ptr_internal_getter);
  AIRLANE_LOAD(variant_get_ptr_destructor);
  AIRLANE_LOAD(string_new_with_utf8_chars_and_len2);
  AIRLANE_LOAD(string_to_utf8_chars);
  AIRLANE_LOAD(string_name_new_with_utf8_chars);
  AIRLANE_LOAD(packed_byte_array_operator_index);
  AIRLANE_LOAD(packed_int32_array_operator_index);
  AIRLANE_LOAD(packed_float32_array_operator_index);
  AIRLANE_LOAD(packed_vector3_array_operator_index);
  AIRLANE_LOAD(classdb_register_extension_class4);
  AIRLANE_LOAD(classdb_register_extension_class_method);
  AIRLANE_LOAD(classdb_unregister_extension_class);
#undef AIRLANE_LOAD
  return has_all;
}

}  // namespace airlane::godot
