#include <catch2/catch.hpp>

#include "core/error.hpp"
#include "io/files/input_file.hpp"
#include "io/files/staged_file.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

long count_files(const test::Sandbox& sandbox) {
  return std::distance(fs::directory_iterator(sandbox.path()), fs::directory_iterator());
}

TEST_CASE("A staged file replaces its target only when committed", "[files]") {
  const test::Sandbox sandbox;
  const fs::path target = sandbox.write("result", "old");
  const bool commits = GENERATE(false, true);
  {
    StagedFile staged(target);
    std::ofstream(staged.path()) << "new";
    CHECK(read_file(target) == "old");
    if (commits) staged.commit();
  }
  CHECK(read_file(target) == (commits ? "new" : "old"));
  CHECK(count_files(sandbox) == 1);
}

TEST_CASE("Writing goes through a link and keeps it", "[files]") {
  const test::Sandbox sandbox;
  fs::create_symlink("real", sandbox / "link");
  write_file(sandbox / "link", std::string("a\0b", 3));
  CHECK(fs::is_symlink(sandbox / "link"));
  CHECK(sandbox.read("real") == std::string("a\0b", 3));
  CHECK(same_file(sandbox / "link", sandbox / "real"));
  CHECK(same_file(sandbox / "new", sandbox / "./new"));
  CHECK_FALSE(same_file(sandbox / "new", sandbox / "real"));
}

TEST_CASE("Files that cannot be used are bad input, with the reason", "[files]") {
  const test::Sandbox sandbox;
  CHECK_THROWS_WITH(read_file(sandbox / "absent"), Catch::Contains("absent: error: cannot read"));
  CHECK_THROWS_AS(read_file(sandbox.path()), InputError);
  CHECK_THROWS_AS(require_writable(sandbox / "absent/file"), InputError);
  CHECK_THROWS_AS(require_writable(sandbox.path()), InputError);
  CHECK(count_files(sandbox) == 0);
}

}  // namespace
}  // namespace lilliput::io
