#include "client/import/fbx_file.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/import/assimp_model.h"
#include "client/import/text_rows.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

size_t CountValues(absl::string_view list) {
  list = absl::StripAsciiWhitespace(list);
  const auto commas =
      static_cast<size_t>(std::count(list.begin(), list.end(), ','));
  return list.empty() || list.back() == ',' ? commas : commas + 1;
}

absl::Status CheckCounts(absl::string_view text) {
  for (TextRows rows(text); rows.Next();) {
    size_t expected = 0;
    size_t found = 0;
    if (rows.word(0) == "Vertices:" && rows.size() == 3 &&
        absl::SimpleAtoi(rows.word(1).substr(1), &expected)) {
      found = CountValues(rows.unread().substr(0, rows.unread().find('}')));
    } else if (rows.word(0) == "P:" &&
               absl::StartsWith(rows.Rest(1), "\"Lcl ")) {
      expected = 3;
      const std::string row = rows.Rest(0);
      found = CountValues(row.substr(row.rfind('"'))) - 1;
    }
    if (found > expected && expected > 0) {
      return rows.Error(absl::StrCat("expected ", expected,
                                     " numbers, such as 1.5, but there are ",
                                     found));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Model> ParseFbxFile(absl::string_view bytes) {
  if (!absl::StartsWith(bytes, "Kaydara FBX Binary")) {
    AIRLANE_RETURN_IF_ERROR(CheckIsText(bytes));
    AIRLANE_RETURN_IF_ERROR(CheckCounts(bytes));
  }
  return ReadWithAssimp(WithoutByteOrderMark(bytes), "fbx");
}

}  // namespace airlane
