#pragma once

#include <filesystem>
#include <string>

namespace lilliput::test {

struct Outcome {
  int status;
  std::string out, err;
};

/// An empty folder that goes when the test ends, and a way to run programs in it.
class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  const std::filesystem::path& path() const { return folder_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const {
    return folder_ / name;
  }

  std::filesystem::path write(const std::string& name, const std::string& contents) const;
  std::string read(const std::string& name) const;

  /// Runs `PREFIX lilliput ARGUMENTS` in a shell here. The prefix sets variables or names a
  /// launcher.
  Outcome lilliput(const std::string& arguments, const std::string& prefix = "") const;

 private:
  std::filesystem::path folder_;
};

/// The prefix that runs a program on this many ranks, of one thread each.
std::string on_ranks(int count);

/// Where the programs lie.
std::filesystem::path build_folder();

/// A stored file, by its path below tests/.
std::filesystem::path fixture(const std::string& name);

}  // namespace lilliput::test
