#include "client/import/glb.h"

#include <utility>

#include "absl/strings/match.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

constexpr absl::string_view kMagic = "glTF";
constexpr uint32_t kVersion = 2;
constexpr absl::string_view kJson = "JSON";
constexpr absl::string_view kBinary("BIN\0", 4);
constexpr size_t kHeaderBytes = 12;

void PutChunk(absl::string_view type, absl::string_view data, char padding,
              ByteWriter& out) {
  const std::string pad(-data.size() % 4, padding);
  out.Put(static_cast<uint32_t>(data.size() + pad.size()));
  out.PutBytes(type);
  out.PutBytes(data);
  out.PutBytes(pad);
}

}  // namespace

bool IsGlb(absl::string_view bytes) { return absl::StartsWith(bytes, kMagic); }

absl::StatusOr<GlbParts> UnpackGlb(absl::string_view bytes) {
  ByteReader header(bytes.substr(kMagic.size()));
  const auto version = header.Get<uint32_t>();
  const auto size = header.Get<uint32_t>();
  if (size < kHeaderBytes || size > bytes.size()) {
    return absl::InvalidArgumentError("the file is cut short");
  }
  if (version != kVersion) {
    return absl::InvalidArgumentError("only glTF 2.0 is supported");
  }

  GlbParts parts;
  for (ByteReader in(bytes.substr(kHeaderBytes, size - kHeaderBytes));
       !in.done();) {
    const auto length = in.Get<uint32_t>();
    const absl::string_view type = in.GetBytes(kJson.size());
    const absl::string_view data = in.GetBytes(length);
    if (!in.ok()) {
      return absl::InvalidArgumentError(
          "a chunk runs past the end of the file");
    }
    if (type == kJson) parts.json = data;
    if (type == kBinary) parts.binary = data;
  }
  return parts;
}

std::string PackGlb(const GlbParts& parts) {
  ByteWriter chunks;
  PutChunk(kJson, parts.json, ' ', chunks);
  PutChunk(kBinary, parts.binary, '\0', chunks);
  ByteWriter file;
  file.PutBytes(kMagic);
  file.Put(kVersion);
  file.Put(static_cast<uint32_t>(kHeaderBytes + chunks.bytes().size()));
  file.PutBytes(chunks.bytes());
  return std::move(file.bytes());
}

}  // namespace airlane
