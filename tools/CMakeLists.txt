add_subdirectory(tablegen)
add_subdirectory(plugin)
add_subdirectory(driver)
add_subdirectory(svefold)
