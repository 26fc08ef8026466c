cmake_minimum_required(VERSION 4.4)
project(triad VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Derivatives of the expectations of random programs")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Triad needs GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

# Triad has no modules, and scanning for them preprocesses each file once more.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(BUILD_TESTING "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TRIAD_PORTABLE "Use nothing that is particular to x86 or to glibc's vector functions" OFF)
option(TRIAD_MPI "Build triad::mpi, which needs an MPI library" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/layer.cmake)

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(core)
add_subdirectory(ad)
add_subdirectory(distributions)
add_subdirectory(estimators)

add_library(triad INTERFACE)
add_library(triad::triad ALIAS triad)
target_link_libraries(triad INTERFACE triad_estimators)

if(TRIAD_MPI)
  add_subdirectory(estimators/mpi)
endif()

include(cmake/install.cmake)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  include(cmake/development.cmake)
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
