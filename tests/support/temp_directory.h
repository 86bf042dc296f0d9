#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

namespace airlane {

class TempDirectory {
 public:
  TempDirectory() {
    do {
      path_ = (std::filesystem::temp_directory_path() /
               ("airlane-" + std::to_string(std::random_device()())))
                  .generic_string();
    } while (!std::filesystem::create_directory(path_));
  }
  TempDirectory(const TempDirectory&) = delete;
  TempDirectory& operator=(const TempDirectory&) = delete;
  ~TempDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const {
    return path_ + "/" + name;
  }

  // Returns the file's path.
  std::string Write(const std::string& name,
                    const std::string& contents) const {
    std::ofstream(*this / name, std::ios::binary) << contents;
    return *this / name;
  }

 private:
  std::string path_;
};

}  // namespace airlane
