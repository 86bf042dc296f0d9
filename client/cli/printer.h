// The results that commands produce, and the interface that prints them as text
// or as JSON.
#pragma once

#include <chrono>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "client/import/level_file.h"
#include "client/inspect/layer_summary.h"
#include "client/load/load_report.h"
#include "engine/bake/map.h"
#include "engine/flight/route.h"
#include "engine/runtime/replies.h"
#include "engine/search/path.h"
#include "engine/spatial/queries.h"
#include "engine/world/edit.h"

namespace airlane {

using Json = nlohmann::ordered_json;

// A shape as both printers show it.
struct ShapeOutput {
  const char* kind;  // The first word of the text, and the key of the JSON.
  std::string text;
  Json json;
};
ShapeOutput OutputOf(const Shape& shape);

struct BakeReport {
  const Map& map;
  std::chrono::duration<double> time;
  std::string file;
  size_t file_bytes;
  size_t degenerate_triangles;
  std::vector<std::string> warnings;
};

struct Inspection {
  const Map& map;
  std::vector<LayerSummary> layers;
  size_t most_regions;  // How many regions to list for each layer.
};

struct AnsweredQuery {
  std::optional<size_t> row;  // Set if the query came from a file.
  const absl::StatusOr<SpatialAnswer>& answer;
  uint64_t revision;
  // The query's run time, which is known only if no server is used.
  std::optional<std::chrono::nanoseconds> time{};
};

// One row of `compare`.
struct SettingResult {
  std::string setting;
  double cells = 0;  // In the whole graph.
  size_t queries = 0;
  size_t complete = 0;
  double expansions = 0;  // These two are means over all the queries.
  double micros = 0;
  double length = 0;  // The mean over those that are complete.

  // The mean ratio of a path's length to its length under the first setting,
  // over the queries that are complete under both. 0 if there are none.
  double length_ratio = 0;
};

inline double Micros(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

// Writes the results of commands to standard output.
class Printer {
 public:
  virtual ~Printer() = default;

  // Prints a short message: `text` as one line, or else `json`.
  virtual void Say(const std::string& text, const Json& json) const = 0;

  virtual void Show(const PartReport& part) const = 0;
  virtual void Show(const BakeReport& bake) const = 0;
  virtual void Show(const Inspection& inspection) const = 0;
  virtual void Show(const Volume& volume) const = 0;
  virtual void Show(const MapInfo& map) const = 0;
  virtual void Show(const WorldInfo& world) const = 0;
  virtual void Show(const Stamped<EditResult>& edit) const = 0;
  virtual void Show(const AddObstacle& obstacle,
                    const Revision& revision) const = 0;
  virtual void Show(const SetBody& body, const Revision& revision) const = 0;
  virtual void Show(const AddZone& zone, const Revision& revision) const = 0;
  virtual void Show(const RegisterShape& shape,
                    const Revision& revision) const = 0;
  virtual void Show(const std::optional<Blockage>& blockage,
                    const Revision& revision) const = 0;
  virtual void Show(const Path& path) const = 0;
  virtual void ShowRow(size_t row, const Path& path) const = 0;
  virtual void Show(const AnsweredQuery& answered) const = 0;
  virtual void Show(const std::vector<SettingResult>& comparison) const = 0;
  virtual void Show(const LoadReport& report) const = 0;
};

// For people. Its wording may change.
std::unique_ptr<Printer> MakeTextPrinter();

// For programs: one object a line. Its keys are kept from release to release.
std::unique_ptr<Printer> MakeJsonPrinter();

}  // namespace airlane
