cmake_minimum_required(VERSION 3.21)
project(beacons C)

if(NOT TARGET scarp::core)
  find_package(scarp 0.3 REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)

# The shader goes into the program, so that the game has no file to find.
file(READ spike.glsl bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT spike_glsl.h CONTENT "static const char SPIKE_GLSL[] = {${bytes}0};\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS spike.glsl)

add_executable(beacons game.c main.c picture.c save.c)
target_include_directories(beacons PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(beacons PRIVATE SDL_MAIN_HANDLED) # On Windows too, `main` is our own.
target_link_libraries(beacons PRIVATE scarp::core SDL2::SDL2 m)
