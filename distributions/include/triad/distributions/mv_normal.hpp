#pragma once

#include <cstddef>
#include <vector>

#include <triad/distributions/cholesky.hpp>
#include <triad/distributions/noise.hpp>
#include <triad/distributions/normal.hpp>

namespace triad {

/// The multivariate normal. Vectors and matrices are standard containers or Eigen's, and a draw is
/// a container like `mean`.
template <Vector Mean = std::vector<double>, Spread Covariance = std::vector<std::vector<double>>>
class MvNormal : public detail::Parametrised<detail::ElementOf<Mean>, detail::EntryOf<Covariance>> {
  using Location = detail::Kept<detail::ElementOf<Mean>, detail::EntryOf<Covariance>>;
  using Entry = detail::Kept<detail::EntryOf<Covariance>, detail::ElementOf<Mean>>;

 public:
  static constexpr const char* name = "MvNormal";
  static constexpr DrawKind kind = DrawKind::continuous;

  MvNormal(const Mean& mean, const Covariance& covariance)
      : mean_(detail::map_numbers(mean,
                                  [](const auto& x) {
                                    return Location(
                                        detail::finite(x, name, "an entry of the mean"));
                                  })),
        size_(detail::count_numbers(mean_)),
        factor_(covariance, size_) {
    detail::require_some(name, "the size of the mean", size_);
  }

  [[nodiscard]] auto mean() const { return mean_; }

  /// Of each component.
  [[nodiscard]] auto variance() const {
    return detail::fill_like(mean_, [&](std::size_t i) {
      Entry sum = 0.0;
      for (std::size_t j = factor_.start(i); j <= i; ++j) sum = sum + factor_(i, j) * factor_(i, j);
      return sum;
    });
  }

  template <Vector X = std::vector<double>>
  [[nodiscard]] auto log_density(const X& x) const {
    detail::require_size(name, "the size of x", detail::count_numbers(x), size_);
    const auto kernel = log_kernel(detail::map_numbers(
        x, [](const auto& entry) { return detail::finite(entry, name, "an entry of x"); }));
    using V = detail::ValueAmong<std::remove_const_t<decltype(kernel)>>;
    return kernel + static_cast<double>(size_) * detail::StandardNormal::log_constant<V>();
  }

  template <Vector X = std::vector<double>>
  [[nodiscard]] auto density(const X& x) const {
    return exp(log_density(x));
  }

  [[nodiscard]] auto base() const { return detail::NoiseVector(Normal(0.0, 1.0), size_); }

  template <Vector Z>
  [[nodiscard]] auto transform(const Z& z) const {
    std::size_t i = 0;
    return detail::map_numbers(mean_, [&](const Location& centre) {
      detail::Common<detail::ElementOf<Z>, Location, Entry> x = centre;
      for (std::size_t j = factor_.start(i); j <= i; ++j) x = x + factor_(i, j) * z[j];
      ++i;
      return x;
    });
  }

  // Solves for the noise that gives x.
  template <Vector X>
  [[nodiscard]] auto log_kernel(const X& x) const {
    using Result = detail::Common<detail::ElementOf<X>, Location, Entry>;
    auto z = detail::flatten(detail::map_numbers(x, detail::ConvertTo<Result>()));
    Result kernel = 0.0;
    std::size_t i = 0;
    detail::for_each_number(mean_, [&](const Location& centre) {
      Result rest = z[i] - centre;
      for (std::size_t j = factor_.start(i); j < i; ++j) rest = rest - factor_(i, j) * z[j];
      z[i] = rest / factor_(i, i);
      kernel = kernel + detail::StandardNormal::log_kernel(z[i]) -
               log(detail::Kept<Entry, Result>(factor_(i, i)));
      ++i;
    });
    return kernel;
  }

  static bool support_moves() { return false; }

 private:
  detail::Rebound<Mean, Location> mean_;
  std::size_t size_;
  detail::LowerTriangle<Entry> factor_;
};

}  // namespace triad
