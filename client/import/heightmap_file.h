// Terrain, as a grid of 16-bit heights.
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

// What the files do not say. Lengths are in world units.
struct HeightmapLayout {
  std::optional<double> spacing{};  // Between samples.

  // The heights that the sample values 0 and 65,535 stand for.
  std::optional<std::array<double, 2>> height_range{};

  // Of a raw file: its columns and rows, if it is not square, and its byte
  // order.
  std::optional<std::array<double, 2>> raw_size{};
  bool big_endian = false;

  bool operator==(const HeightmapLayout&) const = default;
};

struct Heightmap {
  // Two for each cell, facing up. The first sample is over the origin; columns
  // run along x, and rows along the other level axis.
  std::vector<Triangle> ToTriangles(double spacing,
                                    const std::array<double, 2>& height_range,
                                    UpAxis up) const;

  size_t columns = 0;
  size_t rows = 0;
  std::vector<uint16_t> samples;  // Row by row.
};

// It must be grey. Fewer bits than 16 are stretched to the same range.
absl::StatusOr<Heightmap> ParsePngHeightmap(absl::string_view bytes);

absl::StatusOr<Heightmap> ParseRawHeightmap(absl::string_view bytes,
                                            const HeightmapLayout& layout);

}  // namespace airlane
