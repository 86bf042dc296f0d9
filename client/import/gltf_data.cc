#include "client/import/gltf_data.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/import/level_limits.h"
#include "engine/base/status_macros.h"
#include "engine/format/bytes.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

using Json = nlohmann::json;

struct ComponentType {
  size_t bytes;
  double most;  // What a normalized 1 is stored as.
  double (*read)(ByteReader&);
};

template <typename T>
ComponentType TypeOf(double most) {
  return {sizeof(T), most,
          [](ByteReader& in) { return static_cast<double>(in.Get<T>()); }};
}

// Null if glTF has no such type.
const ComponentType* FindType(int code) {
  static const auto& types = *new std::map<int, ComponentType>{
      {5120, TypeOf<int8_t>(127)},     {5121, TypeOf<uint8_t>(255)},
      {5122, TypeOf<int16_t>(32'767)}, {5123, TypeOf<uint16_t>(65'535)},
      {5125, TypeOf<uint32_t>(1)},     {5126, TypeOf<float>(1)}};
  const auto found = types.find(code);
  return found == types.end() ? nullptr : &found->second;
}

std::string PercentDecoded(absl::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    const auto is_digit = [&](size_t at) {
      return at < uri.size() &&
             absl::ascii_isxdigit(static_cast<unsigned char>(uri[at]));
    };
    if (uri[i] == '%' && is_digit(i + 1) && is_digit(i + 2)) {
      text += absl::HexStringToBytes(uri.substr(i + 1, 2));
      i += 2;
    } else {
      text += uri[i];
    }
  }
  return text;
}

absl::StatusOr<std::string> Fetch(const std::string& uri,
                                  const std::filesystem::path& folder) {
  if (absl::StartsWith(uri, "data:")) {
    std::string bytes;
    if (absl::Base64Unescape(absl::string_view(uri).substr(uri.find(',') + 1),
                             &bytes)) {
      return bytes;
    }
    return absl::InvalidArgumentError("its embedded buffer is not base64");
  }
  // Some exporters leave a name's percent signs unescaped.
  for (const auto& path : {folder / PercentDecoded(uri), folder / uri}) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored)) return ReadFile(path);
  }
  return absl::NotFoundError(absl::StrCat(
      "its buffer ", (folder / PercentDecoded(uri)).string(), " is missing"));
}

absl::StatusOr<std::string> DecodeMeshopt(const Json& meshopt,
                                          absl::string_view packed) {
  constexpr size_t kBestRatio = 256;
  const size_t count = meshopt.at("count");
  const size_t stride = meshopt.at("byteStride");
  const std::string mode = meshopt.at("mode");
  const std::string filter = meshopt.value("filter", "NONE");
  absl::Status damaged = absl::InvalidArgumentError(
      "its meshopt compression is damaged, or of a newer kind; export it "
      "without");
  // meshoptimizer asserts these conditions, so they must be checked first.
  const bool has_sound_layout =
      mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0 &&
                                 (filter != "QUATERNION" || stride == 8)
                           : (stride == 2 || stride == 4) && filter == "NONE" &&
                                 (mode != "TRIANGLES" || count % 3 == 0);
  if (!has_sound_layout || count > kBestRatio * packed.size() / stride) {
    return damaged;
  }

  std::string bytes(count * stride, '\0');
  using Decode = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
  Decode decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(bytes.data(), count, stride,
             reinterpret_cast<const unsigned char*>(packed.data()),
             packed.size()) != 0) {
    return damaged;
  }
  if (filter == "QUATERNION") {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL") {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (filter != "NONE") {
    return damaged;  // Other filters are only for normals and colours.
  }
  return bytes;
}

}  // namespace

const Json* ExtensionIn(const Json& object, const char* name) {
  const auto all = object.find("extensions");
  return all != object.end() && all->contains(name) ? &all->at(name) : nullptr;
}

absl::StatusOr<Numbers> GltfData::Read(size_t accessor, size_t width) {
  const Json& json = file_.at("accessors").at(accessor);
  const std::string kind = width == 1    ? "SCALAR"
                           : width == 16 ? "MAT4"
                                         : absl::StrCat("VEC", width);
  if (json.at("type") != kind) {
    return absl::InvalidArgumentError(
        absl::StrCat("accessor ", accessor, " should be a ", kind));
  }
  const size_t count = json.at("count");
  const int type = json.at("componentType");
  AIRLANE_RETURN_IF_ERROR(CheckTriangleCount(static_cast<double>(count) / 3));
  Numbers numbers;
  if (json.contains("bufferView")) {
    AIRLANE_ASSIGN_OR_RETURN(numbers, ReadAt(json, type, count, width));
  }
  numbers.resize(count * width);

  if (json.contains("sparse")) {
    const Json& sparse = json["sparse"];
    const Json& where = sparse.at("indices");
    AIRLANE_ASSIGN_OR_RETURN(
        const Numbers indices,
        ReadAt(where, where.at("componentType"), sparse.at("count"), 1));
    AIRLANE_ASSIGN_OR_RETURN(
        const Numbers values,
        ReadAt(sparse.at("values"), type, indices.size(), width));
    for (size_t i = 0; i < indices.size(); ++i) {
      if (!(indices[i] >= 0 && indices[i] < static_cast<double>(count))) {
        return absl::InvalidArgumentError(
            "a sparse accessor names an element that does not exist");
      }
      std::copy_n(&values[i * width], width,
                  &numbers[static_cast<size_t>(indices[i]) * width]);
    }
  }
  if (const double divisor = DivisorOf(accessor); divisor != 1) {
    for (double& number : numbers) number = std::max(number / divisor, -1.0);
  }
  return numbers;
}

double GltfData::DivisorOf(size_t accessor) const {
  const Json& json = file_.at("accessors").at(accessor);
  const ComponentType* type = FindType(json.at("componentType"));
  return type != nullptr && json.value("normalized", false) ? type->most : 1;
}

absl::StatusOr<Numbers> GltfData::ReadAt(const Json& source, int type_code,
                                         size_t count, size_t width) {
  const ComponentType* type = FindType(type_code);
  if (type == nullptr) {
    return absl::InvalidArgumentError(
        absl::StrCat("glTF has no component type ", type_code));
  }
  const size_t view = source.at("bufferView");
  AIRLANE_ASSIGN_OR_RETURN(const absl::string_view bytes, View(view));
  const size_t size = type->bytes * width;
  const size_t stride =
      std::max(size, file_["bufferViews"][view].value("byteStride", size_t{0}));
  const size_t offset = source.value("byteOffset", size_t{0});
  if (count > 0 && (offset > bytes.size() || size > bytes.size() - offset ||
                    count - 1 > (bytes.size() - offset - size) / stride)) {
    return absl::InvalidArgumentError(
        "an accessor runs past the end of its buffer view");
  }
  Numbers numbers;
  numbers.reserve(count * width);
  for (size_t i = 0; i < count; ++i) {
    ByteReader in(bytes.substr(offset + i * stride));
    for (size_t n = 0; n < width; ++n) numbers.push_back(type->read(in));
  }
  return numbers;
}

absl::StatusOr<absl::string_view> GltfData::View(size_t index) {
  const Json& view = file_.at("bufferViews").at(index);
  const Json* meshopt = ExtensionIn(view, "EXT_meshopt_compression");
  if (meshopt == nullptr) {
    meshopt = ExtensionIn(view, "KHR_meshopt_compression");
  }
  if (meshopt == nullptr) return Slice(view);
  if (!decoded_views_.contains(index)) {
    AIRLANE_ASSIGN_OR_RETURN(const absl::string_view packed, Slice(*meshopt));
    AIRLANE_ASSIGN_OR_RETURN(std::string bytes,
                             DecodeMeshopt(*meshopt, packed));
    decoded_views_[index] = std::move(bytes);
  }
  return decoded_views_[index];
}

absl::StatusOr<absl::string_view> GltfData::Slice(const Json& view) {
  AIRLANE_ASSIGN_OR_RETURN(const absl::string_view buffer,
                           Buffer(view.at("buffer")));
  const size_t offset = view.value("byteOffset", size_t{0});
  const size_t length = view.at("byteLength");
  if (offset > buffer.size() || length > buffer.size() - offset) {
    return absl::InvalidArgumentError("its buffer is cut short");
  }
  return buffer.substr(offset, length);
}

absl::StatusOr<absl::string_view> GltfData::Buffer(size_t index) {
  const Json& buffer = file_.at("buffers").at(index);
  if (!buffer.contains("uri")) {
    return index == 0 ? binary_ : absl::string_view();
  }
  if (!buffers_.contains(index)) {
    AIRLANE_ASSIGN_OR_RETURN(std::string bytes, Fetch(buffer["uri"], folder_));
    buffers_[index] = std::move(bytes);
  }
  return buffers_[index];
}

}  // namespace airlane
