#pragma once

#include <memory>

#include <boost/container/small_vector.hpp>

namespace triad::detail {

// std::allocator, because Boost's own ignores a pack's alignment.
template <class T>
using Table = boost::container::small_vector<T, 16, std::allocator<T>>;

}  // namespace triad::detail
