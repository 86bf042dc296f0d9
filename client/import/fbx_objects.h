// Lists the objects of an FBX. assimp leaves out some kinds without a word.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace airlane {

struct FbxObject {
  std::string record;  // Such as "Model" or "Deformer".
  std::string name;
  std::string kind;  // Such as "Mesh", "NurbsSurface" or "BlendShapeChannel".
  double deform_percent = 0;
};

bool IsBinaryFbx(absl::string_view bytes);

// Of a damaged file, those before the damage.
std::vector<FbxObject> ListFbxObjects(absl::string_view bytes);

}  // namespace airlane
