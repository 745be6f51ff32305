# One zip that runs where it is unpacked: the program, the libraries, their headers, and what the
# cross build made for them.
list(FILTER dlls EXCLUDE REGEX cmocka)
install(FILES ${dlls} TYPE BIN)
install(DIRECTORY "${PROJECT_BINARY_DIR}/proj" TYPE BIN)
install(DIRECTORY "${SCARP_WINDOWS_PREFIX}/licences/" TYPE DOC PATTERN cmocka EXCLUDE)

set(CPACK_GENERATOR ZIP)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME scarp-${PROJECT_VERSION}-windows-x64)
include(CPack)
