// Writes a benchmark's tables into the manual, for --publish.
#pragma once

#include <string_view>

namespace bench {

// Replaces what stands between the two marks that `./dev bench BENCHMARK --publish` has in this page. The page's path
// is from the root of the checkout. Throws if it cannot.
void publish_tables(std::string_view page, std::string_view benchmark, std::string_view tables);

}  // namespace bench
