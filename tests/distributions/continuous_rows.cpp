#include "conformance.hpp"

// clang-format off
ROW(continuous, Exponential, (t[0]), PARAMETERS({2, 1.25}), 0, 100, t[0] * exp(-t[0] * x))
ROW(continuous, Gumbel, (t[0], t[1]), PARAMETERS({0.5, -1}, {0.75, 0.5}), -5, 100,
    exp(-(x - t[0]) / t[1] - exp(-(x - t[0]) / t[1])) / t[1])
ROW(continuous, Laplace, (t[0], t[1]), PARAMETERS({0.5, -1}, {0.75, 0.5}), -100, 100,
    exp(-abs(x - t[0]) / t[1]) / (2 * t[1]))
ROW(continuous, Logistic, (t[0], t[1]), PARAMETERS({0.5, -1}, {0.75, 0.5}), -100, 100,
    1 / (4 * t[1] * pow(cosh((x - t[0]) / (2 * t[1])), 2)))
ROW(continuous, LogNormal, (t[0], t[1]), PARAMETERS({0.25, -0.5}, {0.3, 0.2}), 0, 150,
    normal_density((log(x) - t[0]) / t[1]) / (t[1] * x))
ROW(continuous, Normal, (t[0], t[1]), PARAMETERS({0.5, -1}, {0.8, 1.5}), -30, 30,
    normal_density((x - t[0]) / t[1]) / t[1])
ROW(continuous, TruncatedNormal, (t[0], t[1], t[2], t[3]),
    PARAMETERS({0.5, 3}, {0.8, 1.5}, {-0.25, 1, Role::edge}, {2, 1.5, Role::edge}), t[2], t[3],
    normal_density((x - t[0]) / t[1]) / t[1] / (normal_cdf((t[3] - t[0]) / t[1]) - normal_cdf((t[2] - t[0]) / t[1])))
ROW(continuous, Uniform, (t[0], t[1]), PARAMETERS({-0.5, 1, Role::edge}, {2, 3, Role::edge}), t[0], t[1],
    1 / (t[1] - t[0]))
ROW(continuous, Weibull, (t[0], t[1]), PARAMETERS({1.5, 3}, {2, 1}), 0, 60,
    t[0] / t[1] * pow(x / t[1], t[0] - 1) * exp(-pow(x / t[1], t[0])))
ROW(continuous, MvNormal, (std::array{t[0], t[1]}, std::array{std::array{t[2], t[3]}, std::array{t[3], t[4]}}),
    PARAMETERS({0.5, -1}, {0.25, 1}, {1, 2}, {0.5, -0.25}, {1.5, 0.75}), -30, 30,
    normal_density((x - t[1]) / sqrt(t[4])) / sqrt(t[4]))
// clang-format on
