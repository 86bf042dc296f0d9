// Reads terrain from PNG and raw files, as a grid of 16-bit heights.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/geometry/triangle.h"
#include "engine/geometry/units.h"

namespace airlane {

// Settings that a heightmap file does not store. Lengths are in world units.
struct HeightmapLayout {
  std::optional<double> spacing{};  // Between samples.

  // The heights that the sample values 0 and 65,535 stand for.
  std::optional<std::array<double, 2>> height_range{};

  // Only for a raw file: its columns and rows (needed unless it is square), and
  // its byte order.
  std::optional<std::array<double, 2>> raw_size{};
  bool big_endian = false;

  bool operator==(const HeightmapLayout&) const = default;
};

struct Heightmap {
  // Returns two triangles for each cell, facing up. The first sample is over
  // the origin. Columns run along x, and rows along the other horizontal axis.
  std::vector<Triangle> ToTriangles(double spacing,
                                    const std::array<double, 2>& height_range,
                                    UpAxis up) const;

  size_t columns = 0;
  size_t rows = 0;
  std::vector<uint16_t> samples;  // Row by row.
};

// The image must be greyscale. Fewer than 16 bits are scaled to the full range.
absl::StatusOr<Heightmap> ParsePngHeightmap(absl::string_view bytes);

absl::StatusOr<Heightmap> ParseRawHeightmap(absl::string_view bytes,
                                            const HeightmapLayout& layout);

}  // namespace airlane
