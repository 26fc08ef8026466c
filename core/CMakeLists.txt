triad_layer(core src/error.cpp src/generator.cpp src/incomplete_beta.cpp src/incomplete_gamma.cpp
            src/large_stack.cpp src/parallel.cpp src/plain_math.cpp src/precise.cpp
            src/special_functions.cpp src/stirling.cpp src/strata.cpp)
target_compile_features(triad_core PUBLIC cxx_std_23)
target_link_libraries(triad_core PUBLIC Boost::headers fmt::fmt PRIVATE TBB::tbb)

# A replay must round exactly as its run did, and compilers fuse a * b + c differently in each.
target_compile_options(triad_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

# Unoptimised, a program runs some 200 times slower, and CMake's default is no build type at all.
target_compile_options(triad_core PUBLIC $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:>>:-O2>)

if(TRIAD_PORTABLE)
  target_compile_definitions(triad_core PUBLIC TRIAD_PORTABLE)
endif()
