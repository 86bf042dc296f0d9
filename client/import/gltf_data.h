// The numbers of a glTF file: its buffers, compressed or not, through its
// accessors. It reads only what it is asked for.
//
// A file with the wrong JSON makes it throw nlohmann::json::exception.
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

// That of an object of the file, or null.
const nlohmann::json* ExtensionIn(const nlohmann::json& object,
                                  const char* name);

class GltfData {
 public:
  // `binary` is a GLB's own buffer, and other buffers' paths start from
  // `folder`. The first two must outlive it.
  GltfData(const nlohmann::json& file, absl::string_view binary,
           std::filesystem::path folder)
      : file_(file), binary_(binary), folder_(std::move(folder)) {}

  const nlohmann::json& file() const { return file_; }

  // The elements of an accessor, which must have `width` numbers each.
  absl::StatusOr<Numbers> Read(size_t accessor, size_t width);

  // The bytes of a buffer view, once any meshopt compression is undone.
  absl::StatusOr<absl::string_view> View(size_t index);

  // What to divide the accessor's stored numbers by.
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
