#include <algorithm>
#include <catch2/catch.hpp>
#include <numeric>

#include "core/error.hpp"
#include "core/runtime.hpp"
#include "core/stop_request.hpp"
#include "io/seismic/ledger.hpp"
#include "io/seismic/rounds.hpp"
#include "tests/support/sandbox.hpp"

namespace lilliput::io {
namespace {

using Shots = std::vector<std::int64_t>;

class Folder {
 public:
  Folder() {
    folder.claim();
    folder.begin([] {});
  }

  void write(const std::vector<Share>& shares, bool flushed = true) const {
    folder.write({shares.front(), shares.size() > 1}, shares, flushed, [](hdf5::Writer&) {});
  }

  /// Of the pieces that were not flushed, those of odd shots are damaged.
  [[nodiscard]] Shots recovered() const {
    auto contents =
        folder.recover(1000, [](const auto&, std::size_t shot) { return shot % 2 == 0; });
    const auto files = std::distance(std::filesystem::directory_iterator(folder.path()), {});
    CHECK(static_cast<std::size_t>(files) == 1 + contents.pieces.size());
    std::sort(contents.shots.begin(), contents.shots.end());
    return contents.shots;
  }

  test::Sandbox box;
  CheckpointFolder folder{box / "out", 7};
};

class IdleWork : public ShotWork {
 public:
  [[nodiscard]] bool output_is_finished() const override { return false; }
  [[nodiscard]] bool is_intact(const hdf5::Reader&, std::size_t) const override { return true; }
  Save run(std::size_t, const Worker&) override { return {}; }
  void write_output(const Group&, const Paths&) override {}
};

TEST_CASE_METHOD(Folder, "A shot counts once, and only with all of its shares", "[checkpoint]") {
  write({{0, 0, 1}});
  write({{1, 0, 1}, {0, 0, 1}});  // merged, and killed before it removed the first
  write({{2, 0, 2}});
  write({{2, 1, 2}});
  write({{3, 1, 2}});
  CHECK(recovered() == Shots{0, 1, 2});

  // A sum that must go for one shot's sake takes its other shots with it.
  write({{5, 0, 2}, {4, 0, 2}});
  write({{4, 1, 2}});
  CHECK(recovered() == Shots{0, 1, 2});
}

TEST_CASE_METHOD(Folder, "Pieces that a crash has torn are dropped", "[checkpoint]") {
  for (const std::int64_t shot : {0, 1, 2}) write({{shot, 0, 1}}, /*flushed=*/false);
  write({{3, 0, 1}});
  write({{1000, 0, 1}});
  box.write("out.checkpoint/shot-2-0.h5", std::string(2000, '\0'));
  box.write("out.checkpoint/shot-4-0.h5.part", "");
  CHECK(recovered() == Shots{0, 3});
}

TEST_CASE_METHOD(Folder, "A shot is saved before the next ends, and pieces are merged",
                 "[checkpoint]") {
  const IdleWork work;
  Ledger ledger(folder, work, Group(), {});
  Shots shots(140);
  std::iota(shots.begin(), shots.end(), 0);
  for (const std::int64_t shot : shots) {
    ledger.record({{shot, [](hdf5::Writer&) {}, 0}});
    if (shot > 0 && shot < 60) REQUIRE(exists(folder.path_of({{shot - 1, 0, 1}, false})));
  }
  ledger.close();
  CHECK(ledger.pieces().size() < 80);
  CHECK(folder.recover(140, [](const auto&, std::size_t) { return true; }).shots.size() == 140);
}

TEST_CASE_METHOD(Folder, "A shot that met a full disk is saved when there is room",
                 "[checkpoint]") {
  const IdleWork work;
  Ledger ledger(folder, work, Group(), {});
  std::atomic<bool> is_full = true;
  const auto save = [&](hdf5::Writer&) {
    if (is_full) throw RunError("disk", "it is full", "empty it");
  };
  ledger.record({{0, save, 0}, {4, save, 0}});
  CHECK_THROWS_AS(ledger.record({{2, save, 0}}), RunError);
  is_full = false;
  ledger.close();
  CHECK(recovered() == Shots{0, 2, 4});
}

TEST_CASE_METHOD(Folder, "Shots that end after a failed save do not take its place",
                 "[checkpoint]") {
  const IdleWork work;
  Ledger ledger(folder, work, Group(), {});
  std::atomic<bool> is_full = true;
  const auto save = [&](hdf5::Writer&) {
    if (is_full.exchange(false)) throw RunError("disk", "it is full", "empty it");
  };
  ledger.record({{0, save, 0}});
  const auto check_until_it_throws = [&] {
    while (true) ledger.check();
  };
  CHECK_THROWS_AS(check_until_it_throws(), RunError);
  ledger.record({{2, save, 0}});
  ledger.close();
  CHECK(recovered() == Shots{0, 2});
}

TEST_CASE_METHOD(Folder, "A piece that cannot be made is a failure of the run", "[checkpoint]") {
  folder.remove();
  CHECK_THROWS_AS(write({{0, 0, 1}}), RunError);
}

TEST_CASE("A stop reaches a shot that outlasts the first of its round", "[checkpoint]") {
  struct UnevenWork : IdleWork {
    Save run(std::size_t shot, const Worker& worker) override {
      if (shot == 0) return {};
      request_stop();
      worker.done.show();
      return {};
    }
  } work;
  start_back_end();
  Timetable timetable;
  const Rounds::Outcome outcome = Rounds(work, 2, timetable, [](double) {}).run({0, 1});
  request_stop(false);
  REQUIRE(outcome.finished.size() == 1);
  CHECK(outcome.finished[0].shot == 0);
  CHECK_THROWS_AS(std::rethrow_exception(outcome.failure), Abandoned);
}

}  // namespace
}  // namespace lilliput::io
