// Turns the C API's "next" functions into ranges, so that a frame can use a range-based `for` over steps, turns and
// objects. A game uses these through calls such as `steps()` and `all<T>()`, and never names them.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

#include <replicate/c/base.h>
#include <replicate/id.h>

namespace replicate {

// What a loop over objects yields: `for (auto [id, player] : ...)`.
template <class T>
struct Item {
  Id<std::remove_const_t<T>> id;
  T& value;
};

namespace detail {

// A range that can be walked once. Source needs `bool next()`, which moves on and is false at the end, and `get()`,
// which returns the present element.
template <class Source>
class Loop {
 public:
  class Iterator {
   public:
    using value_type = decltype(std::declval<Source>().get());
    using difference_type = std::ptrdiff_t;

    explicit Iterator(Source* source) : source_(source), more_(source->next()) {}
    auto operator*() const { return source_->get(); }
    Iterator& operator++() {
      more_ = source_->next();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return !more_; }

   private:
    Source* source_;
    bool more_;
  };

  explicit Loop(Source source) : source_(source) {}
  Iterator begin() { return Iterator(&source_); }
  std::default_sentinel_t end() const { return {}; }

 private:
  Source source_;
};

// A Source of a host's or client's steps.
template <class Owner, auto advance>
struct StepSource {
  Owner* owner;
  rep_step step{};

  bool next() { return advance(owner, &step); }
  rep_step get() const { return step; }
};

// A Source of objects. It yields an Item<T> for each, or only its id if T is void.
template <class T, class Owner, class Cursor, auto advance>
struct ObjectSource {
  Owner* owner;
  Cursor cursor{};

  bool next() { return advance(owner, &cursor); }
  auto get() const {
    if constexpr (std::is_void_v<T>) {
      return AnyId{cursor.id};
    } else {
      return Item<T>{{cursor.id}, *static_cast<T*>(cursor.value)};
    }
  }
};

}  // namespace detail
}  // namespace replicate
