// Writes and reads little-endian values in a string of bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/strings/string_view.h"

namespace airlane {

static_assert(std::endian::native == std::endian::little);

class ByteWriter {
 public:
  // Appends the bytes of each value in turn.
  template <typename... T>
  void Put(const T&... values) {
    static_assert((std::is_trivially_copyable_v<T> && ...));
    (bytes_.append(reinterpret_cast<const char*>(&values), sizeof(T)), ...);
  }

  // Appends the number of items, in 64 bits, and then the items.
  template <typename T>
  void PutList(const std::vector<T>& items) {
    Put<uint64_t>(items.size());
    for (const T& item : items) Put(item);
  }

  void PutBytes(absl::string_view bytes) {
    bytes_.append(bytes.data(), bytes.size());
  }

  std::string& bytes() { return bytes_; }

 private:
  std::string bytes_;
};

// Reading past the end gives zeros, and makes ok() false from then on.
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

  // Reads the length of a list. Fails if the remaining bytes cannot hold that
  // many items.
  size_t GetCount(size_t least_item_bytes) {
    const auto count = Get<uint64_t>();
    ok_ = ok_ && count <= left_.size() / least_item_bytes;
    return ok_ ? count : 0;
  }

  // Reads what ByteWriter::PutList() wrote.
  template <typename T>
  std::vector<T> GetList() {
    std::vector<T> items(GetCount(sizeof(T)));
    for (T& item : items) item = Get<T>();
    return items;
  }

  bool ok() const { return ok_; }
  bool done() const { return ok_ && left_.empty(); }

 private:
  absl::string_view left_;
  bool ok_ = true;
};

}  // namespace airlane
