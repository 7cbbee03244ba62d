// How a host admits by token. The checks of a token itself have unit tests.
#include <replicate/token.h>

#include "sim/scenario/scenario.h"

namespace scenario {
namespace {

class Tokens : public Scenario {
 protected:
  Tokens() {
    start({.max_connections = 2, .grace = 20s});
    require_tokens();
  }

  void require_tokens() { EXPECT_FALSE(host->require_tokens({.public_key = keys_.public_key, .audience = "arena"})); }

  std::string token_for(const std::string& user) const {
    std::string token;
    EXPECT_FALSE(
        rep::mint_token(keys_.secret_key, {.user = user, .audience = "arena", .extra = R"({"rank":7})"}, token));
    return token;
  }

  Peer& present(const std::string& token) {
    Peer& peer = add();
    peer.client.set_token(token);
    connect(peer);
    run(kSecond);
    return peer;
  }

 private:
  rep::TokenKeys keys_ = rep::make_token_keys();
};

TEST_P(Tokens, TheGameKnowsTheUserFromTheHelloUntilItHasLeft) {
  std::vector<std::string> users;
  game.on_hello = [&](rep::From<Hello> hello) -> Verdict {
    users.emplace_back(world.identity(hello.sender).user);
    EXPECT_THAT(std::string(world.identity(hello.sender).claims), HasSubstr(R"("rank":7)"));
    return rep::accept;
  };
  game.on_left = [&](rep::Connection who) { users.emplace_back(world.identity(who).user); };
  Peer& ada = present(token_for("ada"));
  ASSERT_TRUE(ada.client.ready());
  ada.client.disconnect();
  expect_ended(ada, rep::Code::Left, "left");
  run(3);
  EXPECT_THAT(users, ElementsAre("ada", "ada"));
}

TEST_P(Tokens, OneThatIsMissingOrUsedNeverReachesTheGame) {
  const std::string token = token_for("ada");
  EXPECT_TRUE(present(token).client.ready());
  game.on_hello = [](rep::From<Hello>) -> Verdict {
    ADD_FAILURE() << "the game was asked";
    return rep::accept;
  };
  expect_ended(present(""), rep::Code::BadToken, "token");
  expect_ended(present(token), rep::Code::BadToken, "used");
  EXPECT_EQ(host->stats().bad_tokens, 2U);
}

TEST_P(Tokens, OneStaysUsedWhenTheKeysAreSetAgain) {
  const std::string token = token_for("ada");
  EXPECT_TRUE(present(token).client.ready());
  require_tokens();
  expect_ended(present(token), rep::Code::BadToken, "used");
}

TEST_P(Tokens, OneIsNotUsedUpByAFullHostAndNotNeededToResume) {
  Peer& ada = present(token_for("ada"));
  Peer& bob = present(token_for("bob"));
  const std::string token = token_for("cat");
  expect_ended(present(token), rep::Code::Full, "full");
  world.kick(bob.id(), "enough");
  expect_ended(bob, rep::Code::Kicked, "enough");
  EXPECT_TRUE(present(token).client.ready());

  ada.link.set({.loss = 1});
  run_until([&] { return ada.client.interrupted(); });
  ada.link.set({});
  run_until([&] { return ada.client.stats().resumed == 1; });
  EXPECT_EQ(world.identity(ada.id()).user, "ada");
}

WITH_EACH_ENCODING(Tokens);

}  // namespace
}  // namespace scenario
