// Boost.JSON's own source, so that no compiled Boost library is needed at run time.
#include <boost/json/src.hpp>
