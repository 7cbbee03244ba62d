#include "bench/manual.h"

#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>

#include <fmt/core.h>

namespace bench {

void publish_tables(std::string_view page, std::string_view benchmark, std::string_view tables) {
  const std::string path = fmt::format("{}/{}", CHECKOUT_ROOT, page);
  const std::string begin_mark = fmt::format("<!-- ./dev bench {} --publish writes from here -->\n", benchmark);
  std::ifstream in(path);
  std::string text(std::istreambuf_iterator<char>(in), {});
  const std::size_t begin = text.find(begin_mark);
  const std::size_t end = text.find("<!-- to here -->\n", begin);
  if (end == std::string::npos) throw std::runtime_error(path + " has no place marked for the table");
  const std::size_t first = begin + begin_mark.size();
  text.replace(first, end - first, fmt::format("\n{}\n", tables));
  if (!(std::ofstream(path) << text << std::flush)) throw std::runtime_error("cannot write " + path);
}

}  // namespace bench
