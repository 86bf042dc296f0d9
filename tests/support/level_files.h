// One small level in each mesh format: two triangles of one shape, called
// "Wall" and "Lake". In metres with y up, the first is kWall, and the second
// lies 10 along x.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "engine/geometry/triangle.h"

namespace airlane {

inline constexpr Triangle kWall{{Vec3(1, 2, 3), Vec3(5, 2, 3), Vec3(1, 8, 4)}};
inline constexpr Triangle kLake{
    {Vec3(11, 2, 3), Vec3(15, 2, 3), Vec3(11, 8, 4)}};

std::string ObjText();
std::string StlText();
std::string StlBinary();
std::string PlyText();
std::string PlyBinary(bool big_endian);
std::string FbxBinary();  // It declares no unit, which means centimetres.

// These instance one mesh. The lake is a child of the wall, and is in the layer
// "fluids".
nlohmann::json GltfJson();  // Its buffer is GltfBuffer(), and has no URI yet.
std::string GltfBuffer();
std::string FbxText();      // In centimetres with z up, as Unreal writes it.
std::string ColladaText();  // In centimetres with z up.

}  // namespace airlane
