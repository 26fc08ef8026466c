triad_layer(distributions src/cdf_search.cpp src/count_mass.cpp src/count_search.cpp
            src/gamma_expansions.cpp src/gamma_quantile.cpp src/hypergeometric.cpp
            src/negative_binomial.cpp src/normal_interval.cpp src/refusals.cpp src/valleys.cpp)
target_link_libraries(triad_distributions PUBLIC triad_ad)
