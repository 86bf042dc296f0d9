// The SDK's back end for a runtime in this process.
#pragma once

#include <memory>
#include <string>

#include "client/sdk/backend.h"
#include "engine/runtime/runtime_core.h"

namespace airlane {

inline constexpr absl::string_view kEmbeddedScheme = "embedded:";

std::unique_ptr<Backend> OpenEmbedded(const Runtime& runtime,
                                      const ClientOptions& options);

// For an address such as "embedded:city.airmap". If the file cannot be loaded,
// the calls that would need it say why.
std::unique_ptr<Backend> OpenEmbedded(const std::string& address,
                                      const ClientOptions& options);

std::shared_ptr<TickStream> OpenEmbeddedStream(RuntimeCore& runtime,
                                               const std::string& world,
                                               std::function<void()> ring);

}  // namespace airlane
