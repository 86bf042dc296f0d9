#include "client/load/html_page.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"

namespace airlane {
namespace {

constexpr absl::string_view kPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'">
<title>$0</title>
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { max-width: 1200px; margin: 2em auto; padding: 0 1em }
main { display: grid; gap: 1em 3em;
       grid-template-columns: repeat(auto-fit, minmax(min(28em, 100%), 1fr)) }
h2 { font-size: 1.1em; border-bottom: 1px solid #8884 }
th { text-align: left; font-weight: normal; opacity: .7; padding-right: 2em }
td { overflow-wrap: anywhere }
</style>
<h1>$0</h1>
<main>
$1</main>
</html>
)";

}  // namespace

std::string HtmlSection(absl::string_view title, absl::string_view body) {
  return absl::StrCat("<section><h2>", title, "</h2>", body, "</section>\n");
}

std::string HtmlPage(absl::string_view title, absl::string_view sections) {
  return absl::Substitute(kPage, title, sections);
}

}  // namespace airlane
