// What the benchmark measures a level with.
#pragma once

#include <benchmark/benchmark.h>

#include <memory>
#include <span>
#include <vector>

#include "client/import/query_file.h"
#include "engine/bake/bake.h"
#include "engine/search/path.h"

namespace airlane {

struct Subject {
  Level level;
  BakeOptions options;
  std::vector<Query> queries;
};

// A subject once it is baked and searched.
struct Trial {
  const Subject& subject;
  std::shared_ptr<const Map> map;
  std::vector<Path> paths;  // The plain answers to the queries.
  benchmark::UserCounters& figures;
};

}  // namespace airlane
