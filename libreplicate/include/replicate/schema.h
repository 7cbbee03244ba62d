// A game's schema, which describes its objects and messages. A host, client or ring is constructed with one, before the
// first frame. A game gets its own from the generated `schema()`. A tool loads one from .fbs files, and can then list
// its types and fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/base.h>
#include <replicate/c/schema.h>

namespace replicate {

// c/schema.h describes the members of these structs. What they point to lasts as long as any copy of the schema.
using TypeInfo = rep_type_info;
using FieldInfo = rep_field_info;
using LayoutInfo = rep_layout_info;
using VariableInfo = rep_variable_info;
using EnumInfo = rep_enum_info;

struct EnumMember {
  std::string_view name;
  std::int64_t value = 0;
};

// A .fbs file that is in memory. The text is borrowed.
struct SchemaFile {
  std::string path;
  std::string_view text;
};

// Copies of a Schema are cheap, and share one description that never changes. Using a Schema that was never loaded is
// fatal.
class Schema {
 public:
  Schema() = default;
  // Shares a schema of the C API. The caller must still free its own handle.
  explicit Schema(const rep_schema* schema) : handle_(rep_schema_copy(schema), rep_schema_free) {}

  // Loads the binary schema that generated code holds. The generator has checked those bytes, so a failure to load is
  // fatal.
  static Schema embedded(std::span<const unsigned char> binary) {
    Schema schema;
    if (const Error error = schema.load_binary(binary)) rep_fatal(error.message().c_str());
    return schema;
  }

  // The same for a schema that accepts older ones.
  static Schema embedded(std::span<const unsigned char> binary,
                         std::initializer_list<std::span<const unsigned char>> older) {
    Schema schema = embedded(binary);
    for (const std::span<const unsigned char> each : older) {
      if (const Error error = schema.accept(embedded(each))) rep_fatal(error.message().c_str());
    }
    return schema;
  }

  // `load`, `parse` and `load_binary` each replace the schema. On failure they leave it as it was, and the error has a
  // line for each mistake.
  Error load(const std::vector<std::string>& paths, const std::vector<std::string>& include_dirs = {}) {
    const std::vector<const char*> files = c_strings(paths);
    const std::vector<const char*> folders = c_strings(include_dirs);
    const rep_schema_options options = options_for(folders);
    rep_schema* loaded = nullptr;
    return adopt(rep_schema_load(files.data(), files.size(), &options, &loaded), loaded);
  }
  // The same with `files` in place of the file system, which is never read.
  Error load(const std::vector<std::string>& paths, const std::vector<std::string>& include_dirs,
             const std::vector<SchemaFile>& files) {
    const std::vector<const char*> roots = c_strings(paths);
    const std::vector<const char*> folders = c_strings(include_dirs);
    // The spare element keeps the pointer from being null when there are no files.
    std::vector<rep_schema_file> given(files.size() + 1);
    for (std::size_t i = 0; i < files.size(); ++i) given[i] = {files[i].path.c_str(), detail::text(files[i].text)};
    rep_schema_options options = options_for(folders);
    options.files = given.data();
    options.file_count = files.size();
    rep_schema* loaded = nullptr;
    return adopt(rep_schema_load(roots.data(), roots.size(), &options, &loaded), loaded);
  }
  // Parses `text` as if it were a file at the path `name`.
  Error parse(std::string_view text, const std::string& name = "schema.fbs",
              const std::vector<std::string>& include_dirs = {}) {
    const std::vector<const char*> folders = c_strings(include_dirs);
    const rep_schema_options options = options_for(folders);
    rep_schema* loaded = nullptr;
    return adopt(rep_schema_parse(detail::text(text), name.c_str(), &options, &loaded), loaded);
  }
  Error load_binary(std::span<const unsigned char> binary) {
    rep_schema* loaded = nullptr;
    return adopt(rep_schema_from_binary(binary.data(), binary.size(), &loaded), loaded);
  }

  // Lets a host that is made with this schema take clients that have an older one. Other copies of the schema are not
  // changed. On failure nor is this one, and the error has a line for each change that would break such a client.
  Error accept(const Schema& older) {
    rep_schema* accepting = nullptr;
    return adopt(rep_schema_accept(handle(), older.handle(), &accepting), accepting);
  }
  // Lists the older schemas that it accepts, in the order in which they were added.
  std::vector<Schema> accepted() const {
    std::vector<Schema> all;
    while (const rep_schema* older = rep_schema_accepted(handle(), all.size())) all.emplace_back(older);
    return all;
  }

  explicit operator bool() const { return handle_ != nullptr; }
  const rep_schema* handle() const { return handle_.get(); }
  std::uint64_t fingerprint() const { return rep_schema_fingerprint(handle()); }

  // Lists the schema's tables, in order of name.
  std::vector<TypeInfo> types() const {
    std::vector<TypeInfo> all(rep_schema_type_count(handle()), detail::sized<TypeInfo>());
    for (std::size_t i = 0; i < all.size(); ++i) rep_schema_type(handle(), rep_schema_type_at(handle(), i), &all[i]);
    return all;
  }
  std::optional<TypeInfo> find(rep_type type) const {
    auto info = detail::sized<TypeInfo>();
    return rep_schema_type(handle(), type, &info) ? std::optional(info) : std::nullopt;
  }
  // Finds a table by its qualified name, or by the last part of that name if no other table shares it.
  std::optional<TypeInfo> find(std::string_view name) const {
    return find(rep_schema_find_type(handle(), detail::text(name)));
  }
  std::optional<TypeInfo> hello() const { return find(rep_schema_hello(handle())); }

  std::vector<FieldInfo> fields(const TypeInfo& type) const {
    std::vector<FieldInfo> all(type.field_count, detail::sized<FieldInfo>());
    for (std::size_t i = 0; i < all.size(); ++i) rep_schema_field(handle(), type.type, i, &all[i]);
    return all;
  }

 private:
  static std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
    std::vector<const char*> pointers(strings.size());
    for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].c_str();
    return pointers;
  }

  static rep_schema_options options_for(const std::vector<const char*>& include_dirs) {
    auto options = detail::sized<rep_schema_options>();
    options.include_dirs = include_dirs.data();
    options.include_dir_count = include_dirs.size();
    return options;
  }

  // Keeps the loaded schema unless there was an error. `loaded` is a reference because the call that gives `error` sets
  // it, and C++ may evaluate the two arguments in either order.
  Error adopt(rep_error* error, rep_schema* const& loaded) {
    if (error == nullptr) handle_.reset(loaded, rep_schema_free);
    return Error(error);
  }

  std::shared_ptr<rep_schema> handle_;
};

inline LayoutInfo describe(const rep_layout* layout) {
  auto info = detail::sized<LayoutInfo>();
  rep_layout_describe(layout, &info);
  return info;
}

inline EnumInfo describe(const rep_enum* enumeration) {
  auto info = detail::sized<EnumInfo>();
  rep_enum_describe(enumeration, &info);
  return info;
}

inline std::vector<VariableInfo> variables(const rep_layout* layout) {
  std::vector<VariableInfo> all(describe(layout).variable_count, detail::sized<VariableInfo>());
  for (std::size_t i = 0; i < all.size(); ++i) rep_layout_variable(layout, i, &all[i]);
  return all;
}

// Lists an enum's members, in order of value.
inline std::vector<EnumMember> members(const rep_enum* enumeration) {
  std::vector<EnumMember> all(describe(enumeration).member_count);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].name = rep_enum_member(enumeration, i, &all[i].value);
  return all;
}

}  // namespace replicate
