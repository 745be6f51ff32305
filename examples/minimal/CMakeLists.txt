cmake_minimum_required(VERSION 3.21)
project(minimal C)

if(NOT TARGET scarp::scarp)
  find_package(scarp 0.1 REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(minimal main.c)
target_link_libraries(minimal PRIVATE scarp::scarp SDL2::SDL2)
