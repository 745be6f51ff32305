cmake_minimum_required(VERSION 3.21)
project(village C)

if(NOT TARGET scarp::core)
  find_package(scarp 0.3 REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(VILLAGE REQUIRED IMPORTED_TARGET ode stb)

add_executable(village demo.c game.c level.c main.c mesh.c models.c picture.c vehicle.c)
target_compile_definitions(village PRIVATE SDL_MAIN_HANDLED) # On Windows too, `main` is our own.
target_link_libraries(village PRIVATE scarp::core SDL2::SDL2 PkgConfig::VILLAGE m)
