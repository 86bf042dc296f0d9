#include "engine/format/container.h"

#include <xxhash.h>
#include <zstd.h>

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/base/status_macros.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

constexpr absl::string_view kMagic =
    "\x89"
    "AIRMAP\n";
constexpr uint32_t kFormatVersion = 1;
constexpr size_t kHeaderBytes =
    kMagic.size() + sizeof(uint32_t) + sizeof(uint64_t);
constexpr size_t kTagBytes = 4;
constexpr int kCompressionLevel = 6;

uint64_t Checksum(absl::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

// Validates the header and the checksum, and returns the bytes between them.
absl::StatusOr<absl::string_view> CheckEnvelope(absl::string_view file) {
  if (file.empty()) return absl::InvalidArgumentError("the file is empty");
  if (!absl::StartsWith(kMagic, file.substr(0, kMagic.size()))) {
    return absl::InvalidArgumentError(
        "not an .airmap file; make one with `airlane bake`");
  }
  if (file.size() < kHeaderBytes + sizeof(uint64_t)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the .airmap is truncated: it has only ", file.size(), " bytes"));
  }
  ByteReader reader(file.substr(kMagic.size()));
  if (const auto version = reader.Get<uint32_t>(); version != kFormatVersion) {
    return absl::InvalidArgumentError(
        absl::StrCat("the .airmap has format version ", version,
                     ", and this release reads version ", kFormatVersion,
                     "; it is corrupt, or needs a newer Airlane"));
  }
  const auto size = reader.Get<uint64_t>();
  if (file.size() < size) {
    return absl::InvalidArgumentError(
        absl::StrCat("the .airmap is truncated: it has ", file.size(),
                     " of its ", size, " bytes"));
  }
  if (file.size() > size) {
    return CorruptMapError("it is longer than its header says");
  }
  const absl::string_view body =
      reader.GetBytes(size - kHeaderBytes - sizeof(uint64_t));
  if (reader.Get<uint64_t>() !=
      Checksum(file.substr(0, size - sizeof(uint64_t)))) {
    return CorruptMapError("its checksum does not match");
  }
  return body;
}

}  // namespace

absl::StatusOr<std::string> PackSections(std::span<const Section> sections) {
  ByteWriter body;
  for (const Section& section : sections) {
    std::string packed(ZSTD_compressBound(section.payload.size()), '\0');
    const size_t size =
        ZSTD_compress(packed.data(), packed.size(), section.payload.data(),
                      section.payload.size(), kCompressionLevel);
    if (ZSTD_isError(size) != 0) {
      return absl::InternalError(
          absl::StrCat("cannot compress the map: ", ZSTD_getErrorName(size)));
    }
    body.PutBytes(section.tag);
    body.Put(section.version, uint64_t{section.payload.size()}, uint64_t{size});
    body.PutBytes({packed.data(), size});
  }
  ByteWriter file;
  file.PutBytes(kMagic);
  file.Put(kFormatVersion);
  file.Put<uint64_t>(kHeaderBytes + body.bytes().size() + sizeof(uint64_t));
  file.PutBytes(body.bytes());
  file.Put(Checksum(file.bytes()));
  return std::move(file.bytes());
}

absl::StatusOr<std::vector<Section>> UnpackSections(absl::string_view file,
                                                    Allowance& allowance) {
  AIRLANE_ASSIGN_OR_RETURN(const absl::string_view body, CheckEnvelope(file));
  std::vector<Section> sections;
  for (ByteReader reader(body); !reader.done();) {
    Section section{std::string(reader.GetBytes(kTagBytes)),
                    reader.Get<uint32_t>()};
    const auto size = reader.Get<uint64_t>();
    const absl::string_view packed = reader.GetBytes(reader.Get<uint64_t>());
    if (!reader.ok()) return CorruptMapError("a section runs past its end");
    AIRLANE_RETURN_IF_ERROR(allowance.Spend(size));
    AIRLANE_RETURN_IF_ERROR(allowance.Spend(2, sizeof(Section)));
    if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != size) {
      return CorruptMapError("a section has the wrong size");
    }
    section.payload.resize(size);
    if (ZSTD_decompress(section.payload.data(), size, packed.data(),
                        packed.size()) != size) {
      return CorruptMapError("a section does not decompress");
    }
    sections.push_back(std::move(section));
  }
  return sections;
}

std::string ContentHash(absl::string_view file) {
  const XXH128_hash_t hash = XXH3_128bits(file.data(), file.size());
  return absl::StrFormat("%016x%016x", hash.high64, hash.low64);
}

absl::Status CorruptMapError(absl::string_view detail) {
  return absl::InvalidArgumentError(
      absl::StrCat("the .airmap is corrupt: ", detail));
}

}  // namespace airlane
