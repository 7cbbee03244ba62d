// A callback that is passed to a function and not kept. Unlike std::function, it never allocates.
#pragma once

#include <concepts>
#include <utility>

namespace replicate::impl {

template <class Signature>
class FunctionRef;

template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <std::invocable<Arguments...> Function>
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* target, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(target))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, std::forward<Arguments>(arguments)...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace replicate::impl
