// Which schemas a host takes, and what it tells the clients of any other.
#include "match.h"

namespace patching {
namespace {

using testing::StartsWith;

// Returns the error with which the host ends the attempt, or none if it lets the client in.
rep::Error try_to_join(const rep::Schema& of_host, const rep::Schema& of_client, const rep::ClientConfig& config = {},
                       const void* hello = nullptr) {
  rep::Host host(of_host);
  Player player(of_client, config, 1);
  rep_client_connect(player.client.handle(), host.local().handle(), hello);
  for (rep::Time now{}; now < 1s; now += 10ms) {
    host.receive(now);
    for ([[maybe_unused]] const rep::Step step : host.steps()) {
    }
    host.flush();
    player.client.receive(now);
    player.poll();
    player.client.flush();
  }
  return player.ending;
}

// An accepted schema accepts none itself.
rep::Schema v2_alone() { return v3::schema().accepted().at(1); }

TEST(Joining, ASchemaListsThoseThatItAccepts) {
  rep::Schema schema = v2_alone();
  const rep::Schema copy = schema;
  for (const rep::Schema& older : {v1::schema(), v1::schema(), v2::schema()}) EXPECT_FALSE(schema.accept(older));
  EXPECT_EQ(schema.accept(v3::schema()).code(), rep::Code::BadSchema);
  ASSERT_EQ(schema.accepted().size(), 1U);
  EXPECT_EQ(schema.accepted()[0].fingerprint(), v1::schema().fingerprint());
  EXPECT_EQ(schema.fingerprint(), copy.fingerprint());
  EXPECT_FALSE(try_to_join(schema, v1::schema()));
  EXPECT_EQ(try_to_join(copy, v1::schema()).code(), rep::Code::SchemaMismatch);
}

TEST(Joining, APlayerIsToldWhetherToUpdateOrToWait) {
  const rep::Error too_old = try_to_join(v2_alone(), v1::schema());
  EXPECT_EQ(too_old.code(), rep::Code::SchemaMismatch);
  EXPECT_THAT(too_old.message(), StartsWith("your game is too old for this server; update it (the schemas differ"));
  EXPECT_THAT(try_to_join(v1::schema(), v2_alone()).message(), StartsWith("your game is newer than this server"));
  EXPECT_THAT(try_to_join(v1::schema(), v2_alone(), {.wire_level = 1}).message(),
              StartsWith("your game and this server are different versions; update the game, or"));
}

TEST(Joining, AClientThatAcceptsTheHostsSchemaIsTheNewerThoughItsOwnIsSmaller) {
  rep::Schema before;
  rep::Schema after;
  ASSERT_FALSE(before.parse(R"(include "replicate.fbs"; table A (object) { a: int; b: int; })"));
  ASSERT_FALSE(after.parse(R"(include "replicate.fbs"; table A (object) { a: int; b: int (audience: "host"); })"));
  ASSERT_FALSE(after.accept(before));
  EXPECT_THAT(try_to_join(before, after).message(), StartsWith("your game is newer than this server"));
}

TEST(Joining, AClientThatReadsInPlaceNeedsTheHostsOwnSchema) {
  const rep::Error error = try_to_join(v2::schema(), v1::schema(), {.encoding = rep::Encoding::InPlace});
  EXPECT_EQ(error.code(), rep::Code::SchemaMismatch);
  EXPECT_THAT(error.message(), HasSubstr("reads in place"));
}

TEST(Joining, AMessageThatWouldGrowPastTheLimitOnMemoryEndsItsConnection) {
  const std::string hello = R"(include "replicate.fbs"; table Hello (hello) { notes: [Note]; })";
  rep::Schema small;
  rep::Schema large;
  ASSERT_FALSE(small.parse(hello + "table Note {}"));
  ASSERT_FALSE(large.parse(hello + "table Note { text: string (max_length: 60000); }"));
  ASSERT_FALSE(large.accept(small));
  const auto join_with = [&](int count) {
    std::string notes = "{}";
    for (int i = 1; i < count; ++i) notes += ",{}";
    rep::Value value(small, rep_schema_hello(small.handle()));
    EXPECT_FALSE(value.parse(R"({"notes":[)" + notes + "]}"));
    return try_to_join(large, small, {}, value.data());
  };
  EXPECT_FALSE(join_with(4));
  EXPECT_EQ(join_with(5).code(), rep::Code::OverLimit);
}

class Versions : public Match {};
INSTANTIATE_TEST_SUITE_P(Patching, Versions, kEveryWire, wire_name);

TEST_P(Versions, TheGameCanAskWhichSchemaAClientHas) {
  const rep::Connection old = join(v1::schema()).client.connection();
  const rep::Connection current = join(v3::schema()).client.connection();
  EXPECT_EQ(world.schema(old).fingerprint(), v1::schema().fingerprint());
  EXPECT_FALSE(world.schema(old).find("Pet"));
  EXPECT_TRUE(world.schema(current).find("Pet"));
  EXPECT_EQ(world.schema({999}).fingerprint(), v3::schema().fingerprint());
}

}  // namespace
}  // namespace patching
