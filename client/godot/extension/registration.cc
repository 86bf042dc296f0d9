// The library's entry point, which tells Godot of the class AirlaneNative.

#include "client/godot/extension/methods.h"

namespace airlane::godot {
namespace {

constexpr const char* kClassName = "AirlaneNative";
constexpr int32_t kSceneLevel = 2;
constexpr uint32_t kStaticWithAnyArguments = 1 | 16 | 32;
constexpr uint32_t kResultOfAnyType = 1 << 17;

void CallMethod(const void* method, void* /*instance*/,
                const void* const* values, int64_t count, void* result,
                CallError* error) noexcept {
  Arguments arguments({values, static_cast<size_t>(count)});
  *static_cast<Variant*>(result) =
      static_cast<const Method*>(method)->run(arguments);
  *error = {};
}

void Register(void* library, int32_t level) {
  if (level != kSceneLevel) return;
  const Name class_name(kClassName);
  const Name parent("Object");
  const ClassInfo info{.is_abstract = 1, .is_exposed = 1};
  api.classdb_register_extension_class4(library, &class_name, &parent, &info);

  const uintptr_t empty = 0;  // Both as a String and as a StringName.
  const PropertyInfo result{.name = &empty,
                            .class_name = &empty,
                            .hint_string = &empty,
                            .usage = kResultOfAnyType};
  for (const Method& method : Methods()) {
    const Name name(method.name);
    const MethodInfo about{.name = &name,
                           .user = &method,
                           .call = CallMethod,
                           .flags = kStaticWithAnyArguments,
                           .has_result = 1,
                           .result = &result};
    api.classdb_register_extension_class_method(library, &class_name, &about);
  }
}

void Unregister(void* library, int32_t level) {
  if (level != kSceneLevel) return;
  const Name class_name(kClassName);
  api.classdb_unregister_extension_class(library, &class_name);
}

}  // namespace

#ifdef _WIN32
#define AIRLANE_ENTRY extern "C" __declspec(dllexport)
#else
#define AIRLANE_ENTRY extern "C"
#endif

AIRLANE_ENTRY uint8_t airlane_godot_init(Function (*find)(const char*),
                                         void* library,
                                         Initialization* initialization) {
  *initialization = {kSceneLevel, library, Register, Unregister};
  return api.Load(find) ? 1 : 0;
}

}  // namespace airlane::godot
