// Where the loader finds a schema's files: on disk, or among texts that the game has in memory.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace replicate::impl {

class SchemaFiles {
 public:
  using Path = std::filesystem::path;

  SchemaFiles() = default;
  SchemaFiles(const SchemaFiles&) = delete;
  SchemaFiles& operator=(const SchemaFiles&) = delete;
  virtual ~SchemaFiles() = default;

  virtual Path path(std::string_view utf8) const = 0;
  virtual bool is_file(const Path& path) const = 0;
  virtual bool is_folder(const Path& path) const = 0;
  // A text that is the same for all paths to one file.
  virtual std::string identity(const Path& path) const = 0;
  // Stops soon after `most` bytes. Returns nothing if the file cannot be opened.
  virtual std::optional<std::string> read(const Path& path, std::size_t most) const = 0;
  virtual std::vector<Path> list(const Path& folder) const = 0;
  // What to do about an included file that is missing.
  virtual std::string_view advice() const = 0;
};

class DiskFiles final : public SchemaFiles {
 public:
  Path path(std::string_view utf8) const override;
  bool is_file(const Path& path) const override;
  bool is_folder(const Path& path) const override;
  std::string identity(const Path& path) const override;
  std::optional<std::string> read(const Path& path, std::size_t most) const override;
  std::vector<Path> list(const Path& folder) const override;
  std::string_view advice() const override { return "put it beside this file, or name its folder with -I"; }
};

class MemoryFiles final : public SchemaFiles {
 public:
  // Borrows the text. Returns false if another text has this path already.
  bool add(std::string_view utf8_path, std::string_view text);

  Path path(std::string_view utf8) const override;
  bool is_file(const Path& path) const override { return texts_.contains(identity(path)); }
  bool is_folder(const Path& /*path*/) const override { return false; }
  std::string identity(const Path& path) const override;
  std::optional<std::string> read(const Path& path, std::size_t most) const override;
  std::vector<Path> list(const Path& folder) const override;
  std::string_view advice() const override { return "add it to the files that are given in memory"; }

 private:
  std::map<std::string, std::string_view> texts_;
};

}  // namespace replicate::impl
