// Checks that no layout leaves out a field of its message.

#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>
#include <gtest/gtest.h>

#include "proto/wire_maps.h"
#include "proto/wire_spatial.h"
#include "proto/wire_ticks.h"

namespace airlane {
namespace {

using google::protobuf::FieldDescriptor;

// Sets the fields of a message, each to a value of its own.
class Filler {
 public:
  // Of each oneof it sets the field with this index, counting round.
  explicit Filler(int choice) : choice_(choice) {}

  void Fill(google::protobuf::Message& message) {
    const auto& type = *message.GetDescriptor();
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor* field = type.field(i);
      const auto* oneof = field->real_containing_oneof();
      if (oneof != nullptr &&
          oneof->field(choice_ % oneof->field_count()) != field) {
        continue;
      }
      // Three make a whole triangle, and a whole set of axes.
      for (int n = field->is_repeated() ? 3 : 1; n > 0; --n) {
        Add(message, field);
      }
    }
  }

 private:
  void Add(google::protobuf::Message& message, const FieldDescriptor* field) {
    const auto& reflection = *message.GetReflection();
    if (field->message_type() != nullptr) {
      Fill(field->is_repeated() ? *reflection.AddMessage(&message, field)
                                : *reflection.MutableMessage(&message, field));
      return;
    }
    std::string text = std::to_string(++count_);
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      text = '"' + text + '"';
    }
    if (field->type() == FieldDescriptor::TYPE_BOOL) text = "true";
    if (const auto* values = field->enum_type()) {
      text = values->value(1 + choice_ % (values->value_count() - 1))->name();
    }
    if (field->full_name() == "airlane.v1.Error.code") text = "5";
    ASSERT_TRUE(google::protobuf::TextFormat::ParseFieldValueFromString(
        text, field, &message));
  }

  int choice_;
  int count_ = 0;
};

// These take out what the engine's types have no place for.
void Normalize(google::protobuf::Message& /*message*/) {}

void Normalize(v1::Update& update) {
  if (update.has_move_zone()) update.mutable_move_zone()->clear_velocity();
  if (update.has_move_part()) update.mutable_move_part()->clear_velocity();
}

void Normalize(v1::AgentCommand& command) {
  if (!command.has_order()) return;
  command.mutable_order()->mutable_options()->clear_start();
  command.mutable_order()->mutable_options()->clear_goal();
}

// The filler's numbers would not make whole poses. The tests of agents on a
// server cover those.
void Normalize(v1::TickEvent& event) {
  if (event.has_tick()) event.mutable_tick()->clear_agents();
}

template <typename Message>
class WireLayout : public testing::Test {};

using Messages =
    testing::Types<v1::Update, v1::MoveObstacleRequest, v1::PathAsk,
                   v1::TrackedPath, v1::AgentPosition, v1::Route, v1::TickEvent,
                   v1::SpatialQuery, v1::SpatialAnswer, v1::Swarm,
                   v1::AgentCommand, v1::World>;
TYPED_TEST_SUITE(WireLayout, Messages);

TYPED_TEST(WireLayout, KeepsEveryField) {
  for (int choice = 0; choice < 72; ++choice) {
    TypeParam message;
    Filler(choice).Fill(message);
    if constexpr (std::same_as<TypeParam, v1::SpatialAnswer>) {
      if (message.has_invalid()) continue;
      // Only a complete bearing has its other fields.
      for (int i = 0; i < message.distance_field().bearings_size(); ++i) {
        message.mutable_distance_field()->mutable_bearings(i)->set_status(
            v1::PATH_STATUS_COMPLETE);
      }
    }
    Normalize(message);
    const auto value = TryFromWire(message);
    ASSERT_TRUE(value.ok()) << value.status();

    google::protobuf::util::MessageDifferencer differencer;
    std::string differences;
    differencer.ReportDifferencesToString(&differences);
    // These are worked out from other fields, or belong to the call.
    for (const char* name : {"Curve.within_limits", "CanReach.Answer.reachable",
                             "MoveObstacleRequest.world"}) {
      differencer.IgnoreField(
          google::protobuf::DescriptorPool::generated_pool()->FindFieldByName(
              absl::StrCat("airlane.v1.", name)));
    }
    EXPECT_TRUE(differencer.Compare(message, ToWire<TypeParam>(*value)))
        << differences;
  }
}

TEST(Wire, LeavesTheVoxelSizeToTheBakeIfNoneIsSent) {
  Level level;
  BakeOptions options{.voxel_size = 1};
  ReadSettings(v1::BakeSettings(), level, options);
  EXPECT_EQ(options.voxel_size, std::nullopt);
}

}  // namespace
}  // namespace airlane
