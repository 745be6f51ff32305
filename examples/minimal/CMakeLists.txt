cmake_minimum_required(VERSION 3.21)
project(minimal C)

set(SCARP_REPOSITORY "" CACHE STRING "A git repository to build Scarp from, if it is not installed")
set(SCARP_TAG main CACHE STRING "Its branch, tag or commit")
if(SCARP_REPOSITORY)
  set(SCARP_WITH_DATASETS OFF CACHE BOOL "")
  include(FetchContent)
  FetchContent_Declare(scarp GIT_REPOSITORY "${SCARP_REPOSITORY}" GIT_TAG "${SCARP_TAG}")
  FetchContent_MakeAvailable(scarp)
elseif(NOT TARGET scarp::core)
  find_package(scarp 0.3 REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(minimal main.c)
target_compile_definitions(minimal PRIVATE SDL_MAIN_HANDLED) # On Windows too, `main` is our own.
target_link_libraries(minimal PRIVATE scarp::core SDL2::SDL2)
