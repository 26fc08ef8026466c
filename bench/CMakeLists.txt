find_package(benchmark REQUIRED)

add_library(triad_workloads INTERFACE)
target_include_directories(triad_workloads INTERFACE .)

triad_program(triad_bench catalogue.cpp cost.cpp cost_table.cpp draws.cpp expectations.cpp
              features.cpp gradients.cpp main.cpp processes.cpp threads.cpp yardsticks.cpp)
target_link_libraries(triad_bench PRIVATE benchmark::benchmark)
