// The C++ names of a schema whose names are also macros, in a program that has those macros.
#include <cmath>
#include <csignal>
#include <type_traits>

#include <gtest/gtest.h>

// These stand for <windows.h>, which comes before the generated header here.
#define ERROR 0
#define DELETE (0x00010000L)
#define IN
#define near
#define far
#define PlaySound PlaySoundW

#include "names.net.h"

// These stand for <X11/Xlib.h>, which comes after it.
#define None 0L
#define Status int
#define Success 0
#define Bool int

namespace {

namespace net = time_::far_::net;

static_assert(ERROR == 0 && DELETE == 0x10000 && SIGINT > 0, "the header leaves the program's macros as they were");
static_assert(std::is_same_v<net::PlaySound, net::PlaySound_>);
static_assert(std::is_same_v<net::Types, replicate::TypeList<net::PlaySound, net::dispatch_>>);
static_assert(sizeof(net::Types_) == 4 && net::name(net::name_::name) == "name");

TEST(Names, ThatAreMacrosAreReachedWithAnUnderscore) {
  EXPECT_EQ(net::name(net::Failure::None_), "None");
  EXPECT_EQ(net::name(net::Failure::DELETE_), "DELETE");
  EXPECT_EQ(net::name(net::Failure::EINVAL_), "EINVAL");
  EXPECT_EQ(net::name(net::Failure::INT_MAX_), "INT_MAX");
  EXPECT_EQ(net::name(net::Failure::UINT_LEAST8_MAX_), "UINT_LEAST8_MAX");
  EXPECT_EQ(net::name(net::Failure::SIGINT_), "SIGINT");
  EXPECT_EQ(net::name(net::Failure::M_PI_), "M_PI");
  EXPECT_EQ(net::name(net::Failure::near_), "near");
  EXPECT_EQ(net::name(net::Failure::Always_), "Always_") << "the schema's own name comes before an alias";

  net::dispatch_ object{.EDOM_ = 1, .inner = net::schema_{}};
  EXPECT_EQ(object.failure, net::Failure::ERROR_);
  object.planes.far_() = 2;
  EXPECT_EQ(object.planes, (net::Planes{0, 2}));
  object.tag.emplace<net::Tag::Tag_::IN_>();
  object.variant = net::Status_{};
  EXPECT_TRUE(object.variant.get_if<net::Variant::Tag::Bool_>()->Success_());
}

#undef None
#undef Status
#undef Success
#undef ERROR
#undef near
#undef far

TEST(Names, KeepTheirSpellingInAProgramWithoutTheMacros) {
  EXPECT_EQ(time_::far::net::Failure::None, net::Failure::None_);
  EXPECT_EQ(net::name(net::Failure::ERROR), "ERROR");
  EXPECT_TRUE(net::Status{}.Success);
  const auto [near, far, max, other] = net::Planes{.near = 1, .far = 2, .max = 3};
  EXPECT_EQ(near + far + max, 6);
  EXPECT_EQ(other, 0);
}

}  // namespace
