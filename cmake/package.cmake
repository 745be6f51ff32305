# One .deb with the program, the library and its headers.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/package_layout.cmake")
set(CPACK_PACKAGE_CONTACT "The Scarp authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
  "Draws elevation files of any size through clipmaps, and lets you walk on them.
Includes the viewer, the benchmarks, the C library and its headers.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# dpkg-shlibdeps finds what is linked. What is opened at run time is named here.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1, libegl-mesa0, libgl1-mesa-dri, libcurl4 | libcurl4t64")
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libxml2 | libxml2-16")
if(gdal_library MATCHES "^libgdal\\.so\\.([0-9]+)$")
  # Debian names the package after the soname, with a suffix when the ABI changed without it.
  set(gdal_package "libgdal${CMAKE_MATCH_1}")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${gdal_package} | ${gdal_package}t64")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)

include(CPack)
