#include "schema/text/schema_files.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "base/path.h"

namespace replicate::impl {

SchemaFiles::Path DiskFiles::path(std::string_view utf8) const { return path_of(utf8); }

bool DiskFiles::is_file(const Path& path) const {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) && !is_folder(path);
}

bool DiskFiles::is_folder(const Path& path) const {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

std::string DiskFiles::identity(const Path& path) const {
  std::error_code error;
  const Path canonical = std::filesystem::weakly_canonical(path, error);
  return text_of(error ? path : canonical);
}

// It reads in blocks, since a pipe or a device may have no end.
std::optional<std::string> DiskFiles::read(const Path& path, std::size_t most) const {
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::string bytes;
  std::array<char, 4096> block{};
  while (file && bytes.size() <= most) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  return bytes;
}

std::vector<SchemaFiles::Path> DiskFiles::list(const Path& folder) const {
  std::vector<Path> paths;
  std::error_code error;
  std::filesystem::directory_iterator entry(folder.empty() ? Path(".") : folder, error);
  for (; !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    paths.push_back(entry->path());
  }
  return paths;
}

bool MemoryFiles::add(std::string_view utf8_path, std::string_view text) {
  return texts_.emplace(identity(path(utf8_path)), text).first->second == text;
}

// A backslash separates folders on every platform, so that one list of files serves them all.
SchemaFiles::Path MemoryFiles::path(std::string_view utf8) const {
  std::string text(utf8);
  std::ranges::replace(text, '\\', '/');
  return path_of(text);
}

std::string MemoryFiles::identity(const Path& path) const { return text_of(path.lexically_normal()); }

std::optional<std::string> MemoryFiles::read(const Path& path, std::size_t most) const {
  const auto found = texts_.find(identity(path));
  if (found == texts_.end()) return std::nullopt;
  return std::string(found->second.substr(0, most + 1));
}

std::vector<SchemaFiles::Path> MemoryFiles::list(const Path& folder) const {
  const Path wanted = (folder / "file").lexically_normal().parent_path();
  std::vector<Path> paths;
  for (const auto& file : texts_) {
    if (path(file.first).parent_path() == wanted) paths.push_back(path(file.first));
  }
  return paths;
}

}  // namespace replicate::impl
