#include "client/import/heightmap_file.h"

#include <png.h>

#include <bit>
#include <cmath>
#include <csetjmp>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "client/import/level_limits.h"
#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

absl::StatusOr<Heightmap> BlankHeightmap(double columns, double rows) {
  if (!(columns >= 2 && rows >= 2) || columns != std::floor(columns) ||
      rows != std::floor(rows)) {
    return absl::InvalidArgumentError(
        "a heightmap needs a whole number of columns and of rows, at least 2 "
        "of each");
  }
  AIRLANE_RETURN_IF_ERROR(CheckTriangleCount(2 * (columns - 1) * (rows - 1)));
  Heightmap map{static_cast<size_t>(columns), static_cast<size_t>(rows), {}};
  map.samples.resize(map.columns * map.rows);
  return map;
}

struct PngSource {
  absl::string_view left;
  std::string error{};
};

void ReadPngBytes(png_structp png, png_bytep out, size_t count) {
  auto& left = static_cast<PngSource*>(png_get_io_ptr(png))->left;
  if (left.size() < count) png_error(png, "the file is cut short");
  left.remove_prefix(left.copy(reinterpret_cast<char*>(out), count));
}

void OnPngError(png_structp png, const char* message) {
  static_cast<PngSource*>(png_get_error_ptr(png))->error = message;
  png_longjmp(png, 1);
}

// libpng reports errors with longjmp, which skips destructors, so `calls` must
// not own any resource.
absl::Status TryPng(png_structp png, absl::FunctionRef<void()> calls) {
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
  if (setjmp(png_jmpbuf(png)) != 0) {
    return absl::InvalidArgumentError(
        static_cast<PngSource*>(png_get_error_ptr(png))->error);
  }
  calls();
  return absl::OkStatus();
}

}  // namespace

std::vector<Triangle> Heightmap::ToTriangles(
    double spacing, const std::array<double, 2>& height_range,
    UpAxis up) const {
  AIRLANE_ASSERT(columns >= 2 && rows >= 2 && samples.size() == columns * rows);
  const auto at = [&](size_t column, size_t row) {
    const double height = std::lerp(height_range[0], height_range[1],
                                    samples[row * columns + column] / 65535.0);
    const double x = static_cast<double>(column) * spacing;
    const double across = static_cast<double>(row) * spacing;
    return up == UpAxis::kZ ? Vec3(x, across, height) : Vec3(x, height, across);
  };
  std::vector<Triangle> triangles;
  triangles.reserve(2 * (columns - 1) * (rows - 1));
  for (size_t row = 0; row + 1 < rows; ++row) {
    for (size_t column = 0; column + 1 < columns; ++column) {
      Vec3 left = at(column, row + 1);
      Vec3 right = at(column + 1, row);
      if (up == UpAxis::kZ) std::swap(left, right);
      triangles.push_back({{at(column, row), left, at(column + 1, row + 1)}});
      triangles.push_back({{at(column, row), at(column + 1, row + 1), right}});
    }
  }
  return triangles;
}

// libpng's simplified API is not used: its gamma correction would distort the
// heights.
absl::StatusOr<Heightmap> ParsePngHeightmap(absl::string_view bytes) {
  PngSource source{bytes};
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, OnPngError,
                             [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
  const absl::Cleanup release = [&] {
    png_destroy_read_struct(&png, &info, nullptr);
  };
  if (info == nullptr) return absl::ResourceExhaustedError("out of memory");
  png_set_read_fn(png, &source, ReadPngBytes);
  AIRLANE_RETURN_IF_ERROR(TryPng(png, [&] { png_read_info(png, info); }));
  if ((png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR) != 0) {
    return absl::InvalidArgumentError(
        "a heightmap must be grey, and this is in colour; export it as 16-bit "
        "greyscale");
  }

  AIRLANE_ASSIGN_OR_RETURN(Heightmap map,
                           BlankHeightmap(png_get_image_width(png, info),
                                          png_get_image_height(png, info)));
  std::vector<png_bytep> rows(map.rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i] = reinterpret_cast<png_bytep>(&map.samples[i * map.columns]);
  }
  AIRLANE_RETURN_IF_ERROR(TryPng(png, [&] {
    png_set_expand_16(png);
    png_set_strip_alpha(png);
    png_set_swap(png);
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    png_read_image(png, rows.data());
  }));
  return map;
}

absl::StatusOr<Heightmap> ParseRawHeightmap(absl::string_view bytes,
                                            const HeightmapLayout& layout) {
  const double count = static_cast<double>(bytes.size()) / 2;
  const double side = std::round(std::sqrt(count));
  const auto [columns, rows] = layout.raw_size.value_or(std::array{side, side});
  if (columns * rows != count) {
    return absl::InvalidArgumentError(absl::StrCat(
        "its ", bytes.size(), " bytes are not ",
        layout.raw_size ? absl::StrCat(columns, " by ", rows) : "a square of",
        " 16-bit samples",
        layout.raw_size
            ? ""
            : "; give its size with --raw-size, or raw_size in a scene"));
  }
  AIRLANE_ASSIGN_OR_RETURN(Heightmap map, BlankHeightmap(columns, rows));
  ByteReader in(bytes);
  for (uint16_t& sample : map.samples) {
    sample = in.Get<uint16_t>();
    if (layout.big_endian) sample = std::rotl(sample, 8);  // Swaps its bytes.
  }
  return map;
}

}  // namespace airlane
