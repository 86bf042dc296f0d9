// Little-endian numbers in a string of bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

#include "absl/strings/string_view.h"

namespace airlane {

static_assert(std::endian::native == std::endian::little);

class ByteWriter {
 public:
  template <typename T>
  requires std::is_trivially_copyable_v<T>
  void Put(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
  void PutBytes(absl::string_view bytes) {
    bytes_.append(bytes.data(), bytes.size());
  }

  std::string& bytes() { return bytes_; }

 private:
  std::string bytes_;
};

// Reading past the end gives zeros, and the reader remembers the fault.
class ByteReader {
 public:
  explicit ByteReader(absl::string_view bytes) : left_(bytes) {}

  template <typename T>
  requires std::is_trivially_copyable_v<T> T Get() {
    T value{};  // NOLINT(bugprone-invalid-enum-default-initialization)
    const absl::string_view bytes = GetBytes(sizeof(T));
    if (ok_) std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
  }

  absl::string_view GetBytes(size_t count) {
    ok_ = ok_ && count <= left_.size();
    if (!ok_) return {};
    const absl::string_view bytes = left_.substr(0, count);
    left_.remove_prefix(count);
    return bytes;
  }

  // Reads the length of a list, which the bytes left must be able to hold.
  size_t GetCount(size_t least_item_bytes) {
    const auto count = Get<uint64_t>();
    ok_ = ok_ && count <= left_.size() / least_item_bytes;
    return ok_ ? count : 0;
  }

  bool ok() const { return ok_; }
  bool done() const { return ok_ && left_.empty(); }

 private:
  absl::string_view left_;
  bool ok_ = true;
};

}  // namespace airlane
