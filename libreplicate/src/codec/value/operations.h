// The operations on each kind of indirect variable: a vector, a borrowed list, a dynamic string or a collection. Code
// that copies, compares, reads or fills a value goes through these, and need not know how the kind is stored. To add a
// kind, implement Operations and list it in `operations_of`.
//
// Storage may be *shared* by several structs, such as the successive states of a replica. Writing to it then copies
// what is written. Counts of sharers are not atomic, so only the library shares, and only within one host or client.
#pragma once

#include "base/arena.h"
#include "base/function_ref.h"
#include "schema/model.h"

namespace replicate::impl {

// Each `at`, `a` and `b` is the address of the variable itself. Each `depth` counts the collections around it. A string
// has no elements.
class Operations {
 public:
  using Visit = FunctionRef<void(const void* element)>;
  using Fill = FunctionRef<bool(void* element)>;
  // Either element is null if it is not there. The index is that of `after`, or else that of `before`.
  using Compare = FunctionRef<void(std::size_t index, const void* before, const void* after)>;

  // These two take a variable that has been copied byte by byte, and make it an owner of its contents.
  virtual void share(void* at) const = 0;
  virtual void duplicate(void* at) const = 0;
  // Leaves the variable empty.
  virtual void release(void* at) const = 0;
  virtual bool equal(const Variable& variable, const void* a, const void* b) const = 0;
  // Changes the contents to what the wire would carry.
  virtual void round(const Variable& variable, void* at, unsigned depth) const = 0;

  virtual std::size_t count(const void* /*at*/) const { return 0; }
  virtual const void* element(const Variable& /*variable*/, const void* /*at*/, std::size_t /*index*/) const {
    return nullptr;
  }
  // Returns an element for writing. It is not for a borrowed list.
  virtual void* edit(void* /*at*/, std::size_t /*index*/) const { return nullptr; }
  // How many elements the wire would carry. It leaves out those beyond `max_length` or kMostDepth, and those whose keys
  // the schema does not allow.
  virtual std::size_t sent_count(const Variable& variable, const void* at, unsigned /*depth*/) const {
    return std::min<std::size_t>(count(at), variable.max_length);
  }
  // Visits the elements that the wire would carry, whose number `sent_count` has given.
  virtual void for_each_sent(const Variable& variable, const void* at, std::size_t sent, Visit visit) const {
    for (std::size_t i = 0; i < sent; ++i) visit(element(variable, at, i));
  }
  // Gives an empty variable this many elements. Each starts at its defaults, and is passed to `fill`. Returns false as
  // soon as that does, or if a key is given twice. Only a borrowed list needs the arena.
  virtual bool fill(const Variable& /*variable*/, void* /*at*/, std::size_t /*count*/, Arena* /*arena*/,
                    Fill /*fill*/) const {
    return false;
  }
  // Visits every element in which two states differ, and perhaps some in which they do not. For states that share their
  // history, the time follows the number of differences. It is not for a borrowed list.
  virtual void compare(const Variable& /*variable*/, const void* /*a*/, const void* /*b*/, Compare /*visit*/) const {}

 protected:
  constexpr Operations() = default;
  Operations(const Operations&) = default;
  Operations& operator=(const Operations&) = default;
  ~Operations() = default;
};

// The variable must be indirect.
const Operations& operations_of(const Variable& variable);

const Operations& vector_operations();
const Operations& list_operations();
const Operations& string_operations();
const Operations& collection_operations();

// An empty variable of any kind.
inline constexpr rep_list kEmptyVariable{nullptr, 0};

// The same operations on a whole struct.

// These two copy a struct into raw memory. The first gives the copy contents of its own, and the second shares them.
void copy_struct(const Layout& layout, const void* from, void* to);
void share_struct(const Layout& layout, const void* from, void* to);
void release_struct(const Layout& layout, void* value);
bool same_variable(const Variable& variable, const void* a, const void* b);
bool same_struct(const Layout& layout, const void* a, const void* b);
// Changes every variable to what the wire would carry. The elements of a borrowed list are left as they are.
void round_struct(const Layout& layout, void* value, unsigned depth = 0);
void reset_variable(const Layout& layout, const Variable& variable, void* value);
// Gives every variable that is not there its default.
void reset_absent(const Layout& layout, void* value);

// Whether the variable is a reference, or holds some at any depth.
inline bool holds_references(const Variable& variable) {
  return variable.coding == Coding::Reference || (variable.entry != nullptr && variable.entry->contents.references);
}
// Appends every id but 0 that a message sends.
void collect_references(const Layout& layout, const void* value, std::vector<rep_id>& ids, unsigned depth = 0);

// A struct in memory of its own, which owns its contents.
class OwnedStruct {
 public:
  OwnedStruct() = default;
  // Shares the contents of `from`.
  OwnedStruct(const Layout& layout, const void* from) { assign(layout, from); }
  explicit OwnedStruct(const Layout& layout) : OwnedStruct(layout, layout.defaults.data()) {}
  OwnedStruct(OwnedStruct&& other) noexcept { *this = std::move(other); }
  OwnedStruct& operator=(OwnedStruct&& other) noexcept {
    std::swap(layout_, other.layout_);
    bytes_.swap(other.bytes_);
    return *this;
  }
  ~OwnedStruct() { release(); }

  void assign(const Layout& layout, const void* from) {
    release();
    bytes_.resize(layout.size);
    share_struct(layout, from, bytes_.data());
    layout_ = layout.owning.empty() ? nullptr : &layout;
  }
  void* get() { return bytes_.data(); }
  const void* get() const { return bytes_.data(); }

 private:
  void release() {
    if (layout_ != nullptr) release_struct(*layout_, bytes_.data());
  }

  const Layout* layout_ = nullptr;  // Null if there is nothing to release.
  Buffer bytes_;
};

}  // namespace replicate::impl
