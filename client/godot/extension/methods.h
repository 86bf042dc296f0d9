// The static methods of the class AirlaneNative, through which the add-on's
// scripts call the C API. Each has the name and the arguments of its C
// function. It returns null if it fails, and last_error() then says why.
#pragma once

#include "client/godot/extension/arguments.h"

namespace airlane::godot {

struct Method {
  const char* name;
  Variant (*run)(Arguments& in);
};

std::span<const Method> Methods();

}  // namespace airlane::godot
