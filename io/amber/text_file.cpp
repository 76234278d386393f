#include "io/amber/text_file.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace lilliput::io::amber {

TextFile::TextFile(std::string path)
    : path_(std::move(path)),
      file_(path_ == "stdout" ? stdout : std::fopen(path_.c_str(), "a"),
            [](std::FILE* file) { return file == stdout ? 0 : std::fclose(file); }) {
  if (!file_) fail();
  is_new_ = std::ftell(file_.get()) <= 0;
}

void TextFile::add(std::string_view text) {
  const std::size_t written = std::fwrite(text.data(), 1, text.size(), file_.get());
  if (written != text.size() || std::fflush(file_.get()) != 0) fail();
}

void TextFile::fail() const {
  throw RunError{path_, "writing failed: " + std::generic_category().message(errno),
                 "free some space or quota, or write elsewhere"};
}

}  // namespace lilliput::io::amber
