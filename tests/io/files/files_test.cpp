#include <catch2/catch.hpp>

#include "core/error.hpp"
#include "io/files/input_file.hpp"
#include "io/files/staged_file.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io {
namespace {

namespace fs = std::filesystem;

constexpr SizeLimit small{1, "a test"};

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
    CHECK(sandbox.read("result") == "old");
    if (commits) staged.commit();
  }
  CHECK(sandbox.read("result") == (commits ? "new" : "old"));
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
  CHECK_THROWS_WITH(read_file(sandbox / "absent", small),
                    Catch::Contains("absent: error: cannot read"));
  CHECK_THROWS_AS(read_file(sandbox.path(), small), InputError);
  CHECK_THROWS_AS(require_writable(sandbox / "absent/file"), InputError);
  CHECK_THROWS_AS(require_writable(sandbox.path()), InputError);
  CHECK(count_files(sandbox) == 0);
}

TEST_CASE("A file is read whole up to its limit, and refused past it", "[files]") {
  const test::Sandbox sandbox;
  const std::string full(1 << 20, 'x');
  CHECK(read_file(sandbox.write("empty", ""), small).empty());
  CHECK(read_file(sandbox.write("full", full), small) == full);
  for (const fs::path& path : {sandbox.write("over", full + "x"), fs::path("/dev/zero")}) {
    CHECK_THROWS_WITH(read_file(path, small), Catch::Contains("over 1 MiB, too large for a test"));
  }
}

}  // namespace
}  // namespace lilliput::io
