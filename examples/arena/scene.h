// The objects that one step moves, with their inputs. The host lists the whole world here, and a client lists what it
// predicts. The step writes its results straight into the objects.
#pragma once

#include <vector>

#include "layout.h"

namespace arena {

template <class T>
struct Steered {
  rep::Id<T> id;
  T& value;
  rep::InputOf<T> input;
};

struct Scene {
  std::vector<Steered<net::Car>> cars;
  std::vector<rep::Item<net::Prop>> props;
  std::vector<rep::Item<net::Platform>> platforms;  // There is one.
  std::vector<Steered<net::Walker>> walkers;
};

}  // namespace arena
