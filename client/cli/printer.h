#pragma once

#include <chrono>
#include <memory>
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
  size_t most_regions;  // To list, of each layer.
};

struct AnsweredQuery {
  std::optional<size_t> row;  // Of a file.
  const absl::StatusOr<SpatialAnswer>& answer;
  uint64_t revision;
  std::optional<std::chrono::nanoseconds> time{};  // Known with no server only.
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

  // The mean over the first setting's, where both are complete, or else 0.
  double length_ratio = 0;
};

inline double Micros(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

// Writes the results of commands to standard output.
class Printer {
 public:
  virtual ~Printer() = default;

  virtual void Show(const PartReport& part) const = 0;
  virtual void Show(const BakeReport& bake) const = 0;
  virtual void Show(const Inspection& inspection) const = 0;
  virtual void Show(const Volume& volume) const = 0;
  virtual void CancelledBake(const std::string& name) const = 0;
  virtual void Show(const MapInfo& map) const = 0;
  virtual void DeletedMap(const std::string& name) const = 0;
  virtual void Show(const WorldInfo& world) const = 0;
  virtual void DeletedWorld(const std::string& id,
                            const Revision& revision) const = 0;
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
  virtual void Wrote(const std::string& file, size_t bytes) const = 0;
  virtual void Kept(const std::string& kind, const std::string& name) const = 0;
  virtual void Viewing(const std::string& url) const = 0;
};

// For people. Its wording may change.
std::unique_ptr<Printer> MakeTextPrinter();

// For programs: one object a line. Its keys are kept from release to release.
std::unique_ptr<Printer> MakeJsonPrinter();

}  // namespace airlane
