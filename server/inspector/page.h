#pragma once

#include <span>
#include <string_view>

namespace replicate::server::inspector {

struct PageFile {
  std::string_view path;
  std::string_view content_type;
  std::string_view body;
};

// The files of page/, which embed.cmake builds in.
std::span<const PageFile> page_files();

}  // namespace replicate::server::inspector
