// How the two processes of replicate-bench-sockets talk: a two-way pipe for plain values, between this process and a
// fork of it. Calls block, and throw once the other process has gone.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include <sys/types.h>

namespace bench {

class Pipe {
 public:
  // Forks, so it must come before any thread is started.
  Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  // The parent waits for the child, which learns at its next call that it should end.
  ~Pipe();

  bool in_child() const { return child_ == 0; }
  // Whether a read would return or throw without waiting.
  bool readable() const;

  template <class T>
  void write(const T& value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    write_bytes(&value, sizeof(T));
  }
  template <class T>
  T read() const {
    T value{};
    read_bytes(&value, sizeof(T));
    return value;
  }

  template <class List>
  void write_list(const List& list) const {
    write(list.size());
    write_bytes(list.data(), list.size() * sizeof(list[0]));
  }
  template <class T>
  std::vector<T> read_list() const {
    std::vector<T> list(read<std::size_t>());
    read_bytes(list.data(), list.size() * sizeof(T));
    return list;
  }

 private:
  void write_bytes(const void* data, std::size_t size) const;
  void read_bytes(void* data, std::size_t size) const;
  [[noreturn]] void fail() const;

  int socket_ = -1;
  pid_t child_ = 0;
};

}  // namespace bench
