cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

find_package(triad REQUIRED)
add_executable(consumer ${SOURCE})
target_link_libraries(consumer PRIVATE triad::triad)
