cmake_minimum_required(VERSION 3.21)
project(village C)

if(NOT TARGET scarp::core)
  find_package(scarp 0.3 REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(VILLAGE REQUIRED IMPORTED_TARGET ode stb)

# The shaders go into the program, so that the game has no file to find. mesh.vert is MESH_VERT.
foreach(shader mesh.vert mesh.frag screen.vert blur.frag display.frag)
  file(READ ${shader} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER ${shader} name)
  string(TOUPPER ${name} constant)
  file(CONFIGURE OUTPUT ${name}.h CONTENT "static const char ${constant}[] = {${bytes}0};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader})
endforeach()

add_executable(village
  bloom.c demo.c game.c level.c main.c mesh.c models.c picture.c program.c vehicle.c)
target_include_directories(village PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(village PRIVATE SDL_MAIN_HANDLED) # On Windows too, `main` is our own.
target_link_libraries(village PRIVATE scarp::core SDL2::SDL2 PkgConfig::VILLAGE m)
