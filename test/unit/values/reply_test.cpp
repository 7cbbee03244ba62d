// A reply at wire level 2 gives the host exactly the acknowledgements and the inputs that the client put in.
#include <random>

#include <gtest/gtest.h>

#include "codec/predictive/ack_packet.h"
#include "values.net.h"

namespace replicate::impl {
namespace {

namespace net = values::net;

// Each field stays, drifts or jumps from frame to frame, and now and then the steered objects change.
AckPacket random_reply(std::mt19937_64& random, const Type& type) {
  AckPacket ack;
  ack.ack_words = static_cast<std::uint32_t>(random() % (kMaxAckWords + 1));
  ack.sequence = ack.ack_words != 0 ? static_cast<std::uint16_t>(random()) : 0;
  const std::uint64_t one_lost_in = std::array{2, 20, 1000}[random() % 3];
  for (std::uint32_t i = 0; i < 32 * ack.ack_words; ++i)
    ack.applied[i / 32] |= (random() % one_lost_in != 0 ? 1U : 0U) << i % 32;
  ack.resync.resize(random() % 3, static_cast<std::uint32_t>(random()));
  ack.frame_count = static_cast<std::uint32_t>(random() % (kMaxFrames + 1));
  ack.first_frame = ack.frame_count != 0 ? static_cast<std::uint32_t>(random()) : 0;

  net::Steer steer;
  const std::uint64_t one_jump_in = std::array{2, 30, 1000}[random() % 3];
  const auto jumps = [&] { return random() % one_jump_in == 0; };
  const float drift = static_cast<float>(random() % 3) * 0.05F - 0.05F;
  std::uint64_t objects = 1;
  for (std::uint32_t i = 0; i < ack.frame_count; ++i) {
    steer.stick = {jumps() ? 1 : steer.stick.x + drift, steer.stick.y - drift};
    steer.yaw += 7 * drift;
    steer.look = {std::sin(steer.yaw), 0, 0.5F, std::cos(steer.yaw)};
    steer.exact += drift;
    steer.precise += drift;
    steer.count = jumps() ? static_cast<std::int64_t>(random()) : steer.count / 2 - 3;
    steer.fire = jumps();
    if (jumps()) steer.colour = steer.colour == net::Colour::Blue ? net::Colour::Red : net::Colour::Blue;
    if (jumps()) steer.target = {random() | rep_id{1} << 32U};
    if (jumps()) objects = random() % 4;
    for (rep_id id = 0; id < objects; ++id) {
      Word* words = append_input(ack.frames[i], rep_id{1} << 32U | (id + objects % 2), type);
      for (const Variable& variable : type.layout.variables) quantise(variable, &steer, words);
    }
  }
  return ack;
}

TEST(Reply, IsReadAsItWasWrittenAndRefusedIfCutShort) {
  const Schema& schema = *net::schema().handle()->model;
  const auto codec = make_predictive_ack_codec(schema);
  AckPacket read;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const AckPacket ack = random_reply(random, *schema.inputs.front());
    const Bytes packet = codec->write(ack);
    const Buffer bytes(packet.begin(), packet.end());
    ASSERT_TRUE(codec->read(Bytes(bytes).first(random() % bytes.size()), read));
    ASSERT_FALSE(codec->read(bytes, read));
    ASSERT_EQ(std::tie(read.sequence, read.ack_words, read.resync, read.first_frame, read.frame_count),
              std::tie(ack.sequence, ack.ack_words, ack.resync, ack.first_frame, ack.frame_count));
    for (std::uint32_t i = 0; i < ack.ack_words; ++i) ASSERT_EQ(read.applied[i], ack.applied[i]);
    for (std::uint32_t i = 0; i < ack.frame_count; ++i) ASSERT_EQ(read.frames[i], ack.frames[i]) << i;
  }
}

TEST(Reply, DamagedBitsNeverGiveAnInputThatTheSchemaForbids) {
  const Schema& schema = *net::schema().handle()->model;
  const auto codec = make_predictive_ack_codec(schema);
  AckPacket read;
  int accepted = 0;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    std::mt19937_64 random(seed);
    const Bytes packet = codec->write(random_reply(random, *schema.inputs.front()));
    Buffer bytes(packet.begin(), packet.end());
    bytes[random() % bytes.size()] ^= static_cast<std::uint8_t>(1U << seed % 8);
    if (codec->read(bytes, read)) continue;
    ++accepted;
    for (std::uint32_t i = 0; i < read.frame_count; ++i) {
      for_each_input(schema, read.frames[i], [&](rep_id, const Type& type, const Word* words) {
        for (const Variable& variable : type.layout.variables) EXPECT_TRUE(is_valid_wire(variable, words)) << seed;
      });
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace replicate::impl
