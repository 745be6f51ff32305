# Every folder here is also a project of its own. In this tree they get the strict warnings.
file(GLOB example_projects CONFIGURE_DEPENDS */CMakeLists.txt)
pkg_check_modules(SCARP_ODE ode)
if(NOT SCARP_ODE_FOUND)
  list(FILTER example_projects EXCLUDE REGEX "/village/CMakeLists.txt$")
endif()
foreach(file IN LISTS example_projects)
  get_filename_component(folder "${file}" DIRECTORY)
  add_subdirectory("${folder}")
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    target_link_libraries(${target} PRIVATE scarp_strict)
  endforeach()
endforeach()

add_test(NAME example_minimal COMMAND minimal 2)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(no_display SDL_VIDEODRIVER=offscreen) # It needs EGL.
endif()
set_tests_properties(example_minimal PROPERTIES ENVIRONMENT "${no_display}"
  PASS_REGULAR_EXPRESSION "had [1-9][0-9][0-9][0-9]+ triangles" FAIL_REGULAR_EXPRESSION "Sanitizer")

if(TARGET village)
  add_test(NAME example_village COMMAND village --demo village.png --height 90)
endif()

# The tutorial's C, cut from the page and compiled.
set(tutorial "${PROJECT_SOURCE_DIR}/docs/tutorial.md")
set(extract "${PROJECT_SOURCE_DIR}/tests/examples/extract_c.awk")
add_custom_command(OUTPUT tutorial.c
  COMMAND awk -f "${extract}" "${tutorial}" > tutorial.c
  DEPENDS "${extract}" "${tutorial}" VERBATIM)
add_library(tutorial OBJECT tutorial.c)
target_include_directories(tutorial PRIVATE "${PROJECT_SOURCE_DIR}/tests/examples")
target_link_libraries(tutorial PRIVATE scarp::scarp scarp_sdl)
target_compile_options(tutorial PRIVATE -Wall -Wconversion -Wno-unused
  $<$<BOOL:${SCARP_WARNINGS_AS_ERRORS}>:-Werror>)

add_test(NAME example_beacons COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:beacons>"
  "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
  "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/beacons_test"
  -P "${PROJECT_SOURCE_DIR}/tests/examples/beacons.cmake")
set_tests_properties(example_beacons PROPERTIES ENVIRONMENT "${no_display}")
