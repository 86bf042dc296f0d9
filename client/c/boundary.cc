#include "client/c/boundary.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "engine/base/name.h"

namespace airlane::c_api {
namespace {

// It has no destructor, which a library that is unloaded could not run.
thread_local std::array<char, 2048> last_error{};

airlane_error Fail(airlane_error code, absl::string_view message) {
  last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
  return code;
}

}  // namespace

airlane_error Guard(absl::FunctionRef<absl::Status()> body) noexcept {
  try {
    const absl::Status status = body();
    return status.ok() ? AIRLANE_OK
                       : Fail(static_cast<airlane_error>(status.code()),
                              status.message());
  } catch (const std::bad_alloc&) {
    return Fail(AIRLANE_RESOURCE_EXHAUSTED, "out of memory");
  } catch (const std::exception& error) {
    return Fail(AIRLANE_INTERNAL, error.what());
  } catch (...) {
    return Fail(AIRLANE_UNKNOWN, "a callback threw an exception");
  }
}

absl::Status CheckPointer(absl::string_view name, const void* pointer) {
  if (pointer != nullptr) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(name, " must not be null"));
}

absl::Status ReadSized(absl::string_view name, const void* given,
                       std::span<std::byte> out) {
  constexpr uint32_t kLargest = 4096;
  uint32_t size = 0;
  std::memcpy(&size, given, sizeof(size));
  if (size < 8 || size > kLargest || size % 4 != 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        name, ".struct_size must be set to the struct's size, but is ", size));
  }
  const std::span bytes(static_cast<const std::byte*>(given), size);
  const size_t known = std::min(bytes.size(), out.size());
  std::memcpy(out.data(), given, known);
  if (std::ranges::any_of(bytes.subspan(known), [](std::byte byte) {
        return byte != std::byte{0};
      })) {
    return absl::UnimplementedError(
        absl::StrCat(name, " sets a field that version " AIRLANE_VERSION
                           " of the library lacks"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadName(absl::string_view field,
                                     const char* name) {
  AIRLANE_RETURN_IF_ERROR(CheckPointer(field, name));
  AIRLANE_RETURN_IF_ERROR(CheckName(field, name));
  return name;
}

absl::StatusOr<std::vector<std::string>> ReadNames(absl::string_view field,
                                                   const airlane_names& names) {
  AIRLANE_ASSIGN_OR_RETURN(const auto items,
                           ReadArray(field, names.items, names.count));
  std::vector<std::string> list;
  for (const char* item : items) {
    AIRLANE_ASSIGN_OR_RETURN(list.emplace_back(), ReadName(field, item));
  }
  return list;
}

absl::StatusOr<std::vector<Vec3>> ReadPoints(absl::string_view field,
                                             const airlane_vec3* points,
                                             size_t count) {
  AIRLANE_ASSIGN_OR_RETURN(const auto items, ReadArray(field, points, count));
  std::vector<Vec3> list;
  list.reserve(count);
  for (const airlane_vec3& point : items) list.push_back(FromC(point));
  return list;
}

absl::StatusOr<std::chrono::nanoseconds> ReadSeconds(absl::string_view field,
                                                     double seconds) {
  if (!(seconds >= 0)) {
    return absl::InvalidArgumentError(
        absl::StrCat(field, " must be 0 or more seconds, but is ", seconds));
  }
  const std::chrono::duration<double> century = std::chrono::years(100);
  return std::chrono::ceil<std::chrono::nanoseconds>(
      std::min(std::chrono::duration<double>(seconds), century));
}

uint64_t NewHandleId() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace airlane::c_api

const char* airlane_last_error() { return airlane::c_api::last_error.data(); }
const char* airlane_version() { return AIRLANE_VERSION; }
