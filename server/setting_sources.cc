#include "server/setting_sources.h"

#include <toml++/toml.h>
#include <unistd.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

bool IsSetting(const CLI::App& app, const std::string& name) {
  return name != "help" && name != "version" &&
         app.get_option_no_throw("--" + name) != nullptr;
}

}  // namespace

Words EnvironmentWords(const CLI::App& app, Words& strays) {
  Words words;
  for (char** each = environ; *each != nullptr; ++each) {
    const auto [variable, value] = std::pair<std::string, std::string>(
        absl::StrSplit(*each, absl::MaxSplits('=', 1)));
    absl::string_view rest = variable;
    if (!absl::ConsumePrefix(&rest, "AIRLANE_SERVER_") || value.empty()) {
      continue;
    }
    const std::string name =
        absl::AsciiStrToLower(absl::StrReplaceAll(rest, {{"_", "-"}}));
    if (IsSetting(app, name)) {
      words.push_back(absl::StrCat("--", name, "=", value));
    } else {
      strays.push_back(variable);
    }
  }
  return words;
}

Words FileWords(const CLI::App& app, const std::string& path) {
  const auto fail = [&](const toml::source_region& where,
                        absl::string_view why) {
    throw CLI::FileError(absl::StrCat(path, ":", where.begin.line, ": ", why));
  };
  const absl::StatusOr<std::string> text = ReadFile(path);
  if (!text.ok()) throw CLI::FileError(std::string(text.status().message()));
  toml::table table;
  try {
    table = toml::parse(*text);
  } catch (const toml::parse_error& error) {
    fail(error.source(), std::string(error.description()));
  }
  Words words;
  for (const auto& [key, node] : table) {
    const std::string name(key.str());
    if (name == "config" || !IsSetting(app, name)) {
      fail(node.source(), "there is no setting " + name);
    }
    const std::string value =
        node.is_boolean()   ? (node.ref<bool>() ? "true" : "false")
        : node.is_integer() ? std::to_string(node.ref<int64_t>())
                            : node.value_or(std::string());
    if (value.empty()) {
      fail(node.source(),
           name + " must be some text, a whole number, true or false");
    }
    words.push_back(absl::StrCat("--", name, "=", value));
  }
  return words;
}

}  // namespace airlane
