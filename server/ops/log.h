// The server's log: one line on standard error for each event. Thread-safe.
#pragma once

#include "absl/strings/string_view.h"
#include "engine/runtime/observer.h"

namespace airlane {

// Makes each later line a JSON object with `time`, `level` and `message`.
void LogAsJson();

void Log(Severity severity, absl::string_view message);

}  // namespace airlane
