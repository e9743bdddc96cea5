add_subdirectory(plugin)
