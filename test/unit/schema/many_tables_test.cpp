// `dispatch` with a schema of 270 tables, which CMakeLists.txt writes.
#include <chrono>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/host.h>

#include "many_tables.net.h"

namespace {

namespace rep = replicate;
namespace net = many::net;
using namespace std::chrono_literals;

// Lists the tables whose handlers were called with a value of that table.
struct Listener {
  template <class T>
  void on(rep::From<T> command) {
    hear(*command);
  }
  template <class T>
  void on(rep::Appeared<T> object) {
    hear(*object);
  }
  template <rep::OfKind<rep::Kind::Event> T>
  void on(const T& event) {
    hear(event);
  }

  template <class T>
  void hear(const T& value) {
    if (value == T{}) heard.emplace_back(rep::Traits<T>::name);
  }

  std::vector<std::string> heard;
};

template <class T>
void send_one(rep::World world, rep::Client& client) {
  if constexpr (rep::Object<T>) {
    world.spawn(T{});
  } else if constexpr (rep::OfKind<T, rep::Kind::Command>) {
    client.send(T{});
  } else {
    world.send(rep::everyone, T{});
  }
}

template <class... T>
std::vector<void (*)(rep::World, rep::Client&)> senders_of(rep::TypeList<T...> /*types*/) {
  return {send_one<T>...};
}

TEST(ManyTables, EachReachesItsOwnHandlerOnce) {
  rep::Host host(net::schema());
  rep::Client client(net::schema());
  client.connect(host.local());
  auto senders = senders_of(net::Types{});
  Listener listener;
  for (rep::Time now = 0s; now < 15s; now += 20ms) {
    host.receive(now);
    for ([[maybe_unused]] const rep::Step step : host.steps()) {
      net::dispatch(host.world(), listener);
      if (now < 1s || senders.empty()) continue;
      senders.back()(host.world(), client);
      senders.pop_back();
    }
    host.flush();
    client.receive(now);
    net::dispatch(client, listener);
    client.flush();
  }
  std::vector<std::string> tables;
  for (const rep::TypeInfo& type : net::schema().types()) tables.emplace_back(type.name);
  ASSERT_EQ(tables.size(), 270U);
  EXPECT_THAT(listener.heard, testing::UnorderedElementsAreArray(tables));
}

}  // namespace
