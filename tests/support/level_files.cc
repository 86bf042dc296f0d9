#include "tests/support/level_files.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

std::string Rows(absl::string_view keyword, const Triangle& triangle) {
  std::string rows;
  for (const Vec3& p : triangle.corners) {
    absl::StrAppendFormat(&rows, "%s%.1f %.1f %.1f\n", keyword, p.x, p.y, p.z);
  }
  return rows;
}

void PutFloats(const Triangle& triangle, ByteWriter& out) {
  for (const Vec3& corner : triangle.corners) out.Put(glm::vec3(corner));
}

std::string PlyHeader(absl::string_view format) {
  return absl::StrFormat(
      "ply\nformat %s 1.0\ncomment two triangles\nelement vertex 6\nproperty "
      "float x\nproperty float y\n"
      "property float z\nelement face 2\nproperty list int int "
      "vertex_indices\nend_header\n",
      format);
}

// Each property is a type letter and its bytes.
struct FbxNode {
  std::string name;
  std::vector<std::string> properties;
  std::vector<FbxNode> children{};
};

template <typename... Parts>
std::string Bytes(const Parts&... parts) {
  ByteWriter out;
  (out.Put(parts), ...);
  return out.bytes();
}

std::string FbxString(const std::string& text) {
  return Bytes('S', static_cast<uint32_t>(text.size())) + text;
}

template <typename T>
std::string FbxArray(char type, uint32_t count, const T& values) {
  return Bytes(type, count, uint32_t{0}, static_cast<uint32_t>(sizeof(values)),
               values);
}

// A node starts with the offset of its end, and a list of nodes ends with
// zeros.
void AppendFbx(const std::vector<FbxNode>& nodes, std::string& file) {
  for (const FbxNode& node : nodes) {
    const size_t begin = file.size();
    const std::string properties = absl::StrJoin(node.properties, "");
    file += Bytes(uint32_t{0}, static_cast<uint32_t>(node.properties.size()),
                  static_cast<uint32_t>(properties.size()),
                  static_cast<uint8_t>(node.name.size())) +
            node.name + properties;
    if (!node.children.empty()) AppendFbx(node.children, file);
    file.replace(begin, sizeof(uint32_t),
                 Bytes(static_cast<uint32_t>(file.size())));
  }
  file.append(13, '\0');
}

}  // namespace

std::string FbxBinary() {
  const auto id = [](int64_t number) { return Bytes('L', number); };
  const auto object = [&](int64_t number, const std::string& kind,
                          std::vector<FbxNode> contents) {
    return FbxNode{kind,
                   {id(number), FbxString("Level" + Bytes('\0', '\1') + kind),
                    FbxString("Mesh")},
                   std::move(contents)};
  };
  const FbxNode geometry =
      object(1, "Geometry",
             {{"Vertices", {FbxArray('d', 18, std::array{kWall, kLake})}},
              {"PolygonVertexIndex",
               {FbxArray('i', 6, std::array{0, 1, ~2, 3, 4, ~5})}}});
  std::string file = "Kaydara FBX Binary  " + Bytes('\0', '\x1a', '\0', 7400);
  AppendFbx({{"FBXHeaderExtension", {}, {{"FBXVersion", {Bytes('I', 7400)}}}},
             {"Objects",
              {},
              {geometry, object(2, "Model", {{"Version", {Bytes('I', 232)}}})}},
             {"Connections",
              {},
              {{"C", {FbxString("OO"), id(2), id(0)}},
               {"C", {FbxString("OO"), id(1), id(2)}}}}},
            file);
  return file;
}

std::string ObjText() {
  return "mtllib missing.mtl\no Wall\nusemtl stone\n" + Rows("v ", kWall) +
         "f 1 2 3\no Lake\ng fluids\n" + Rows("v ", kLake) + "f 4 5 6\n";
}

std::string StlText() {
  const auto solid = [](const char* name, const Triangle& triangle) {
    return absl::StrFormat(
        "solid %s\nfacet normal 0 0 0\nouter "
        "loop\n%sendloop\nendfacet\nendsolid %s\n",
        name, Rows("vertex ", triangle), name);
  };
  return solid("Wall", kWall) + solid("Lake", kLake);
}

std::string StlBinary() {
  ByteWriter out;
  out.PutBytes(absl::StrFormat("%-80s", "solid, though it is not text"));
  out.Put<uint32_t>(2);
  for (const Triangle& triangle : {kWall, kLake}) {
    out.Put(glm::vec3(0));
    PutFloats(triangle, out);
    out.Put<uint16_t>(0);
  }
  return out.bytes();
}

std::string PlyText() {
  return PlyHeader("ascii") + Rows("", kWall) + Rows("", kLake) +
         "3 0 1 2\n3 3 4 5\n";
}

std::string PlyBinary(bool big_endian) {
  ByteWriter out;
  PutFloats(kWall, out);
  PutFloats(kLake, out);
  out.Put(std::array<int32_t, 8>{3, 0, 1, 2, 3, 3, 4, 5});
  for (auto word = out.bytes().begin(); big_endian && word != out.bytes().end();
       word += 4) {
    std::reverse(word, word + 4);
  }
  return PlyHeader(big_endian ? "binary_big_endian" : "binary_little_endian") +
         out.bytes();
}

nlohmann::json GltfJson() {
  return nlohmann::json::parse(R"({
    "asset": {"version": "2.0"},
    "extensionsUsed": ["KHR_texture_basisu"],
    "extensionsRequired": ["KHR_texture_basisu"],
    "scene": 0,
    "scenes": [{"nodes": [0]}],
    "nodes": [
      {"name": "Wall", "mesh": 0, "translation": [1, 2, 3], "scale": [2, 2, 2], "children": [1]},
      {"name": "Lake", "mesh": 0, "extras": {"layer": "fluids"},
       "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
    "materials": [{"name": "stone", "normalTexture": {"index": 0}}],
    "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
    "images": [{"uri": "missing.ktx2"}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
      {"bufferView": 0, "byteOffset": 36, "componentType": 5125, "type": "SCALAR", "count": 3}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}],
    "buffers": [{"byteLength": 48}]
  })");
}

std::string GltfBuffer() {
  ByteWriter out;
  PutFloats({{Vec3(0), Vec3(2, 0, 0), Vec3(0, 3, 0.5)}}, out);
  out.Put(std::array<uint32_t, 3>{0, 1, 2});
  return out.bytes();
}

std::string FbxText() {
  return R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXHeaderVersion: 1003
  FBXVersion: 7400
}
GlobalSettings:  {
  Version: 1000
  Properties70:  {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects:  {
  Geometry: 1, "Geometry::Shape", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,200,0,0,0,-50,300
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::Wall", "Mesh" {
    Version: 232
    Properties70:  {
      P: "Lcl Translation", "Lcl Translation", "", "A",100,-300,200
      P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2
    }
  }
  Model: 3, "Model::Lake", "Mesh" {
    Version: 232
    Properties70:  {
      P: "Lcl Translation", "Lcl Translation", "", "A",500,0,0
      P: "layer", "KString", "", "U", "fluids"
    }
  }
}
Connections:  {
  C: "OO",2,0
  C: "OO",3,2
  C: "OO",1,2
  C: "OO",1,3
}
)";
}

std::string ColladaText() {
  return R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
  <library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
    <diffuse><texture texture="missing" texcoord="uv"/></diffuse>
  </lambert></technique></profile_COMMON></effect></library_effects>
  <library_materials>
    <material id="a" name="water"><instance_effect url="#e"/></material>
  </library_materials>
  <library_geometries><geometry id="shape"><mesh>
    <source id="points">
      <float_array id="numbers" count="9">0 0 0
        200.0 0 0 <!-- the top --> 0 -50 300</float_array>
      <technique_common><accessor source="#numbers" count="3" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
      </accessor></technique_common>
    </source>
    <vertices id="corners"><input semantic="POSITION" source="#points"/></vertices>
    <triangles count="1"><input semantic="VERTEX" source="#corners" offset="0"/><p>0 1 2</p></triangles>
  </mesh></geometry></library_geometries>
  <library_nodes>
    <node id="lake" name="Lake" layer="fluids">
      <translate>500 0 0</translate><instance_geometry url="#shape"/>
    </node>
  </library_nodes>
  <library_visual_scenes><visual_scene id="scene">
    <node name="Wall">
      <translate>100 -300 200</translate><scale>2 2 2</scale>
      <instance_geometry url="#shape"/><instance_node url="#lake"/>
    </node>
  </visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
)";
}

}  // namespace airlane
