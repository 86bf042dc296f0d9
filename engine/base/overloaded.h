// Joins lambdas into one visitor, for std::visit().
#pragma once

namespace airlane {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace airlane
