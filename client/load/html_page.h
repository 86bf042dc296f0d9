// A page of sections side by side, which has no script and loads nothing.
// Titles and bodies are HTML.
#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace airlane {

std::string HtmlSection(absl::string_view title, absl::string_view body);
std::string HtmlPage(absl::string_view title, absl::string_view sections);

}  // namespace airlane
