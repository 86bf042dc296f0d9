// The tokenizer that the readers of text formats share.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/geometry/vec.h"

namespace airlane {

// Reads a text file as rows of words. It forgives what editors and exporters
// do: a byte-order mark, any line ending, tabs, blank lines and # comments.
//
//   for (TextRows rows(text); rows.Next();) Use(rows.word(0));
class TextRows {
 public:
  // `text` must outlive the reader.
  explicit TextRows(absl::string_view text);

  // Moves to the next row that has a word. False at the end.
  bool Next();

  size_t size() const { return words_.size(); }
  absl::string_view word(size_t index) const { return words_[index]; }

  absl::string_view line() const { return line_; }  // With any comment.

  // The words from `first` on, joined by single spaces.
  std::string Rest(size_t first) const;

  // The text after the current line.
  absl::string_view unread() const { return left_; }

  // Parses three words, from `first` on, as coordinates within
  // limits::kMagnitude.
  absl::StatusOr<Vec3> Point(size_t first) const;

  // Both fail if the row has no such word, or it is not such a number.
  absl::StatusOr<double> Number(size_t index) const;  // Finite.
  absl::StatusOr<int> Integer(size_t index) const;

  // INVALID_ARGUMENT that names the present line and quotes its start.
  absl::Status Error(absl::string_view problem) const;

 private:
  absl::string_view left_;
  absl::string_view line_;
  size_t line_number_ = 0;
  std::vector<absl::string_view> words_;
};

// Strips a UTF-8 byte-order mark, if there is one.
absl::string_view WithoutByteOrderMark(absl::string_view text);

// Refuses UTF-16 and binary files, which would otherwise read as nonsense.
absl::Status CheckIsText(absl::string_view text);

// Strips a comment, which starts at `#`. A spreadsheet's error value, such as
// `#N/A`, does not start one.
absl::string_view WithoutComment(absl::string_view line);

}  // namespace airlane
