#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include "engine/search/path.h"

namespace airlane {

template <typename Work>
double MicrosOf(Work work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(
             std::chrono::steady_clock::now() - began)
      .count();
}

inline double MicrosOf(const Path& path) {
  return std::chrono::duration<double, std::micro>(path.search_time).count();
}

inline double Percentile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return values[static_cast<size_t>(share *
                                    static_cast<double>(values.size() - 1))];
}

struct Mean {
  void Add(double sample) {
    sum += sample;
    ++count;
  }
  double value() const { return sum / count; }

  double sum = 0;
  double count = 0;
};

}  // namespace airlane
