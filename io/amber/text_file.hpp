// A text file that grows during a run.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace lilliput::io::amber {

/// Holds all that was added as soon as `add` returns. Throws RunError.
class TextFile {
 public:
  /// Keeps what is there. "stdout" names the standard output.
  explicit TextFile(std::string path);

  /// Whether nothing had been written before it was opened.
  [[nodiscard]] bool is_new() const { return is_new_; }
  void add(std::string_view text);

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  bool is_new_ = true;
};

}  // namespace lilliput::io::amber
