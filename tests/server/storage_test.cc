#include <future>
#include <thread>

#include "absl/strings/str_cat.h"
#include "engine/base/machine.h"
#include "engine/world/journal.h"
#include "server/store/sqlite.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

using absl::StatusCode;
using Purpose = Sqlite::Purpose;

class Notebook final : public Journal {
 public:
  absl::Status Write(std::span<const Edit> edits, const Receipts& receipts,
                     const Snapshot& after) override {
    if (trouble.ok()) {
      changes.push_back(
          {after.revision(), {edits.begin(), edits.end()}, receipts});
    }
    return trouble;
  }
  absl::Status Refuse(const EditBatch& /*batch*/, const absl::Status& /*why*/,
                      uint64_t /*revision*/) override {
    return trouble;
  }

  absl::Status trouble;
  std::vector<Change> changes;
};

class RandomHistory : public SeededTest {};

TEST_P(RandomHistory, ReplaysToTheSameWorldFromAnyPoint) {
  const MapPtr map = RandomMap();
  const Aabb& bounds = map->grid().bounds();
  Notebook notebook;
  World original(Snapshot(map), &notebook);
  World follower(map);
  History late{.starts_with_checkpoint = true};
  for (uint64_t key = 1; key <= 16; ++key) {
    const std::string name = absl::StrCat("rock-", UniformInt(0, 2));
    AddObstacle add = RandomObstacle(name, bounds);
    add.movement_threshold =
        Chance(0.5) ? 0 : Uniform(0, 3) * map->grid().voxel_size();
    const Obstacle* old = original.snapshot()->obstacles().Find(name);
    const Edit edit =
        old == nullptr ? Edit(add)
        : Chance(0.2)  ? Edit(RemoveObstacle{name})
                       : MoveObstacle{name, old->solid.pose().position +
                                               Vec3(map->grid().voxel_size())};
    ASSERT_THAT(original.Apply(std::span(&edit, 1), key), IsOk());
    if (key == 8) late.changes.push_back(original.Checkpoint());
    if (key > 8) late.changes.push_back(notebook.changes.back());
    if (key == 16 || Chance(0.3)) {
      ASSERT_THAT(follower.Replay({false, notebook.changes}), IsOk());
    }
  }
  World restarted(map);
  ASSERT_THAT(restarted.Replay({false, {notebook.changes[0]}}), IsOk());
  ASSERT_THAT(restarted.Replay(late), IsOk());
  for (World* copy : {&follower, &restarted}) {
    EXPECT_EQ(copy->snapshot()->revision(), 16);
    EXPECT_TRUE(BoxesOf(copy->snapshot()->view(0).tree()) ==
                BoxesOf(original.snapshot()->view(0).tree()));
    EXPECT_EQ(copy->Apply(std::span<const Edit>(), 3).value().revision, 3);
  }
  EXPECT_THAT(World(map).Replay({false, {notebook.changes[1]}}),
              Fails(StatusCode::kDataLoss, "revision 1"));
}

AIRLANE_RUN_WITH_SEEDS(RandomHistory, 6);

TEST(Journal, ItsFailureChangesNothingAndIsNotRemembered) {
  Notebook notebook;
  World world(Snapshot(TwoRooms()), &notebook);
  AddObstacle door = Door();
  door.time_to_live = std::chrono::seconds(1);
  const Edit shut = door;
  const Edit move = MoveObstacle{door.name, Vec3(9)};
  notebook.trouble = absl::UnavailableError("full");
  EXPECT_THAT(world.Apply(std::span(&shut, 1), 1),
              Fails(StatusCode::kUnavailable, "full"));
  EXPECT_THAT(world.Apply(std::span(&move, 1), 2),
              Fails(StatusCode::kUnavailable, "full"));
  EXPECT_EQ(world.snapshot()->revision(), 0);

  notebook.trouble = absl::OkStatus();
  EXPECT_EQ(world.Apply(std::span(&shut, 1), 1).value().revision, 1);
  EXPECT_EQ(world.Apply(std::span(&move, 1), 2).value().revision, 2);

  const Instant due = world.next_expiry();
  notebook.trouble = absl::UnavailableError("full");
  EXPECT_THAT(world.Expire(due).status,
              Fails(StatusCode::kUnavailable, "full"));
  EXPECT_EQ(world.next_expiry(), due);
  notebook.trouble = absl::OkStatus();
  EXPECT_EQ(world.Expire(due).obstacles, 1);
  EXPECT_EQ(std::get<RemoveObstacle>(notebook.changes.back().edits.at(0)).name,
            door.name);
}

TEST(Journal, GetsOnlyTheAcceptedEditsAndWhatARetryMustBeTold) {
  Notebook notebook;
  World world(Snapshot(TwoRooms()), &notebook);
  const std::vector<Edit> edits = {MoveObstacle{"smoke"}, Door(),
                                   RemoveShape{""}};
  const EditBatch batch{edits, EditBatch::Mode::kSkipRefused, 7, {3, 20}};
  ASSERT_EQ(world.Apply(batch).value().refused.size(), 2);
  ASSERT_EQ(notebook.changes.at(0).edits.size(), 1);

  for (const History& history :
       {History{false, notebook.changes}, {true, {world.Checkpoint()}}}) {
    World copy(TwoRooms());
    ASSERT_THAT(copy.Replay(history), IsOk());
    const EditResult retry = copy.Apply(batch).value();
    EXPECT_TRUE(retry.repeated);
    EXPECT_EQ(retry.refused.at(1).index, 2);
    EXPECT_THAT(retry.refused.at(0).status,
                Fails(StatusCode::kNotFound, "smoke"));
    EXPECT_THAT(copy.Apply({.key = 8, .order = {3, 19}}),
                Fails(StatusCode::kFailedPrecondition, "too late"));
    EXPECT_THAT(copy.Apply({.key = 8, .order = {4, 19}}), IsOk());
    EXPECT_THAT(copy.Apply({.key = 9, .order = {3, 21}}), IsOk());
    EXPECT_THAT(copy.Apply({.edits = edits, .order = {3, 23}}),
                Fails(StatusCode::kNotFound, "smoke"));
    EXPECT_THAT(copy.Apply({.order = {3, 22}}),
                Fails(StatusCode::kFailedPrecondition, "too late"));
  }
}

TEST(Sqlite, AWriterWaitsForAnotherProgramsLockAndAReaderDoesNot) {
  const TempDirectory folder;
  const std::unique_ptr<Sqlite> ours =
      Sqlite::Open(folder / "test.sqlite").value();
  const std::unique_ptr<Sqlite> theirs =
      Sqlite::Open(folder / "test.sqlite").value();
  ASSERT_THAT(ours->Run("CREATE TABLE numbers (n)"), IsOk());
  ASSERT_THAT(theirs->Run("BEGIN IMMEDIATE"), IsOk());
  const auto read = [&] { return ours->Run("SELECT n FROM numbers"); };
  EXPECT_THAT(ours->Transact(Purpose::kRead, read), IsOk());

  auto write = std::async(std::launch::async, [&] {
    return ours->Transact(Purpose::kWrite, [&] {
      return read().ok() ? ours->Run("INSERT INTO numbers VALUES (1)") : read();
    });
  });
  EXPECT_EQ(write.wait_for(std::chrono::milliseconds(100)),
            std::future_status::timeout);
  ASSERT_THAT(theirs->Run("COMMIT"), IsOk());
  EXPECT_THAT(write.get(), IsOk());
}

TEST(Sqlite, WritersShareCommitsAndARefusalSparesTheRest) {
  constexpr uint64_t kThreads = 8;
  constexpr uint64_t kEach = 50;
  const TempDirectory folder;
  const std::unique_ptr<Sqlite> database =
      Sqlite::Open(folder / "test.sqlite").value();
  ASSERT_THAT(database->Transact(
                  Purpose::kWrite,
                  [&] { return database->Run("CREATE TABLE numbers (n)"); }),
              IsOk());
  int shared = 0;  // Only a thread that commits runs the work of another.
  {
    std::vector<std::jthread> writers;
    writers.reserve(kThreads);
    for (uint64_t thread = 0; thread < kThreads; ++thread) {
      writers.emplace_back([&] {
        for (uint64_t n = 0; n < kEach; ++n) {
          const absl::Status status = database->Transact(
              Purpose::kWrite, [&, writer = std::this_thread::get_id()] {
                shared += writer == std::this_thread::get_id() ? 0 : 1;
                std::this_thread::yield();
                return n % 2 == 0 ? absl::AbortedError("")
                                  : database->Run(
                                        "INSERT INTO numbers VALUES (?)", {n});
              });
          EXPECT_EQ(status.ok(), n % 2 == 1);
        }
      });
    }
  }
  EXPECT_GT(shared, 0);
  EXPECT_THAT(
      database->Transact(
          Purpose::kWrite,
          [&] {
            database->Run("INSERT INTO numbers VALUES (1000)").IgnoreError();
            return database->Run("nonsense");
          }),
      Fails(StatusCode::kUnavailable, "test.sqlite"));
  uint64_t sum = 0;
  ASSERT_THAT(database->Transact(Purpose::kRead,
                                 [&] {
                                   return database->Query(
                                       "SELECT n FROM numbers", {},
                                       [&](const Sqlite::Row& row) {
                                         sum += row.Number(0);
                                         return absl::OkStatus();
                                       });
                                 }),
              IsOk());
  EXPECT_EQ(sum, kThreads * (kEach / 2) * (kEach / 2));
}

TEST(CpuQuota, IsReadFromEitherKindOfControlGroup) {
  const TempDirectory group;
  EXPECT_EQ(CpuQuota(group / ""), 0);
  std::filesystem::create_directory(group / "cpu");
  group.Write("cpu/cpu.cfs_period_us", "100000\n");
  group.Write("cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CpuQuota(group / ""), 0);
  group.Write("cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(CpuQuota(group / ""), 1);
  group.Write("cpu.max", "250000 100000\n");
  EXPECT_EQ(CpuQuota(group / ""), 3);
}

}  // namespace
}  // namespace airlane
