# A layer sees the headers of the layers that it links and no others, so includes run one way.
function(triad_layer name)
  add_library(triad_${name} STATIC ${ARGN})
  target_include_directories(triad_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(triad_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  install(TARGETS triad_${name} EXPORT triad)
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()
