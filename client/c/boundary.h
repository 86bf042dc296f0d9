// What every function of the C API does at its edge: it reads the caller's
// pointers, looks up handles, and turns failures into error codes.
#pragma once

#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "client/c/airlane.h"
#include "engine/base/instant.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/shape.h"

namespace airlane::c_api {

// Runs the body of a C function. No exception gets out, and a failure sets this
// thread's last error.
airlane_error Guard(absl::FunctionRef<absl::Status()> body) noexcept;

absl::Status CheckPointer(absl::string_view name, const void* pointer);

// An empty array may be null.
template <typename T>
absl::StatusOr<std::span<T>> ReadArray(absl::string_view name, T* items,
                                       size_t count) {
  if (count > 0) {
    AIRLANE_RETURN_IF_ERROR(
        CheckPointer(name, static_cast<const void*>(items)));
  }
  if (count > size_t{1} << 40) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the count of ", name, " is ", count, ", which no array has"));
  }
  return std::span(items, count);
}

// Copies a struct that starts with its size into `out`, which is all zero. An
// older program's struct is shorter. A newer program's is longer, and must not
// use the fields that this library lacks.
absl::Status ReadSized(absl::string_view name, const void* given,
                       std::span<std::byte> out);

// Null gives the defaults.
template <typename Options>
absl::StatusOr<Options> ReadOptions(const Options* given,
                                    absl::string_view name = "options") {
  Options options{};
  if (given != nullptr) {
    AIRLANE_RETURN_IF_ERROR(
        ReadSized(name, given, std::as_writable_bytes(std::span(&options, 1))));
  }
  return options;
}

absl::StatusOr<std::string> ReadName(absl::string_view field, const char* name);
absl::StatusOr<std::vector<std::string>> ReadNames(absl::string_view field,
                                                   const airlane_names& names);
absl::StatusOr<std::vector<Vec3>> ReadPoints(absl::string_view field,
                                             const airlane_vec3* points,
                                             size_t count);

// It refuses a negative time, and shortens a huge or infinite one to a century.
absl::StatusOr<std::chrono::nanoseconds> ReadSeconds(absl::string_view field,
                                                     double seconds);

inline std::string TextOf(const char* text) {
  return text == nullptr ? "" : text;
}

inline Vec3 FromC(const airlane_vec3& v) { return {v.x, v.y, v.z}; }
inline airlane_vec3 ToC(const Vec3& v) { return {v.x, v.y, v.z}; }
inline airlane_box ToC(const Aabb& box) { return {ToC(box.lo), ToC(box.hi)}; }

// In these three, all zero stands for the default.
inline std::optional<Rotation> UnlessZero(const airlane_quat& q) {
  const Rotation rotation{q.x, q.y, q.z, q.w};
  return rotation == Rotation{0, 0, 0, 0} ? std::nullopt
                                          : std::optional(rotation);
}
inline std::optional<Aabb> UnlessZero(const airlane_box& box) {
  const Aabb given{FromC(box.low), FromC(box.high)};
  if (given.lo == Vec3(0) && given.hi == Vec3(0)) return std::nullopt;
  return given;
}
inline std::optional<double> UnlessZero(double value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

// No id is used twice, even for another kind of object.
uint64_t NewHandleId();

// The objects of one kind that the caller holds. A call keeps its object alive,
// so another thread may destroy the handle meanwhile. Thread-safe.
template <typename Object>
class Handles {
 public:
  using Found = absl::StatusOr<std::shared_ptr<Object>>;

  // It is never destroyed, since a program may exit with threads still at work.
  static Handles& All() {
    static auto& all = *new Handles;
    return all;
  }

  uint64_t Add(std::shared_ptr<Object> object, uint64_t id = NewHandleId()) {
    const std::lock_guard lock(mutex_);
    objects_[id] = std::move(object);
    return id;
  }

  Found Find(uint64_t id) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(id);
    return found == objects_.end() ? Found(Stale()) : found->second;
  }

  absl::Status Remove(uint64_t id) {
    std::unique_lock lock(mutex_);
    const auto entry = objects_.extract(id);
    lock.unlock();  // Destroying the object may block.
    return entry ? absl::OkStatus() : Stale();
  }

 private:
  static absl::Status Stale() {
    return absl::InvalidArgumentError(
        absl::StrCat("there is no such ", Object::kKind,
                     ": it was destroyed, or never made"));
  }

  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, std::shared_ptr<Object>> objects_;
};

}  // namespace airlane::c_api
