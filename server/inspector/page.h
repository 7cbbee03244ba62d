// The files of the inspector's web page. embed.cmake builds those in page/ into the program, and the HTTP thread serves
// them.
#pragma once

#include <span>
#include <string_view>

namespace replicate::server::inspector {

struct PageFile {
  std::string_view path;
  std::string_view content_type;
  std::string_view body;
};

std::span<const PageFile> page_files();

}  // namespace replicate::server::inspector
