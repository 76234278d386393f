#include "tests/support/sandbox.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace lilliput::test {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

}  // namespace

fs::path build_folder() { return fs::canonical("/proc/self/exe").parent_path(); }

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "lilliput-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = fs::path(name) / "work";
  fs::create_directory(folder_);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(folder_.parent_path(), ignored);
}

fs::path Sandbox::write(const std::string& name, const std::string& contents) const {
  std::ofstream(folder_ / name, std::ios::binary) << contents;
  return folder_ / name;
}

std::string Sandbox::read(const std::string& name) const {
  const std::ifstream file(folder_ / name, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + name);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

Outcome Sandbox::lilliput(const std::string& arguments, const std::string& prefix) const {
  const std::string command = fmt::format(
      "cd '{}' && {} {} '{}' {} >../out 2>../err", folder_.string(), prefix,
      variable("LILLIPUT_TEST_EMULATOR", ""), (build_folder() / "lilliput").string(), arguments);
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

// Open MPI leaks memory of its own.
std::string on_ranks(int count) {
  return fmt::format(
      "ASAN_OPTIONS=detect_leaks=0 OMP_NUM_THREADS=1 mpirun --allow-run-as-root --oversubscribe "
      "--bind-to none -n {}",
      count);
}

fs::path fixture(const std::string& name) {
  return fs::path(variable("LILLIPUT_TEST_DATA", build_folder() / "../../tests")) / name;
}

}  // namespace lilliput::test
