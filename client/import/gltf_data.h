// Reads a glTF file's accessors and buffers, compressed or not. It loads only
// what is asked for.
//
// Missing or mistyped JSON fields make it throw nlohmann::json::exception.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

using Numbers = std::vector<double>;

// Returns the object's extension of that name, or null.
const nlohmann::json* ExtensionIn(const nlohmann::json& object,
                                  const char* name);

class GltfData {
 public:
  // `binary` is a GLB's embedded buffer. Other buffers' paths are relative to
  // `folder`. `file` and `binary` must outlive this object.
  GltfData(const nlohmann::json& file, absl::string_view binary,
           std::filesystem::path folder)
      : file_(file), binary_(binary), folder_(std::move(folder)) {}

  const nlohmann::json& file() const { return file_; }

  // The elements of an accessor, which must have `width` numbers each.
  absl::StatusOr<Numbers> Read(size_t accessor, size_t width);

  // The bytes of a buffer view, once any meshopt compression is undone.
  absl::StatusOr<absl::string_view> View(size_t index);

  // The stored value that stands for 1 if the accessor is normalized, or else
  // 1.
  double DivisorOf(size_t accessor) const;

 private:
  absl::StatusOr<absl::string_view> Buffer(size_t index);
  absl::StatusOr<absl::string_view> Slice(const nlohmann::json& view);

  // `source` has a bufferView and perhaps a byteOffset.
  absl::StatusOr<Numbers> ReadAt(const nlohmann::json& source, int type,
                                 size_t count, size_t width);

  const nlohmann::json& file_;
  absl::string_view binary_;
  std::filesystem::path folder_;
  absl::node_hash_map<size_t, std::string> buffers_;
  absl::node_hash_map<size_t, std::string> decoded_views_;
};

}  // namespace airlane
