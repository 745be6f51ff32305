cmake_minimum_required(VERSION 3.21)
project(beacons C)

if(NOT TARGET scarp::core)
  find_package(scarp 0.3 REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)

add_executable(beacons game.c main.c picture.c save.c)
target_compile_definitions(beacons PRIVATE SDL_MAIN_HANDLED) # On Windows too, `main` is our own.
target_link_libraries(beacons PRIVATE scarp::core SDL2::SDL2 m)
