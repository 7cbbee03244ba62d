// Compiles Boost.JSON from its headers, so that no compiled Boost library is needed at run time.
#include <boost/json/src.hpp>
