#include "client/import/voxel_file.h"

#include "absl/strings/str_cat.h"
#include "client/import/text_rows.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// Reads the row's last three words, which start at `first`.
absl::StatusOr<Voxel> ReadVoxel(const TextRows& rows, size_t first) {
  if (rows.size() != first + 3) {
    return rows.Error("expected three whole numbers");
  }
  Voxel voxel(0);
  for (int axis = 0; axis < 3; ++axis) {
    AIRLANE_ASSIGN_OR_RETURN(voxel[axis],
                             rows.Integer(first + static_cast<size_t>(axis)));
  }
  return voxel;
}

}  // namespace

absl::StatusOr<VoxelModel> ParseVoxelFile(absl::string_view text) {
  AIRLANE_RETURN_IF_ERROR(CheckIsText(text));
  TextRows rows(text);
  if (!rows.Next()) return absl::InvalidArgumentError("the file is empty");
  VoxelModel model;
  model.lists_free_cells = rows.word(0) == "rev_voxel";
  if (rows.word(0) != "voxel" && !model.lists_free_cells) {
    return rows.Error("expected the header `voxel X Y Z`");
  }
  AIRLANE_ASSIGN_OR_RETURN(model.size, ReadVoxel(rows, 1));
  if (MinComponent(model.size) < 1 ||
      MaxComponent(model.size) > limits::kVoxelsPerAxis) {
    return rows.Error(
        absl::StrCat("each size must be from 1 to ", limits::kVoxelsPerAxis));
  }
  while (rows.Next()) {
    AIRLANE_ASSIGN_OR_RETURN(const Voxel cell, ReadVoxel(rows, 0));
    if (MinComponent(cell) < 0 || MinComponent(model.size - cell) < 1) {
      return rows.Error("the voxel lies outside the size in the header");
    }
    model.List(cell);
  }
  return model;
}

}  // namespace airlane
