# Dear ImGui with its OpenGL 3 backend, and the one C++ file that wraps it. Only the program has them.
enable_language(CXX)
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF) # Programs link as C, with its sanitizers.
set(SCARP_IMGUI_DIR "" CACHE PATH "A checkout of Dear ImGui, in place of its package")
if(SCARP_IMGUI_DIR)
  file(GLOB imgui_sources "${SCARP_IMGUI_DIR}/imgui*.cpp")
  add_library(scarp_imgui STATIC ${imgui_sources} "${SCARP_IMGUI_DIR}/backends/imgui_impl_opengl3.cpp")
  target_compile_features(scarp_imgui PRIVATE cxx_std_11)
  target_include_directories(scarp_imgui SYSTEM PUBLIC "${SCARP_IMGUI_DIR}")
else()
  pkg_check_modules(SCARP_IMGUI REQUIRED IMPORTED_TARGET imgui>=1.86)
  add_library(scarp_imgui ALIAS PkgConfig::SCARP_IMGUI)
endif()

add_library(scarp_widgets STATIC src/app/viewer/overlay/widgets.cpp)
target_compile_features(scarp_widgets PRIVATE cxx_std_11)
target_include_directories(scarp_widgets PRIVATE src)
target_compile_options(scarp_widgets PRIVATE -Wall -Wextra -Wshadow -Wconversion
  $<$<BOOL:${SCARP_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(scarp_widgets PRIVATE scarp_imgui scarp_sdl)
