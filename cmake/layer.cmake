# The library triad::<name>, with the headers under include/, installed in that export set.
function(triad_library name export_set)
  add_library(triad_${name} STATIC ${ARGN})
  target_include_directories(triad_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(triad_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  # Most of a source file's time goes on the headers that they all include. Tools need them apart.
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    set_target_properties(triad_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(source ${ARGN})
      cmake_path(GET source PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER "in_${folder}" group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endif()
  install(TARGETS triad_${name} EXPORT ${export_set})
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()

# A layer sees the headers of the layers that it links and no others, so includes run one way.
function(triad_layer name)
  triad_library(${name} triad ${ARGN})
endfunction()
