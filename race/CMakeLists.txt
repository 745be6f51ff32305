# The programs of `make race`. The other renderers' drivers need packages that nothing else does.
add_executable(race_surface_error surface_error.c)
target_compile_options(race_surface_error PRIVATE -fopenmp-simd) # Accepts its pragma.
target_link_libraries(race_surface_error PRIVATE scarp_strict m)

if(SCARP_WITH_GDAL AND SCARP_GDAL_FOUND) # For `make timings`.
  add_executable(library_timings EXCLUDE_FROM_ALL library_timings.c)
  target_link_libraries(library_timings PRIVATE scarp_static scarp_strict ${SCARP_GDAL_LINK_LIBRARIES})
endif()

if(NOT SCARP_BUILD_RACE)
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
target_link_libraries(race_surface_error PRIVATE OpenMP::OpenMP_C)

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
pkg_check_modules(RACE_GL REQUIRED IMPORTED_TARGET egl gl)
pkg_check_modules(RACE_OSG REQUIRED IMPORTED_TARGET
  openscenegraph-osgTerrain openscenegraph-osgViewer)
pkg_check_modules(RACE_OGRE REQUIRED IMPORTED_TARGET OGRE-Terrain)
pkg_get_variable(ogre_plugins OGRE plugindir)
pkg_get_variable(ogre_prefix OGRE prefix)

add_custom_target(scarp_race DEPENDS scarp_program race_surface_error)
foreach(peer osg ogre patches)
  add_executable(race_${peer} EXCLUDE_FROM_ALL ${peer}.cpp harness.cpp)
  target_compile_options(race_${peer} PRIVATE -Wall -Wextra -Wshadow -Wvla)
  target_link_libraries(race_${peer} PRIVATE PkgConfig::RACE_GL)
  add_dependencies(scarp_race race_${peer})
endforeach()
target_link_libraries(race_osg PRIVATE PkgConfig::RACE_OSG)
target_link_libraries(race_ogre PRIVATE PkgConfig::RACE_OGRE)
target_compile_definitions(race_ogre PRIVATE
  PLUGIN_DIR="${ogre_plugins}" MEDIA_DIR="${ogre_prefix}/share/OGRE/Media")
target_compile_definitions(race_patches PRIVATE SHADER_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
