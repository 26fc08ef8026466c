triad_layer(distributions src/count_mass.cpp src/count_search.cpp)
target_link_libraries(triad_distributions PUBLIC triad_ad)
