# What makes an executable a Windows program. scarp.exe has no console, for a double click, and so
# a shell does not wait for it. scarp.com is the same program with one, and is what `scarp` finds.
enable_language(RC)
set(windows_dir "${PROJECT_SOURCE_DIR}/src/app/windows")
add_library(scarp_resources OBJECT "${windows_dir}/scarp.rc" "${windows_dir}/startup_windows.c")
set_source_files_properties("${windows_dir}/scarp.rc" PROPERTIES
  OBJECT_DEPENDS "${windows_dir}/scarp.ico;${windows_dir}/scarp.manifest")
target_sources(scarp_app INTERFACE $<TARGET_OBJECTS:scarp_resources>)
target_link_options(scarp_app INTERFACE LINKER:--stack,8388608) # As on Linux.

add_executable(scarp_console src/main.c)
target_link_libraries(scarp_console PRIVATE scarp_app scarp_strict)
set_target_properties(scarp_console PROPERTIES OUTPUT_NAME scarp SUFFIX .com)
set_target_properties(scarp_program PROPERTIES WIN32_EXECUTABLE ON)
# Each exports variables, and so has an import library, which must not take the name of Scarp's.
foreach(program scarp_console scarp_program)
  set_target_properties(${program} PROPERTIES ARCHIVE_OUTPUT_NAME ${program})
endforeach()
add_dependencies(scarp_program scarp_console)

# A cross build has its DLLs, and PROJ's database, beside the program.
if(SCARP_WINDOWS_PREFIX)
  file(GLOB dlls "${SCARP_WINDOWS_PREFIX}/bin/*.dll")
  file(COPY ${dlls} DESTINATION "${PROJECT_BINARY_DIR}")
  file(COPY "${SCARP_WINDOWS_PREFIX}/share/proj/proj.db" DESTINATION "${PROJECT_BINARY_DIR}/proj")
endif()
