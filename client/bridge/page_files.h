#pragma once

#include <string_view>
#include <vector>

namespace airlane {

struct PageFile {
  std::string_view name;  // Such as "index.html".
  std::string_view bytes;
};

// The built page, which embed_page.cmake puts in the program. Empty if it was
// built without Node.js.
std::vector<PageFile> PageFiles();

}  // namespace airlane
